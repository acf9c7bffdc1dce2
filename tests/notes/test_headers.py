import json
from datetime import UTC, date, datetime

import pytest

from backstory.ingest.notes import decode, identity, parse
from backstory.ingest.settings import Settings


def read(header, body="", path="n.md", **settings):
    return parse(path, f"---\n{header}\n---\n{body}", Settings(**settings))


def groups(note):
    return [f"{group.kind}:{group.slug}" for group in note.groups]


def flaws(note):
    return [(flaw.line, flaw.severity, flaw.code) for flaw in note.flaws]


@pytest.mark.parametrize("data", [b"\xef\xbb\xbf---\na: 1\n---\nx", b"---\r\na: 1\r\n---\r\nx", b"---\ra: 1\r---\rx"])
def test_line_ends_and_byte_order_marks_leave_no_trace(data):
    assert decode(data) == "---\na: 1\n---\nx"


@pytest.mark.parametrize(
    "text",
    ["---\na: 1\n---", "--- \na: 1\n---\t\n", "\n---\na: 1\n...\n", "---\n\n# why\n  a: 1\n---\n", "+++\na = 1\n+++\n",
     '---\n{\n  "a": 1\n}\n---\n'],
)  # fmt: skip
def test_ways_to_fence_a_header(text):
    note = parse("n.MD", text, Settings())
    assert (note.frontmatter, note.header, note.body, note.title, note.flaws) == ({"a": 1}, text, "", "n", ())


@pytest.mark.parametrize(
    "text",
    ["", "---\n**Harbour Works**\nQuay 4\n---\nDredging starts", "---\nowner: x\nquay", "---\n- a\n- b\n---\n",
     "---\nMeet at 10:30\n---\n", "---\nhttps://example.org\n---\n", "---\n# Harbour works\nQuay 4\n---\n",
     "---\nNote: the quay\nis shut\nall week\n---\n"],
)  # fmt: skip
def test_what_only_looks_like_a_header_is_text(text):
    note = parse("n.md", text, Settings())
    assert (note.header, note.body, note.frontmatter, note.flaws) == ("", text, {}, ())


@pytest.mark.parametrize(
    ("lines", "field", "flaw"),
    [
        ("title: Plan: phase two", {"title": "Plan: phase two"}, (3, "error", "bad_header")),
        ("owner: @sam", {"owner": "@sam"}, (3, "error", "bad_header")),
        ('title: "open', {"title": "open"}, (3, "error", "bad_header")),
        ('title: "A" and "B"', {"title": '"A" and "B"'}, (3, "error", "bad_header")),
        ("a: [x, y", {"a": ["x", "y"]}, (3, "error", "bad_header")),
        ("a:\n\t- x\n\t- y", {"a": ["x", "y"]}, (3, "error", "bad_header")),
        ("a:1", {"a": 1}, (3, "error", "bad_header")),
        (" a: 1", {"a": 1}, (3, "error", "bad_header")),
        ("a: *bold*", {"a": "*bold*"}, (3, "error", "bad_header")),
        ("stray words", {}, (3, "error", "bad_header")),
        ("date: 2025-02-30", {"date": "2025-02-30"}, (3, "error", "bad_date")),
        ("created: {{date}}", {"created": "{{date}}"}, (3, "warning", "placeholder")),
        ("date: {{date:YYYY}}T{{time}}", {"date": "{{date:YYYY}}T{{time}}"}, (3, "warning", "placeholder")),
        ("date: <% tp.date.now() %>", {"date": "<% tp.date.now() %>"}, (3, "warning", "placeholder")),
        ("date: {YYYY-MM-DD}", {"date": "{YYYY-MM-DD}"}, (3, "warning", "placeholder")),
        ("a: 1\na: 2", {"a": 2}, (4, "warning", "duplicate_key")),
        ("state_snapshot: maybe", {"state_snapshot": "maybe"}, (3, "error", "bad_value")),
    ],
)
def test_one_bad_line_costs_no_other(lines, field, flaw):
    note = read(f"project: x\n{lines}\ntags:\n  - t", "body")
    assert note.frontmatter == {"project": "x", **field, "tags": ["t"]}
    assert (groups(note), note.body, note.date, flaws(note)) == (["project:x", "tag:t"], "body", None, [flaw])


