import os
import threading
import time
from contextlib import contextmanager

import pytest
from support import Notes, eventually

from backstory import Vault


@pytest.fixture
def watched(notes):
    notes.commit({"a.md": "one"}, "2024-01-01")
    notes.index()
    notes.put({"a.md": "while not watching"})
    with watching(notes) as runs:
        yield runs


@contextmanager
def watching(notes):
    stop, runs = threading.Event(), []
    thread = threading.Thread(target=lambda: [runs.append(run) for run in notes.vault.watch(stop, embed=False)])
    thread.start()
    eventually(lambda: runs)
    try:
        yield runs
    finally:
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


def test_a_name_that_is_not_utf8_and_a_loop_of_links_do_not_end_it(notes, watched):
    notes.put({os.fsdecode(b"caf\xe9.md"): "Latin-1."})
    (notes.folder / "loop").symlink_to(notes.folder / "loop")
    eventually(lambda: watched[-1].problems, 10)
    notes.put({"a.md": "later"})
    eventually(lambda: notes.graph.get_note("a").text == "later", 10)


def test_polling_sees_a_second_save_within_a_second(notes, monkeypatch):
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", "1")
    notes.index({"a.md": "000"})
    with watching(notes):
        for text, nanoseconds in (("one", 100), ("two", 200)):
            notes.put({"a.md": text})
            os.utime(notes.folder / "a.md", ns=(0, 1_700_000_000 * 10**9 + nanoseconds))
            eventually(lambda text=text: notes.graph.get_note("a").text == text, 10)


def test_in_a_subfolder_it_waits_for_git(fresh, tmp_path):
    repository = Notes(tmp_path / "repository")
    repository.commit({"docs/a.md": "one"})
    notes = fresh(folder=repository.folder / "docs")
    with watching(notes) as runs:
        repository.put({".git/index.lock": "", "docs/a.md": "checked out"})
        time.sleep(0.7)
        assert len(runs) == 1
        repository.put({".git/index.lock": None})
        eventually(lambda: len(runs) == 2, 5)


@pytest.mark.slow
def test_a_vault_that_is_removed_does_not_come_back(local):
    local.put({"a.md": "One."})
    runs = local.vault.watch(embed=False)
    assert next(runs).notes == 1
    with Vault(local.folder) as other:
        other.remove()
    local.put({"b.md": "Two."})
    assert next(runs).failed
    assert not local.graph.home.folder.exists()
