"""No input crashes the reader, or takes more than its share of time."""

import json
from datetime import date

import msgspec
import pytest
from growth import is_linear
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from backstory.graph.domain.errors import RefusedError
from backstory.ingest.notes import MAX_NOTE_BYTES, Unreadable, decode, edit_header, identity, parse
from backstory.ingest.settings import Settings

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}, *a{n}]\n" for n in range(30))
LADDER = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(60))
PAST_LIMITS = {
    "long header": ("---\na: " + "é" * 50_001 + "\n---\n", "header_too_large"),
    "aliases": (f"---\n{BOMB}---\n", "alias_expansion"),
    "aliases in a broken header": (f"---\nt: a: b\n{BOMB}---\n", "alias_expansion"),
    "nested aliases": (f"---\n{LADDER}---\n", "too_deep"),
    "brackets": ("---\na: " + "[" * 90_000 + "\n---\n", "too_deep"),
    "dashes": ("---\na:\n" + "- " * 51 + "x\n---\n", "too_deep"),
    "indents": ("---\n" + "".join(" " * n + "a:\n" for n in range(60)) + "---\n", "too_deep"),
    "toml brackets": ("+++\na = " + "[" * 90_000 + "\n+++\n", "too_deep"),
    "toml dots": ("+++\n" + "a." * 45_000 + "a = 1\n+++\n", "too_deep"),
}


@pytest.mark.parametrize("case", PAST_LIMITS)
def test_a_header_past_a_limit_is_refused_by_name(case):
    text, code = PAST_LIMITS[case]
    with pytest.raises(Unreadable) as refusal:
        decode(text.encode())
    assert refusal.value.code == code
    assert [flaw.code for flaw in parse("n.md", text, Settings()).flaws] == [code]


def test_what_is_not_a_note_is_refused_by_name():
    cases = [("é".encode("latin-1"), "not_utf8"), ("a".encode("utf-16-le"), "not_utf8")]
    for data, code in [*cases, (b"a" * (MAX_NOTE_BYTES + 1), "too_large")]:
        with pytest.raises(Unreadable) as refusal:
            decode(data)
        assert refusal.value.code == code


def test_large_notes_within_the_limits_work():
    deep = "---\na:\n" + "- " * 50 + "x\n---\n"
    note = parse("n.md", decode((deep + "Some `code`.\n" * 160_000 + "[[end]]").encode()), Settings())
    assert (note.flaws, note.links[0].line) == ((), 160_005)
    assert decode(b"---\n" + b"Prose between rules.\n" * 10_000 + b"---\n").startswith("---")


MARKUP = "[ ] [[ ]] ( ) ]( ]: { } {{ }} <% < > <!-- --> <code> <a ` ``` # #a ## * &a *a _ - --- +++ | \\ \" ' : , . / ="
WORDS = "% a é 1 2025-03-01 .. .md ? !! << title: date: tags: follows: summarizes_range: status: Status Supersedes"
ODD = [" ", "  ", "\t", "\n", "\n\n", "\n- ", "\n## Status\n", "\x1a", "\x00", "\x85", "\ufeff", "\udc80", "\\ud800"]
PIECES = [*MARKUP.split(), *WORDS.split(), *ODD]
soup = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
KEYS = ["title", "date", "updated", "tags", "entity", "project", "follows", "summarizes_range", "status", "id", "x"]


@st.composite
def notes(draw):
    fence, sign = draw(st.sampled_from([("---", ": "), ("+++", " = ")]))
    lines = draw(st.lists(st.tuples(st.sampled_from(KEYS), soup).map(sign.join) | soup, max_size=4))
    return "\n".join([fence, *lines, fence, draw(soup)])


@seed(1)
@settings(max_examples=600, deadline=None)
@given(notes())
def test_any_text_gives_a_note_that_can_be_stored(text):
    note = parse("n.md", text, Settings())
    identity(text)
    assert note.header + note.body == text.replace("\udc80", "\ufffd")
    assert note.title
    msgspec.json.encode(msgspec.structs.replace(note, outline=None))
    json.dumps([note.frontmatter, note.fields], allow_nan=False)
    for value in note.attrs.values():
        kinds = set(map(type, value if isinstance(value, list) else [value]))
        assert len(kinds) <= 1
        assert all(issubclass(kind, str | int | float | date) for kind in kinds)
    assert all(link.targets and all(link.targets) for link in note.links)
    assert all(1 <= item.line <= text.count("\n") + 1 for item in (*note.links, *note.flaws))


@seed(1)
@settings(max_examples=300, deadline=None)
@given(notes().filter(lambda text: "\udc80" not in text))
def test_an_edit_changes_its_field_or_is_refused(text):
    before = parse("n.md", text, Settings())
    try:
        after = parse("n.md", edit_header(text, {"x": "new"}, []), Settings())
    except RefusedError:
        return
    assert after.body == before.body
    assert after.fields == before.fields | {"x": "new"}


RUNS = ["[", "[[a", "[a](", "[a]((", "[a]: ", '[a](" ', "<!--", "<code>", "<a ", "`a``", "#a ", "*a_", "> ", "- ", " ",
        "{{", "<%", "1,", "a.", "a: b: c\n", "Follows: a\n", "## Status\n", ", supersedes 1",
        "[[a]] ", "# \n", "\n- tags:", ",", "(", "/", "[a](a.md) "]  # fmt: skip
PLACES = {
    "body": ("`x` [[a]]\n{}", 200_000),
    "status": ("## Status\n{}", 200_000),
    "line": ("Follows: {}", 200_000),
    "amid a line": ("Follows: a{}z", 200_000),
    "address": ("URL: https://a.org/{}z", 200_000),
    "heading": ("# {}", 200_000),
    "yaml": ("---\ntags: {}\n---\n", 95_000),
    "toml": ("+++\nfollows = {}\n+++\n", 95_000),
}


@pytest.mark.parametrize("place", PLACES)
def test_long_runs_take_linear_time(place):
    template, size = PLACES[place]
    for run in RUNS:
        assert is_linear(lambda text: parse("n.md", template.format(text), Settings()), run, size), run
