"""Causes read from text, through replay alone."""

from datetime import timedelta

import pytest
from histories import START, Replayed, entries_of
from support import note

from backstory.ingest.settings import Settings

OLD = {"rfc-1.md": "# Polling\n", "rfc-2.md": "# Budget\n"}


def causes(*steps, at=None, **settings):
    """`{(effect, cause): basis}`, where a replacement's basis ends in `!`."""
    replayed = Replayed(entries_of(*steps), Settings(**settings))
    when = () if at is None else (START + timedelta(days=at),)
    found = [*replayed.edges_at("FOLLOWS", *when).items(), *replayed.edges_at("LIKELY_FOLLOWS", *when).items()]
    assert len(dict(found)) == len(found)
    replaced = replayed.edges_at("SUPERSEDES", *when)
    assert replaced.keys() <= dict(found).keys()
    return {pair: said["basis"] + "!" * (pair in replaced) for pair, said in found}


def proposal(sentence, section="Alternatives", **fields):
    return note(f"# Push\n\n## {section}\n\n{sentence}", **fields)


@pytest.mark.parametrize(
    ("section", "sentence", "basis"),
    [
        ("Summary", "Replace RFC #1 with a push design.", "stated!"),
        ("Summary", "It supersedes [the old design](rfc-1.md).", "stated!"),
        ("Notes", "**Note:** this RFC *supersedes* RFC 1, which was slow.", "stated!"),
        ("Notes", "RFC 9 supersedes RFC 1.", "stated!"),
        ("Notes", "This proposal\nreplaces\n[[rfc-1]] entirely.", "stated!"),
        ("Notes", "This RFC partly supersedes RFC 1.", "stated"),
        ("Notes", "This RFC supersedes RFC 1 in part.", "stated"),
        ("Notes", "This RFC supersedes the retry section of RFC 1.", "stated"),
        ("Notes", "This RFC replaces RFC 1's retry rule.", "stated"),
        ("Notes", "This RFC builds on top of RFC 1.", "stated"),
        ("Notes", "This is a follow-up to RFC 1.", "stated"),
        ("Notes", "This RFC amends RFC 77 and RFC 1.", "stated"),
        ("Notes", "RFC 1 is superseded by this RFC.", "stated!"),
        ("Notes", "This RFC supersedes:\n\n- RFC 77\n- RFC 1", "stated!"),
        ("Notes", "This RFC, which supersedes the existing RFC 1, adds push.", "stated!"),
        ("Notes", "This specification makes RFC 1 obsolete.", "stated!"),
        ("Notes", "<b>Note:</b> This RFC proposes replacing the [polling](rfc-1.md) RFC.", "stated!"),
        ("Notes", "Polling does not scale, so this RFC supersedes both RFC 77 and RFC 1.", "stated!"),
        ("Notes", "This RFC supersedes [its fourth rule](rfc-1.md#s4).", "stated"),
        ("Notes", "This RFC supersedes RFC 1 with respect to timeouts.", "stated"),
        ("Notes", "This RFC replaces RFC 1 on Windows only.", "stated"),
        ("Notes", "Appendix B of this document replaces RFC 1.", "stated"),
        ("Notes", "As a follow-up to RFC 1, we add push.", "stated"),
        ("Decision", "We chose push because of RFC 1.", "stated"),
        ("Notes", "Nothing in this RFC supersedes RFC 1.", None),
        ("Notes", "Before we replace RFC 1, we need metrics.", None),
        ("Summary", "~~This RFC supersedes RFC 1.~~", None),
        ("Notes", 'RFC 77 says "this RFC supersedes RFC 1".', None),
        ("Notes", "RFC 77 says:\n\n> This RFC supersedes RFC 1.", None),
        ("Notes", "RFC 77 came, and it replaces RFC 1.", None),
        ("Notes", "RFC 77 added budgets. This builds on RFC 1.", None),
        ("Notes", "The old allocator leaks. This was reverted by RFC 1.", None),
        ("Notes", "- RFC 77\n  - Superseded by RFC 1", None),
        ("References", "- RFC 77: budgets. Supersedes RFC 1.", None),
        ("Alternatives", "We replace RFC 1 entirely.", None),
        ("Notes", "This section supersedes RFC 1.", None),
        ("Notes", "This RFC would supersede RFC 1.", None),
        ("Notes", "This RFC does not supersede RFC 1.", None),
        ("Notes", "Does this RFC supersede RFC 1?", None),
        ("Notes", "RFC 77 supersedes RFC 1.", None),
        ("Notes", "`This supersedes RFC 1.`", None),
        ("Motivation", "RFC 1 introduced polling.", "likely"),
        ("Specification", "Intervals are as defined in RFC 1.", "likely"),
        ("Motivation", "Others could, for example, look like RFC 1.", None),
        ("Alternatives", "We keep RFC 1.", None),
        ("Detailed design", "The name agrees with RFC 1.", None),
        ("See also", "- RFC 1", None),
    ],
)
def test_what_a_sentence_makes_of_a_citation(section, sentence, basis):
    assert causes(OLD | {"rfc-9.md": proposal(sentence, section)}) == (
        {("rfc-9.md", "rfc-1.md"): basis} if basis else {}
    )


