"""Replay alone: entries in, rows out, and no server."""

from datetime import timedelta

import pytest
from histories import START, Replayed, differences, entries_of, stories
from hypothesis import given, settings
from support import note

from backstory.ingest.log.records import Change, Moment, Rewording
from backstory.ingest.replay import batch


def log_of(story):
    """With a minor edit of the last text of each moment."""
    log, last = [], None
    for entry in entries_of(*(files for _, files, _ in differences(story))):
        log.append(entry)
        if isinstance(entry, Change) and entry.text:
            last = entry
        elif isinstance(entry, Moment) and last:
            log += [Rewording(note=last.note, text=last.text.replace("Said", "Told")), entry]
            last = None
    return log


def contents(replayed):
    rows = (*replayed.layers.values(), *replayed.edges, *replayed.chunks)
    return sorted(str(sorted(row.items())) for row in rows)


@settings(max_examples=150)
@given(stories)
def test_the_rows_are_the_same_wherever_a_run_is_cut(story):
    log = log_of(story)
    whole = Replayed(log)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batch, "MAX_ROWS", 0)
        assert contents(Replayed(log, resume=True)) == contents(whole)


@settings(max_examples=150)
@given(stories)
def test_each_moment_holds_its_folder_and_later_entries_do_not_change_it(story):
    steps = list(differences(story))
    whole = Replayed(entries_of(*(files for _, files, _ in steps)))
    for count, (at, _, folder) in enumerate(steps, 1):
        then = Replayed(entries_of(*(files for _, files, _ in steps[:count])))
        assert {layer["path"]: layer["header"] + layer["body"] for layer in whole.notes_at(at).values()} == folder
        for type in ("FOLLOWS", "SUPERSEDES", "LINKS_TO", "AWAITS", "HAS_TAG"):
            assert whole.edges_at(type, at) == then.edges_at(type)
        assert whole.edges_at("SUPERSEDES", at).keys() <= whole.edges_at("FOLLOWS", at).keys()


def test_a_supersession_that_passes_from_one_end_to_the_other_is_one_edge():
    first = {"new.md": note(supersedes="old"), "old.md": "Old."}
    replayed = Replayed(entries_of(first, {"new.md": "New.", "old.md": note(superseded_by="new")}))
    assert [edge["valid_from"] for edge in replayed.edges if edge["type"] == "SUPERSEDES"] == [START]
    assert list(replayed.edges_at("SUPERSEDES")) == [("new.md", "old.md")]


def test_a_link_follows_an_alias_to_its_new_owner():
    first = {"a.md": note(aliases="x"), "b.md": "", "c.md": note(follows="x")}
    replayed = Replayed(entries_of(first, {"a.md": "", "b.md": note(aliases="x")}))
    assert [list(replayed.edges_at("FOLLOWS", START + timedelta(day))) for day in (0, 1)] == [
        [("c.md", "a.md")],
        [("c.md", "b.md")],
    ]


def test_an_edge_keeps_its_properties_when_it_ends_and_begins_anew_when_they_change(notes):
    for day, said in enumerate(["Amends [[a]].", "Amends [[a]].", "Builds on [[a]]."], 1):
        notes.index({"a.md": "", "b.md": f"{said} Day {day}."}, f"2025-01-0{day}")
    query = "MATCH ()-[r {basis: 'stated'}]->() RETURN type(r), r.evidence, r.valid_from.day ORDER BY r.valid_from"
    assert notes.cypher(query) == [("PAST_FOLLOWS", "Amends [[a]].", 1), ("FOLLOWS", "Builds on [[a]].", 3)]
