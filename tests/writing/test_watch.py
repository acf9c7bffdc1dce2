import threading
import time

import pytest
from support import eventually


@pytest.fixture
def watched(notes):
    notes.commit({"a.md": "one"}, "2024-01-01")
    notes.index()
    notes.put({"a.md": "while not watching"})
    stop, runs = threading.Event(), []
    thread = threading.Thread(target=lambda: [runs.append(run) for run in notes.vault.watch(stop, embed=False)])
    thread.start()
    eventually(lambda: runs)
    yield runs
    stop.set()
    thread.join()


def changes(notes, name):
    return [layer.change for layer in reversed(notes.graph.history(name).layers)]


def test_it_catches_up_and_takes_a_save_by_rename_as_one_edit(notes, watched):
    assert notes.graph.get_note("a").text == "while not watching"
    (notes.folder / "a.md").rename(notes.folder / "a.md~")
    time.sleep(0.15)
    notes.put({"a.md": "saved", "a.md~": None})
    eventually(lambda: len(watched) == 2)
    assert changes(notes, "a") == ["added", "changed", "changed"]


def test_a_burst_and_a_moved_folder_are_all_applied(notes, watched):
    notes.put({f"x/{number}.md": f"note {number}" for number in range(500)})
    eventually(lambda: watched[-1].notes == 501)
    (notes.folder / "x").rename(notes.folder / "y")
    eventually(lambda: notes.graph.list_notes(folder="y").total == 500)
    assert notes.graph.status().layers == 1002


def test_a_pull_is_recorded_as_its_commits(notes, watched, tmp_path):
    notes.git("clone", str(notes.folder), str(tmp_path / "other"))
    other = type(notes)(tmp_path / "other")
    for text in ("first", "second"):
        other.commit({"b.md": text}, subject=text)
    notes.git("pull", str(other.folder), "main")
    eventually(lambda: watched[-1].notes == 2)
    assert [layer.reason for layer in notes.graph.history("b").layers] == ["second", "first"]


def test_a_half_typed_setting_does_not_end_it(notes, watched):
    notes.put({"backstory.toml": "ignore = ["})
    eventually(lambda: "backstory.toml" in "".join(watched[-1].notices))
    notes.put({"backstory.toml": None, "b.md": "new"})
    eventually(lambda: watched[-1].notes == 2)