def test_names_stay_as_typed():
    note = read("title: 2025-02-03\nentity: [no, 007, 7]\nepisode_id: 10:30\ncausal_chain_id: 1.10\nid: 12")
    assert groups(note) == ["entity:no", "entity:007", "entity:7", "chain:1-10", "episode:10-30"]
    assert note.attrs == note.frontmatter
    assert list(note.attrs.values()) == ["2025-02-03", ["no", "007", "7"], "10:30", "1.10", "12"]


@pytest.mark.parametrize(
    ("written", "attr"),
    [
        ("7", 7), ("-0.5", -0.5), ("true", True), ("'7'", "7"), ("007", "007"), ("no", "no"), ("12e34", "12e34"),
        (".nan", ".nan"), ("1.0e999", "1.0e999"), ("9" * 19, "9" * 19), ("[]", []), ("[1, 2.5]", [1.0, 2.5]),
        ("[1, a]", '[1, "a"]'), ("2025-03-01", date(2025, 3, 1)), ("'2025-03-01'", "2025-03-01"),
        ("[2025-03-01]", [date(2025, 3, 1)]), ("[2025-03-01, a]", ["2025-03-01", "a"]), ("[[a]]", "[[a]]"),
        ("2025-03-01 09:00", datetime(2025, 3, 1, tzinfo=UTC)), ("~", None), ("", None),
        ("!!python/name:os.system a", "a"),
    ],
)  # fmt: skip
def test_other_values_are_typed(written, attr):
    assert repr(read(f"é: ü\nx: {written}", timezone="Asia/Tokyo").attrs.get("x")) == repr(attr)


def test_nested_values_and_aliases_read_back_whole():
    note = read("review: &r {by: ops, rounds: [1, two, null]}\nagain: {<<: *r, by: dev}")
    review = {"by": "ops", "rounds": [1, "two", None]}
    assert note.frontmatter == {"review": review, "again": review | {"by": "dev"}}
    assert json.loads(note.attrs["review"]) == review


@pytest.mark.parametrize("truth", ['"True"', "yes", "true"])
def test_keys_ignore_case_hyphens_and_spaces(truth):
    note = read(f"Date: 2025-03-01\nCausal-Chain-ID: c\nepisode id: e\nstateSnapshot: {truth}")
    assert (note.date.text, groups(note), note.state_snapshot) == ("2025-03-01", ["chain:c", "episode:e"], True)
    assert (note.frontmatter["Causal-Chain-ID"], note.fields["causal_chain_id"]) == ("c", "c")


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("entity: Alice, Bob", ["entity:alice", "entity:bob"]),
        ('entities: ["Smith, Jo"]', ["entity:smith-jo"]),
        ('entity: ["[[Alice]]", "[[people/Bob|him]]", "[Cy](c.md)"]', ["entity:alice", "entity:bob", "entity:cy"]),
        ('entity: "[[Smith, Jo]], Bob"', ["entity:smith-jo", "entity:bob"]),
        ('tags: "#a #b"', ["tag:a", "tag:b"]),
        ("tags: #a #b", ["tag:a", "tag:b"]),
        ("tags:\n  - #a\n  - b", ["tag:a", "tag:b"]),
        ("tag: C#, A/B, c#", ["tag:c#", "tag:a/b"]),
        ("tags:", []),
        ("tags: # none yet", []),
        ("project: Smith, Jones", ["project:smith-jones"]),
        ("project: '{{name}}'", []),
    ],
)
def test_groups(header, expected):
    assert groups(read(header)) == expected


def test_the_project_comes_from_the_header_before_the_folder():
    assert groups(read("a: 1", path="Projects/Born Free/x/n.md")) == ["project:born-free"]
    assert groups(read("project: b", path="projects/a/n.md")) == ["project:b"]
    assert groups(read("a: 1", path="projects/n.md")) == []


@pytest.mark.parametrize(
    ("body", "title"),
    [
        ("```\n# comment\n```\n## Sub\n# The **real** `one` #\n# Next", "The real one"),
        ("Underlined\n===\n", "Underlined"),
        ("# Call with [[Alice]]", "Call with Alice"),
        ("# a </script> [bold]", "a </script> [bold]"),
        ("# {{title}}", "Tide Table 2.0"),
    ],
)
def test_titles(body, title):
    assert read("title:", body, "b/Tide Table 2.0.markdown").title == title


