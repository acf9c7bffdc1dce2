"""Which note a file is, with no server."""

import pytest
from histories import entries_of
from support import note

from backstory.ingest.log.records import Change

LINES = "".join(f"line {number}\n" for number in range(10))
TEMPLATE = note(
    "## Context\n\n<!-- What forces are at play? -->\n\n**Status:** Accepted\n\n## Decision\n\n{}",
    status="accepted",
    tags="adr",
)


def changes(*steps):
    return [entry for entry in entries_of(*steps) if isinstance(entry, Change)]


def continued(before, after):
    """New path to old path, for each file that is an old note."""
    old = {change.note: change.path for change in changes(before)}
    last = {change.note: change for change in changes(before, dict.fromkeys(before) | after)}
    return {change.path: old[id] for id, change in last.items() if id in old and not change.deletes}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({"a.md": LINES}, {"b.md": LINES + "more\n"}, {"b.md": "a.md"}),
        ({"a.md": LINES}, {"b.md": "quite another text"}, {}),
        ({"a.md": ""}, {"b.md": ""}, {}),
        (
            {"a.md": note("x", id=1), "b.md": note("y", id=2)},
            {"a.md": note("z", id=2), "b.md": note("w", id=1)},
            {"a.md": "b.md", "b.md": "a.md"},
        ),
        (
            {"x/a.md": "same", "x/b.md": "same"},
            {"y/b.md": "same", "z/a.md": "same"},
            {"y/b.md": "x/b.md", "z/a.md": "x/a.md"},
        ),
        ({"a.md": LINES}, {"b.md": LINES + "1\n2\n3\n", "c.md": LINES + "1\n"}, {"c.md": "a.md"}),
        ({"a.md": LINES}, {"a.md": "rewritten", "archive.md": LINES}, {"a.md": "a.md"}),
        ({"a.md": "Ay.", "b.md": "Bee."}, {"a.md": "Bee.", "b.md": "Ay."}, {"a.md": "b.md", "b.md": "a.md"}),
        ({"a.md": "Ay.", "b.md": "Bee."}, {"b.md": "Ay.", "c.md": "Bee."}, {"b.md": "a.md", "c.md": "b.md"}),
        ({"a.md": TEMPLATE.format("Use Redis.")}, {"b.md": TEMPLATE.format("Hire a second cook.")}, {}),
        ({"a.md": TEMPLATE.format("Use Redis.")}, {"b.md": TEMPLATE.format("Use Redis.") + "Soon."}, {"b.md": "a.md"}),
    ],
)
def test_which_new_file_continues_which_old_one(before, after, expected):
    assert continued(before, after) == expected


def test_a_file_that_returns_is_the_note_last_deleted_at_its_path():
    told = changes({"a.md": "one"}, {"a.md": None}, {"a.md": "two"})
    assert ([change.text for change in told], len({change.note for change in told})) == (["one", None, "two"], 1)


def test_an_unchanged_file_gives_no_entry():
    assert entries_of({"a.md": "one"}, {"a.md": "one", "never.md": None}) == entries_of({"a.md": "one"})
