"""A write loses nothing: not a hand's edit, not an old text, not a file's owner."""

import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy
import pytest
from support import BACKSTORY, note

from backstory import ConflictError, ModelError, RefusedError
from backstory.ingest.operations import files, write
from backstory.ingest.store import vectors


def append(file, line):
    with file.open("a") as opened:
        opened.write(f"{line}\n")


@pytest.mark.parametrize("edit", [{"text": "mine", "append": True}, {"set": {"status": "done"}}])
def test_a_line_added_between_reading_and_saving_is_kept(notes, monkeypatch, edit):
    notes.index({"log.md": "first\n"})
    hand = ["by hand"]

    def interrupted(*arguments, real=write.Edit.apply):
        if hand:
            append(notes.folder / "log.md", hand.pop())
        return real(*arguments)

    monkeypatch.setattr(write.Edit, "apply", interrupted)
    notes.vault.write("log.md", **edit)
    assert (notes.folder / "log.md").read_text() == notes.graph.get_note("log").text
    assert notes.graph.get_note("log").body == "first\nby hand\n" + "mine\n" * ("append" in edit)


def test_a_line_that_goes_to_the_replaced_file_is_put_back(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_is_open_for_writing", lambda _: False)  # as when it is opened an instant later
    (file := tmp_path / "log.md").write_text("old\n")
    with file.open("a") as hand, files.saving(file, "old\n", "new\n"):
        hand.write("late\n")
        hand.flush()
    assert file.read_text() == "new\nlate\n"


@pytest.mark.slow
def test_a_hand_beside_two_writers_and_watch_loses_no_line(notes, cli):
    seconds = int(os.environ.get("SOAK_SECONDS", 20))
    notes.index({"log.md": note("start", n=0)})
    file, done = notes.folder / "log.md", threading.Event()

    def by_shell():
        lines = []
        while not done.is_set():
            if cli("write", "log.md", line := f"shell {len(lines)}", "--append", "--vault", notes.folder).code == 0:
                lines.append(line)
        return lines

    def by_python():
        count = 0
        while not done.wait(0.05):
            with suppress(ConflictError):
                notes.vault.write("log.md", set={"n": count + 1})
                count += 1
        return count

    with (
        subprocess.Popen([BACKSTORY, "watch", notes.folder], stdout=subprocess.DEVNULL) as watch,
        ThreadPoolExecutor() as pool,
    ):
        shell, python = pool.submit(by_shell), pool.submit(by_python)
        by_hand = [f"hand {number}" for number in range(4 * seconds)]
        for line in by_hand:
            subprocess.run(["sh", "-c", 'echo "$1" >> "$2"', "sh", line, file], check=True)
            time.sleep(0.25)
        done.set()
        written, rewrites = shell.result(), python.result()
        assert watch.poll() is None
        watch.terminate()
    notes.index()
    assert (len(written) > 2, rewrites > 2) == (True, True)
    assert sorted(notes.graph.get_note("log").body.splitlines()) == sorted(["start", *by_hand, *written])


@pytest.mark.parametrize("text", ["Quite another thing.", "We use Redis."])
def test_a_minor_write_of_another_text_gets_a_layer(notes, text):
    notes.vault.write("a.md", old := "We use Redis. It holds every scan for a day, and then forgets it.")
    written = notes.vault.write("a.md", text, minor=True)
    assert (written.layer, notes.graph.get_note("a@1").body) == (2, f"{old}\n")
    assert "more than a minor edit" in written.notices[0]


def test_a_summary_replaces_only_a_summary(notes):
    notes.index({"a.md": "The harbour silted up over the winter.", "mine.md": "Written by hand."})
    with pytest.raises(RefusedError, match="by hand"):
        notes.vault.summarize(out="mine.md", command="echo Short.")
    layers = [notes.vault.summarize(out="s.md", command=f"echo {word}").layer for word in ("One.", "Two.")]
    assert (layers, (notes.folder / "mine.md").read_text()) == ([1, 2], "Written by hand.")


def test_a_write_succeeds_though_the_model_cannot_load(notes, monkeypatch):
    def damaged(*_):
        raise ModelError("The model's files are damaged.")

    monkeypatch.setattr(vectors, "load_model", damaged)
    assert "vectors are pending" in notes.vault.write("a.md", "One.").notices[0]
    assert (notes.graph.get_note("a").body, notes.graph.status().pending) == ("One.\n", 1)


def test_hard_links_are_kept_or_the_write_is_refused(notes, tmp_path):
    notes.index({"a.md": "one\n"})
    (tmp_path / "twin").hardlink_to(notes.folder / "a.md")
    notes.vault.write("a.md", "two", append=True)
    with pytest.raises(RefusedError, match="hard links"):
        notes.vault.write("a.md", "three")
    assert (tmp_path / "twin").read_text() == (notes.folder / "a.md").read_text() == "one\ntwo\n"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_file_keeps_its_owner(notes):
    notes.index({"a.md": "one"})
    os.chown(notes.folder / "a.md", 1234, 5678)
    notes.vault.write("a.md", "two")
    status = (notes.folder / "a.md").stat()
    assert (status.st_uid, status.st_gid) == (1234, 5678)


def test_numpy_values_are_written_as_numbers(notes):
    notes.vault.write("a.md", set={"confidence": numpy.float64(0.95), "n": numpy.int32(3), "v": numpy.array([1, 2])})
    assert notes.graph.get_note("a").frontmatter.items() >= {"confidence": 0.95, "n": 3, "v": [1, 2]}.items()


def test_losing_the_callers_vector_is_said(notes):
    notes.index(model="none")
    notes.vault.write("a.md", "North.", vector=[1, 0])
    assert "no vector finds it" in notes.vault.write("a.md", "And east.", append=True).notices[0]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can tell")
def test_a_file_that_another_program_is_writing_is_not_replaced(notes):
    notes.index({"log.md": "one\n"})
    with (notes.folder / "log.md").open("a") as log:
        with pytest.raises(ConflictError, match="open for writing"):
            notes.vault.write("log.md", set={"n": 1})
        log.write("two\n")
    assert (notes.folder / "log.md").read_text() == "one\ntwo\n"