@pytest.mark.parametrize(
    ("sentence", "basis"),
    [
        ("This RFC has been superseded by RFC 9.", "stated!"),
        ("> Superseded by [push](rfc-9.md), which is faster.", "stated!"),
        ("This RFC was partially superseded by RFC 9.", "stated"),
        ("This RFC is now deprecated and has been replaced with RFC 9.", "stated!"),
        ("**Update (2024-05-01):** superseded by RFC 9.", "stated!"),
        ("In May 2024 this RFC was superseded by RFC 9.", "stated!"),
        ("This RFC was superseded in 2024 by RFC 9.", "stated!"),
        ("The retry rule in this RFC was superseded by RFC 9.", "stated"),
        ("Amended by RFC 9.", "stated"),
        ("RFC 77 (later amended by RFC 9) says so.", None),
    ],
)
def test_an_older_note_may_name_its_effect(sentence, basis):
    files = {"rfc-1.md": proposal(sentence, "Notes"), "rfc-9.md": "# Nine"}
    assert causes(files) == ({("rfc-9.md", "rfc-1.md"): basis} if basis else {})


@pytest.mark.parametrize(
    ("text", "basis"),
    [
        ("We moved the queue because of [[outage]].", "stated"),
        ("Follow-up to [[outage]].", "stated"),
        ("# Plan\n\n## Decision\n\nThis supersedes [[outage]].", "stated!"),
        ("After the [[outage]], we moved the queue.", "likely"),
        ("The [[outage]] showed that the queue is too small.", "likely"),
        ("# Plan\n\n## Context\n\nScans were lost in the [[outage]].", "likely"),
        ("We didn't ship because of [[outage]].", "stated"),
        ("# Sync\n\n## Decisions\n\nAs agreed in [[outage]], we move.", "likely"),
        ("I will replace the [[outage]] on Saturday.", None),
        ("We used memcached. It was replaced by [[outage]].", None),
        ("- [ ] Follow up with [[outage]]", None),
        ("We rely on [[outage]].", None),
        ("# Sync\n\n## Context\n\nAttendees: [[outage]].", None),
        ("An [[outage]] is a time without service.", None),
        ("Read [[outage]] after lunch.", None),
        ("Replace [[outage]] with your own page.", None),
        ("# Setup\n\n## Steps\n\nThis command requires [[outage]].", None),
    ],
)
def test_in_a_wiki_most_links_are_not_causes(text, basis):
    assert causes({"a.md": text, "outage.md": ""}) == ({("a.md", "outage.md"): basis} if basis else {})


@pytest.mark.parametrize(
    ("text", "basis"),
    [
        ("## Status\n\nAccepted. Supersedes [1](0001-a.md).", "declared!"),
        ("## Status\n\nAccepted. Supersedes [1](0001-a.md) in part.", "declared"),
        ("* Supersedes: [ADR-0001](0001-a.md) (partially)", "declared"),
        ("## Status\n\nRejected\n\n## Decision\n\nThis ADR supersedes ADR-0001.", "stated"),
        ("## Status\n\nAccepted, replaces 1 cron job", None),
        ("Supersedes: nothing, but see [ADR-0001](0001-a.md)", None),
        ("## Links\n\n* [7](0007-g.md) - superseded by [1](0001-a.md)", None),
    ],
)
def test_only_a_whole_record_is_superseded(text, basis):
    files = dict.fromkeys(["a/adr/0001-a.md", "b/adr/0001-p.md", "c/adr/0001-q.md"], "") | {"a/adr/0002-b.md": text}
    assert causes(files) == ({("a/adr/0002-b.md", "a/adr/0001-a.md"): basis} if basis else {})