def test_toml_is_read_like_yaml():
    text = "+++\ndate = 2025-03-31T23:30:00-05:00\ncausal_chain_id = 1.10\nby = @sam\nn = nan\n[x]\ny = [1]\n+++\n"
    note = parse("n.md", text, Settings())
    assert (note.date.day, note.attrs["date"]) == (date(2025, 3, 31), datetime(2025, 4, 1, 4, 30, tzinfo=UTC))
    assert list(note.frontmatter.values())[1:] == ["1.10", "@sam", "nan", {"y": [1]}]
    assert flaws(note) == [(4, "error", "bad_header")]


@pytest.mark.parametrize(
    ("path", "header", "source", "text"),
    [
        ("2025-03-01.md", "date: 2024-06\ncreated: 2023", "date", "2024-06-01"),
        ("call 2025.03.01.md", "date:\ncreated: 2023", "filename", "2025-03-01"),
        ("202503010938 idea.md", "a: 1", "filename", "2025-03-01T09:38:00+00:00"),
        ("March 1st, 2025.md", "a: 1", "filename", "2025-03-01"),
        ("2025-03.md", "created: 1740821880000\nupdated: 2026", "created", "2025-03-01T09:38:00+00:00"),
        ("2025-02-30.md", "updated: 2024-01-01, 2024-05-01", "updated", "2024-05-01"),
        ("n.md", "date: [[2025-03-01]]", "date", "2025-03-01"),
        ("n.md", "date: [[2025/03/01]]", "date", "2025-03-01"),
        ("n.md", "date: '[[daily/2025-03-01|Saturday]]'", "date", "2025-03-01"),
        ("n.md", "date: '2025-03-31T23:30:00-05:00'", "date", "2025-03-31T23:30:00-05:00"),
        ("2025-03-01.md", "date: soon\ncreated: 2023", "invalid", None),
        ("n.md", "date: 06/08/2017", "invalid", None),
        ("2025-03-01/v1.2.2025x.md", "a: 1", None, None),
    ],
)
def test_where_the_date_comes_from(path, header, source, text):
    note = read(header, path=path)
    assert (note.date_source, note.date and note.date.text) == (source, text)
    assert flaws(note) == ([(2, "error", "bad_date")] if source == "invalid" else [])


@pytest.mark.parametrize(
    "written",
    ["2025-01/2025-03", "2025-Q1", "2025-01..2025-03", "2025-01-01/2025-03-31", "2025/01/2025/03", "[2025-01, 2025-03]",
     "Jan 1, 2025 to March 2025", "{to: 2025-03, from: 2025-01}", "2025-01 – 2025-03"],
)  # fmt: skip
def test_ranges(written):
    assert read(f"summarizes_range: {written}").range == (date(2025, 1, 1), date(2025, 3, 31))


@pytest.mark.parametrize("written", ["2025-03/2025-01", "2025-01/", "spring", "2025-01/2025-02/2025-03"])
def test_bad_ranges(written):
    note = read(f"summarizes_range: {written}")
    assert (note.range, flaws(note)) == (None, [(2, "error", "bad_range")])


def test_settings_add_keys_before_the_usual_ones():
    fields = {"date": ["ms.date"], "aliases": ["eip"], "follows": ["requires"]}
    header = "date: 2020\nms.date: 06/08/2017\neip: 7\nalias: a, b\nrequires: 1559, 2718\nfollows: x"
    note = read(header, fields=fields, date_order="month-first")
    assert (note.date.text, note.naming.aliases) == ("2017-06-08", ("7", "a", "b"))
    assert [link.targets for link in note.links] == [("1559",), ("2718",), ("x",)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("---\nID: 007\nt: a: b\n---\n", "007"), ("+++\nid = 'x'\n+++\n", "x"), ("---\nid:\n---\n", None), ("id: 1", None),
     ("---\na:\n  id: 1\n---\n", None), ("---\nid: {{id}}\n---\n", None)],
)  # fmt: skip
def test_identity(text, expected):
    assert identity(text) == expected
