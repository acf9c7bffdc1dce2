"""The four promises, each against a model that is just a list of folders."""

import random
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import graph_contents, note

from backstory.graph.results import to_json
from backstory.ingest.replay import batch
from backstory.ingest.store import store

NAMES = ["a", "b", "c", "d"]
PATHS = [f"{folder}{name}.md" for name in NAMES for folder in ("", "old/")][:6]
START = datetime(2024, 1, 1, tzinfo=UTC)

edits = st.one_of(
    st.tuples(st.just("write"), st.sampled_from(PATHS), st.sets(st.sampled_from(NAMES), max_size=2)),
    st.tuples(st.just("write"), st.sampled_from(PATHS), st.sets(st.sampled_from(NAMES), min_size=1, max_size=2)),
    st.tuples(st.just("move"), st.sampled_from(PATHS), st.sampled_from(PATHS)),
    st.tuples(st.just("delete"), st.sampled_from(PATHS), st.none()),
)
stories = st.lists(st.lists(edits, min_size=1, max_size=4), min_size=2, max_size=5)


def folders(story):
    """The folder after each step. All that a step writes is marked with its number, so that leaks show."""
    folder = {}
    for step, changes in enumerate(story):
        folder = dict(folder)
        for action, path, detail in changes:
            if action == "write":
                body = f"Said in step{step}x of {path}.\n\nSee [[{NAMES[step % 4]}]]."
                folder[path] = note(body, title=f"step{step}x {path}", tags=f"step{step}x", follows=sorted(detail))
            elif path in folder:
                text = folder.pop(path)
                if action == "move":
                    folder[detail] = text
        yield folder


def differences(story):
    before = {}
    for step, folder in enumerate(folders(story)):
        yield START + timedelta(days=step), dict.fromkeys(before.keys() - folder.keys()) | folder, folder
        before = folder


def answers(graph, moment):
    """What every kind of question says about a moment."""
    listed = graph.list_notes(as_of=moment, order="path").notes
    found = graph.search("said", mode="keyword", as_of=moment, order="path", all_time=True).results
    said = [listed, [(hit.id, hit.path) for hit in found], graph.list_tags(as_of=moment).groups]
    said += [graph.stale(as_of=moment).notes, graph.changes(to=moment).added]
    for ref in listed:
        walk, full = graph.why(ref.path, as_of=moment, links=True), graph.get_note(ref.path, as_of=moment)
        said += [walk.notes, walk.edges, walk.missing, full.text, full.backlinks]
        said.append(graph.history(ref.path, as_of=moment).layers)
    return to_json(said).decode()


@settings(max_examples=6)
@given(stories)
def test_reading_and_indexing_write_nothing_in_the_vault(fresh, story):
    notes = fresh()

    def fingerprint():
        return {path: (path.stat().st_mtime_ns, path.stat().st_ctime_ns) for path in notes.folder.rglob("*")}

    for at, files, _ in differences(story):
        notes.commit(files, at=f"{at:%Y-%m-%d}")
    notes.put({"uncommitted.md": "Said, but not committed."})
    before = fingerprint()
    notes.index()
    answers(notes.graph, "HEAD")
    assert fingerprint() == before


@settings(max_examples=12)
@given(stories)
def test_the_past_stays_as_it_was_and_shows_nothing_later(fresh, story):
    notes = fresh()
    first_told = []
    for at, files, _ in differences(story):
        notes.index(files, at)
        first_told.append(answers(notes.graph, at))

    for step, (at, _, folder) in enumerate(differences(story)):
        told = answers(notes.graph, at)
        assert all(int(number) <= step for number in re.findall(r"step(\d)x", told))
        assert told == first_told[step]
        listed = notes.graph.list_notes(as_of=at).notes
        assert {ref.path: notes.graph.get_note(ref.path, as_of=at).text for ref in listed} == folder


class Killed(Exception):
    pass


@settings(max_examples=10)
@given(stories, st.integers(0, 12))
def test_the_same_changes_give_the_same_graph_in_one_run_or_many_or_killed(fresh, story, survives):
    many = fresh()
    for at, files, _ in differences(story):
        many.commit(files, at=f"{at:%Y-%m-%d}")
        many.index()
    expected = graph_contents(many)

    once = fresh(like=many)
    once.index()
    assert graph_contents(once) == expected

    killed = fresh(like=many)
    lives = iter(range(survives + 1))

    def dying(*arguments, real=store.write, **options):
        if next(lives, None) is None:
            raise Killed
        return real(*arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batch, "MAX_ROWS", 1)  # so that runs also end in the middle of a moment
        patch.setattr(store, "BULK_BYTES", 0 if survives % 2 else store.BULK_BYTES)
        patch.setattr(store, "write", dying)
        with suppress(Killed):
            killed.index()
    killed.index()
    assert graph_contents(killed) == expected
    assert not any("unfinished" in notice for notice in killed.graph.list_notes().notices)


def test_a_large_first_index_that_was_killed_can_still_be_searched(notes, monkeypatch):
    def die(connection):
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(store, "BULK_BYTES", 1000)
        patch.setattr(store, "ensure_keyword_indexes", die)
        notes.index({"a.md": "The harbour silts up.", "noise.md": random.Random(0).randbytes(2000).hex()})
    for finished in (False, True):
        assert bool(notes.cypher("SHOW FULLTEXT INDEXES")) == finished
        answers = [notes.graph.search(query) for query in ("harbour", '"harbour silts"')]
        answers.append(notes.graph.search("up", entity="harbour", mentions=True))
        for answer in answers:
            assert [hit.path for hit in answer.results] == ["a.md"]
            assert any("unfinished" in notice for notice in answer.notices) != finished
        notes.index()
