import pytest

from backstory.ingest.notes import Sample, parse, suggest_settings
from backstory.ingest.settings import Settings


def read(text):
    return parse("n.md", text, Settings())


def links(text):
    return [(link.kind, *link.targets) for link in read(text).links]


@pytest.mark.parametrize(
    ("written", "targets"),
    [
        *((path, [path]) for path in ("a/b.md", "a/b", "./b.md", "../a/b.md", "/a/b.md", "B", "0015", "v1.final")),
        (r"a\b.md", ["a/b.md"]),
        ("b.md#why", ["b.md"]),
        ('"[[b]]"', ["b"]),
        ("[[b]]", ["b"]),
        ("[[b, c: d]]", ["b, c: d"]),
        ('"[[b#Q3|the budget]]"', ["b", "the budget"]),
        ('"[b](a/b.md)"', ["a/b.md"]),
        ("[b](a/b.md)", ["a/b.md"]),
        ("ADR-0015", ["ADR-0015", "0015"]),
        ("session-03", ["session-03"]),
        ("C# tips", ["C# tips", "C"]),
    ],
)
def test_spellings_of_a_cause(written, targets):
    for value in (written, f"\n  - {written}"):
        assert links(f"---\ntitle: é東🌲\nfollows: {value}\n---\n") == [("follows", *targets)]


@pytest.mark.parametrize(
    "value", ["a, b", "[a, b, a]", "[[a]], [[b]]", "[[[a]], [[b]]]", "'[[a]] [[b]]'", "'[[a]], b'"]
)
def test_several_causes(value):
    assert links(f"---\nfollows: {value}\n---\n") == [("follows", "a"), ("follows", "b")]


def test_kinds_and_lines():
    header = "replaces: a\nSuperseded-By: b\namends: c\nsummarizes: d\nsee: {x: ['[[e]]']}\nfollows: N/A"
    note = read(f"---\n{header}\n---\n`[[f]]` é\n\n[[f]]\n[[f]]")
    assert {link.targets[0]: (link.kind, link.line) for link in note.links} == {
        "a": ("supersedes", 2),
        "b": ("superseded_by", 3),
        "c": ("follows", 4),
        "d": ("summarizes", 5),
        "e": ("link", 6),
        "f": ("link", 11),
    }


@pytest.mark.parametrize(
    ("body", "targets"),
    [
        ("[[Tide Table 2.0]]", ["Tide Table 2.0"]),
        ("[x](../b/Tide%20Table%202.0.md#top 'title')", ["../b/Tide Table 2.0.md"]),
        ("[x](<a b.md>)", ["a b.md"]),
        ("[x](a (2).md)", ["a (2).md"]),
        ("[![i](i.png)](a.md)", ["a.md"]),
        ("[two\nlines](a.md)", ["a.md"]),
        ("[x][r]\n\n[r]: a.md", ["a.md"]),
        ("[[1]](a.md)", ["a.md"]),
        ("[[Alice]](CEO)", ["Alice"]),
        ("![[a#^block]]", ["a"]),
        ("[[Node.js]]", ["Node.js"]),
        ("[[100%]]", ["100%"]),
        ("[[Plan: two]]", ["Plan: two"]),
        ("[[Meeting:notes]]", ["Meeting:notes"]),
        ("[[label|a.b#c]]", ["label", "a.b"]),
        ("[[label|dendron://vault/a.b]]", ["a.b"]),
        ("|h|\n|-|\n|[[a\\|b]]|", ["a", "b"]),
        ("- a\n    - b\n\n        [[a]]", ["a"]),
        ("a stray ` and <style>, then [[a]]", ["a"]),
        ("<details>\n[[a]]\n</details>", ["a"]),
        ("x[^1]\n\n[^1]: see [[a]]", ["a"]),
    ],
)
def test_links_in_the_body(body, targets):
    assert links(body) == [("link", *targets)]