@pytest.mark.parametrize("junk", ["`", "<!-- ", "[^", "~", "RFC 1 ", "this RFC and "])
def test_a_huge_sentence_is_read_in_time(junk):
    assert causes(OLD | {"rfc-9.md": proposal(f"This RFC amends RFC 2, x {junk * 100_000}", "Summary")}).keys() <= {
        ("rfc-9.md", "rfc-2.md")
    }


def test_to_cite_often_counts():
    assert causes(OLD | {"rfc-9.md": proposal("It is in RFC 1. " * 5, "Design")}) == {
        ("rfc-9.md", "rfc-1.md"): "likely"
    }


def test_a_later_note_is_no_likely_cause_until_its_date_is_corrected():
    first = {"a.md": note("After the [[outage]], we moved.", date="2020-01-01"), "outage.md": note(date="2021-01-01")}
    steps = first, {"outage.md": note(date="2019-01-01")}
    assert (causes(*steps, at=0), causes(*steps)) == ({}, {("a.md", "outage.md"): "likely"})


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, {"rfc-1.md": "stated!", "rfc-2.md": "likely"}),
        ({"follows": "[]"}, {"rfc-1.md": "stated!"}),
        ({"follows": ""}, {"rfc-1.md": "stated!"}),
        ({"follows": "rfc-2"}, {"rfc-1.md": "stated!", "rfc-2.md": "declared"}),
        ({"supersedes": "[]"}, {"rfc-1.md": "stated", "rfc-2.md": "likely"}),
        ({"supersedes": "rfc-2", "follows": "[]"}, {"rfc-2.md": "declared!"}),
    ],
)
def test_a_field_corrects_the_prose(fields, expected):
    text = proposal("This supersedes RFC 1. RFC 2 set the budget.", "Summary", **fields)
    assert {cause: basis for (_, cause), basis in causes(OLD | {"rfc-9.md": text}).items()} == expected


def test_an_empty_field_overrides_what_an_older_note_says():
    older = proposal("This RFC was superseded by RFC 9.", superseded_by="[]")
    assert causes({"rfc-1.md": older, "rfc-9.md": note(follows="[]")}) == {}


@pytest.mark.parametrize(("basis", "count"), [("declared", 0), ("stated", 1), ("likely", 2)])
def test_the_setting_limits_what_is_stored(basis, count):
    text = proposal("This supersedes RFC 1. RFC 2 set the budget.", "Summary")
    assert len(causes(OLD | {"rfc-9.md": text}, basis=basis)) == count


def test_the_evidence_is_that_of_the_day():
    said = ["This RFC amends\nRFC 1.", "This RFC builds on RFC 1, with care.", "Nothing."]
    steps = [OLD | {"rfc-9.md": proposal(f"First. {sentence} Last.")} for sentence in said]
    replayed = Replayed(entries_of(*steps))
    quotes = [replayed.edges_at("FOLLOWS", START + timedelta(days=day)).values() for day in range(3)]
    assert [[edge["evidence"] for edge in edges] for edges in quotes] == [said[:1], said[1:2], []]


def test_a_cause_is_gained_when_it_appears():
    steps = {"rfc-9.md": proposal("This RFC amends RFC 1.")}, OLD, {"rfc-1.md": None}
    assert [len(causes(*steps, at=day)) for day in range(3)] == [0, 1, 0]


def test_a_very_long_sentence_is_quoted_around_its_citation():
    text = proposal(f"{'word ' * 5000}and this RFC amends RFC 1 {'word ' * 5000}")
    [edge] = Replayed(entries_of(OLD | {"rfc-9.md": text})).edges_at("FOLLOWS").values()
    assert "amends RFC 1" in edge["evidence"]
    assert edge["evidence"] in text
    assert len(edge["evidence"]) <= 600
