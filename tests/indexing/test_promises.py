"""The four promises, each against a model that is just a list of folders. test_replay.py has more examples."""

import random
import re
from contextlib import suppress

import pytest
from histories import differences, stories
from hypothesis import given, settings
from hypothesis import strategies as st
from support import graph_contents

from backstory.graph.results import to_json
from backstory.ingest.replay import batch
from backstory.ingest.store import store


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


@settings(max_examples=3)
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


@settings(max_examples=7)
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


@settings(max_examples=2)
@given(stories)
def test_minor_edits_are_derived_again_as_they_were_written(fresh, story):
    notes = fresh()
    for at, files, folder in differences(story):
        notes.index(files, at)
        for path in sorted(folder)[:1]:
            notes.vault.write(path, folder[path].replace("Said", "said"), minor=True)
            notes.vault.write(path, folder[path], minor=True)
    expected = graph_contents(notes)
    assert notes.index(rebuild=True).layers == 0
    assert graph_contents(notes) == expected


class Killed(Exception):
    pass


@pytest.mark.slow
@settings(max_examples=6)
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


def test_a_large_first_index_that_was_killed_is_finished_by_the_next_question(notes, monkeypatch):
    def die(*_):
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(store, "BULK_BYTES", 1000)
        patch.setattr(store.Store, "finish_build", die)
        notes.index({"a.md": "The harbour silts up.", "noise.md": random.Random(0).randbytes(2000).hex()})
    assert not notes.cypher("SHOW FULLTEXT INDEXES")
    found = notes.graph.search('"harbour silts"', mode="keyword")
    assert ([hit.path for hit in found.results], found.notices) == (["a.md"], [])