@pytest.mark.parametrize(
    "body",
    ["`[[ghost]]`", "```sh\n[[ -d out ]]\n#include\n```", "~~~\n[[a]]", "p\n\n    [[a]] #t", "> ```\n> [[a]]\n> ```",
     "<!-- [[a]] #t -->", "[x](https://example.org/a.md#b)", "[x](mailto:a@example.org)", "![x](a.png)",
     "![[a.png|30]]", "[x](a.pdf)", "[x](#top)", "[x]( #top )", "[[#top]]", "[x](folder/)",
     r"\[[a]]", "rows[0](see above)", "[[{{date}}]]",
     "[TODO]: later", "#1 and a#b", "# Heading", '<p style="color: #abc">', "#ff0000", r"\#t", "[[x|https://example.org]]"],
)  # fmt: skip
def test_no_link_no_tag_no_report(body):
    note = read(body)
    assert (note.links, note.groups, note.flaws) == ((), (), ())


def test_tags_in_the_body():
    note = read("#a, #Area/Sub. #2025x #c++ #東京。 #हिन्दी #role.lead #A")
    assert [group.slug for group in note.groups] == ["a", "area/sub", "2025x", "c++", "東京", "हिन्दी", "role-lead"]


@pytest.mark.parametrize(
    "line",
    ["Date: 2017-07-14", "**Date:** 2017-07-14", "**Date**: 2017-07-14  ", "* Date: 2017-07-14 <!-- optional -->",
     "date:: [[2017-07-14]]", "- _Date_: `2017-07-14`", "__Date:__ 14 July 2017"],
)  # fmt: skip
def test_fields_above_the_first_subheading(line):
    note = read(f"# 4. DNS\n\nCreated: a zone\n{line}\n\n## Context\n\nProject: no\n")
    assert (note.date.text, list(note.fields), note.frontmatter, note.flaws) == ("2017-07-14", ["date"], {}, ())


def test_the_header_and_code_are_not_overruled_by_the_body():
    note = read("---\ndate: 2020\nstatus: draft\n---\nDate: 2021\n```\nproject: x\n## Status\nno\n```\n## Status\nDone")
    assert note.fields == {"date": 2020, "status": "draft"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Status\n\nSuperseded by [15](0015-dns.md)", [("superseded_by", "0015-dns.md")]),
        ("Status\n------\nSuperceded by [15](b.md)", [("superseded_by", "b.md")]),
        ("## Status\nAccepted\n\nSupersedes [4](a.md) and [5](b.md)", [("supersedes", "a.md"), ("supersedes", "b.md")]),
        ("## Status\nAccepted. Amends [1. Replaces 2](a.md). See [x](b.md)", [("follows", "a.md"), ("link", "b.md")]),
        ("## Status\nAccepted\n\nAmended by [17](a.md)", [("link", "a.md")]),
        ("## Status\nPartly superseded by [17](a.md)", [("link", "a.md")]),
        ("## Status\nSuperseded by events", []),
        ("## Status\nAccepted\n## Context\nSupersedes [4](a.md)", [("link", "a.md")]),
        ("* Status: superseded by [ADR-0005](a.md)", [("superseded_by", "a.md")]),
        ("* Status: accepted\n## Links\n* Supersedes [ADR-0005](a.md)", [("supersedes", "a.md")]),
        ("---\nstatus: superseded by ADR-0123\n---\n", [("superseded_by", "ADR-0123", "0123")]),
        ("---\nstatus: superseded by [1](a.md)\n---\n", [("superseded_by", "a.md")]),
        ("Follows:\n- a\n- b\n- Deciders: c", [("follows", "a"), ("follows", "b")]),
        ("Follows: [[a]], which we reverted", [("follows", "a")]),
    ],
)
def test_relations_in_decision_records(text, expected):
    assert links(text) == expected


def test_status_is_the_first_line_of_its_section():
    assert read("# 1\n\n## Status\n\n<!-- one of:\nDraft -->\n**Pending**\n\nAsk ops\n").attrs == {"status": "Pending"}


def test_a_causal_field_that_names_notes_is_suggested():
    notes = [{"requires": "1, 2", "author": "[[1]]", "rating": 1, "after": "lunch"}, {"requires": 1}, {"requires": [2]}]
    samples, exists = [Sample("n.md", fields) for fields in notes], {"1", "2"}.__contains__
    mine = Settings(fields={"follows": ["mine"]})
    assert suggest_settings(samples * 3, exists, mine).lines == '[fields]\nfollows = ["mine", "requires"]'
    assert suggest_settings(samples, exists, Settings(fields={"follows": ["Requires"]})) is None
    assert suggest_settings(samples, lambda _: False, Settings()) is None
