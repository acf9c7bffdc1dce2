"""Notes as other tools and their users write them, read with no settings."""

import pytest
from histories import Replayed, entries_of
from support import note

from backstory.ingest.notes import parse
from backstory.ingest.notes.chunks import split
from backstory.ingest.settings import Settings

PROPOSAL = "- Feature Name: `try`\n- Start Date: 2014-09-16\n\n# Summary\n[summary]: #summary\n\nIt.\n\n# Motivation\n"
BLOCK = "6617e3a1-5b0c-4f6e-9d7a-0123456789ab"


def read(text, path="a.md", **settings):
    return parse(path, text, Settings(**settings))


def tags(text, **settings):
    return [group.slug for group in read(text, **settings).groups if group.kind == "tag"]


def edges(files, type="LINKS_TO"):
    return set(Replayed(entries_of(files)).edges_at(type))


@pytest.mark.parametrize(
    ("path", "text", "title"),
    [
        ("0243-exceptions.md", PROPOSAL, "0243-exceptions"),
        ("a.md", note("# Summary\n\n# Motivation", name="Exceptions"), "Exceptions"),
        ("a.md", "# Summary\n\nOf the year.", "Summary"),
        ("a.md", "## Sails\n\n- Author: Crew\n- Start Date: 2021-01-07\n\n## Summary", "Sails"),
        ("a.md", "A paragraph. " * 40 + "\n\n# Rigging\n\n# Hull", "a"),
        ("a.md", "Tides\n=====\n\nText.", "Tides"),
        ("a.md", "# Tides ![badge](b.svg)\n\nTitle: Harbour master", "Tides"),
        ("753-sidecar/index.md", "Text.", "753-sidecar"),
        ("a.md", "# Tides { #tides }", "Tides"),
        ("a.md", "%%\n# Ghost\n%%\n# Seen", "Seen"),
        ("a.md", "<<<<<<< HEAD\n40 a night\n=======\n55 a night\n>>>>>>> main\n", "a"),
        ("journal/2024/05/12.md", "Rain.", "2024-05-12"),
        ("pages/boats___dinghy.md", "- Small.", "boats/dinghy"),
    ],
)
def test_titles(path, text, title):
    assert read(text, path).title == title


@pytest.mark.parametrize(
    ("path", "text", "day"),
    [
        ("a.md", PROPOSAL, "2014-09-16"),
        ("a.md", "# It\n\n## Date\n\n2024-03-01", "2024-03-01"),
        ("a.md", "- Start Date: (2016-06-17)", "2016-06-17"),
        ("a.md", "## Sails\n\n- Author: Crew\n- Start Date: 2021-01-07\n\n## Summary", "2021-01-07"),
        ("a.md", "---\ndate created: 2023-11-14 08:14\n---\n", "2023-11-14"),
        ("journal/2024/05/12.md", "Rain.", "2024-05-12"),
        ("a.md", '{\n  "title": "Glaze",\n  "date": "2022-02-03"\n}\nText.', "2022-02-03"),
        ("a.md", "# Pull\n\n| Status | Date |\n|---|---|\n| Accepted | 2025-01-19 |\n", "2025-01-19"),
        ("a.md", "# Pull\n\n| | |\n|---|---|\n| **Status** | Accepted |\n| **Date** | 2025-01-19 |\n", "2025-01-19"),
    ],
)
def test_dates(path, text, day):
    assert read(text, path).date.day.isoformat() == day


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PROPOSAL, []),
        ("## Deref { #overload }\nSee [it]( #overload ).", []),
        ("%% [[ghost]] #hidden %% and $x #y$", []),
        (note(tags="sailing source/book"), ["sailing", "source/book"]),
        (note(tags="[knot tying, sailing]"), ["knot-tying", "sailing"]),
        ("#[[knot tying]]", ["knot-tying"]),
        ("#status/🟢", ["status/🟢"]),
    ],
)
def test_tags(text, expected):
    assert tags(text) == expected


def test_a_setting_may_name_a_nested_key():
    assert tags('+++\n[taxonomies]\ntags = ["glaze"]\n+++\n', fields={"tags": ["taxonomies.tags"]}) == ["glaze"]


def test_comments_and_formulas_hold_no_link_or_field():
    parsed = read("%%\nstatus: hidden\n[[ghost]] [follows:: [[ghost]]]\n%%\nOn $[[0,1]]$, for $5 or [[real]] $6.")
    assert ([link.targets for link in parsed.links], parsed.fields) == ([("real",)], {})


def test_encoded_data_is_in_no_passage():
    [chunk] = split(read(f"Before. ![](data:image/png;base64,{'iVBORw0KGgo' * 4000}) After.").outline)
    assert "Before." in chunk.text
    assert "After." in chunk.text
    assert len(chunk.text) < 100


def test_a_merge_conflict_is_a_problem_unless_it_is_quoted():
    conflict = "<<<<<<< HEAD\n40 a night\n=======\n55 a night\n>>>>>>> main\n"
    assert [(flaw.code, flaw.line) for flaw in read(f"Rates\n\n{conflict}").flaws] == [("merge_conflict", 3)]
    assert read(f"```\n{conflict}```\n").flaws == ()


@pytest.mark.parametrize(
    "text",
    [
        "We chose it [follows:: [[cause]]].",
        "We chose it (follows:: [[cause]]).",
        "# It\n\n## Why\n\nfollows:: [[cause]]",
        "# It\n\n## Links <!-- optional -->\n\n* Follows [that](cause.md)",
    ],
)
def test_fields_in_a_body_declare_causes(text):
    assert edges({"a.md": text, "cause.md": ""}, "FOLLOWS") == {("a.md", "cause.md")}


def test_a_table_at_the_top_may_supersede():
    table = "# Poll\n\n| Status | Date |\n|---|---|\n| Superseded by [ADR-004](004-push.md) | 2025-01-19 |\n"
    assert edges({"003-poll.md": table, "004-push.md": "# Push"}, "SUPERSEDES") == {("004-push.md", "003-poll.md")}


@pytest.mark.parametrize(
    ("link", "path", "text"),
    [
        ("[[boats/dinghy]]", "pages/boats___dinghy.md", ""),
        ("[the small one]([[boats/dinghy]])", "pages/boats___dinghy.md", ""),
        ("[[Tender]]", "pages/boats___dinghy.md", "alias:: Tender, [[Dinghies]]\n"),
        ("[[what is it?]]", "pages/what is it%3F.md", ""),
        ("[[Apr 11th, 2024]]", "journals/2024_04_11.md", ""),
        (f"(({BLOCK}))", "pages/knots.md", f"- A bowline\n  id:: {BLOCK}\n"),
        ("[[Night Watch Rota]]", "night-watch-rota.md", ""),
        ("[[Night Watch Rota]]", "rota.md", "# Night watch rota"),
        ("[[20200728172530]]", "20200728172530 Moss.md", ""),
        ("[[guides/]]", "guides/index.md", ""),
        ("[g](guides/)", "guides/README.md", ""),
        ("[[Drawing.excalidraw]]", "Drawing.excalidraw.md", ""),
        ('[r]({{< relref "/team/role" >}})', "content/team/role.md", ""),
        ("[r]({% link team/role.md %})", "team/role.md", ""),
        ("[r][def]\n\n[def]: role.mdx", "role.mdx", ""),
    ],
)
def test_links(link, path, text):
    assert edges({"a.md": link, path: text, "other.md": ""}) == {("a.md", path)}


def test_a_no_break_space_is_a_space():
    files = {"a.md": note(follows="capacity\u00a0plan"), "capacity plan.md": ""}
    assert edges(files, "FOLLOWS") == {("a.md", "capacity plan.md")}


def proposal(number, body=""):
    return f"- RFC PR: [club/rfcs#{number}](https://github.com/club/rfcs/pull/{number})\n\n## Summary\n\n{body}\n"


@pytest.mark.parametrize(
    ("said", "is_link"),
    [
        ("RFC 1859", True),
        ("RFC #1859", True),
        ("RFC\n1859", True),
        ("RFCs 12 and 1859", True),
        ("club/rfcs#1859", True),
        ("<https://github.com/club/rfcs/pull/1859#issuecomment-1>", True),
        ("[it](https://club.example/book/1859-try-trait.html#motivation)", True),
        ("[it]\n\n[it]: https://github.com/club/rfcs/blob/main/text/1859-try-trait.md", True),
        ("IETF RFC 1859", False),
        ("[RFC 1859](https://www.rfc-editor.org/rfc/rfc1859)", False),
        ("[Boats' RFC 1859](https://github.com/boats/rfcs/pull/1859)", False),
        ("PEP 1859", False),
        ("https://github.com/club/boats/pull/1859", False),
        ("`RFC 1859`", False),
        ("1859 boats", False),
    ],
)
def test_references(said, is_link):
    replayed = Replayed(entries_of({"3058-v2.md": proposal(3058, said), "1859-try-trait.md": proposal(1859)}))
    assert set(replayed.edges_at("LINKS_TO")) == ({("3058-v2.md", "1859-try-trait.md")} if is_link else set())
    assert not any(note.problems for note in replayed.ledger.live)


def test_a_reference_to_another_series_is_no_link():
    files = {"eip-20.md": "As RFC 2119 and EIP-1 say.", "eip-1.md": "", "eip-2119.md": ""}
    assert edges(files) == {("eip-20.md", "eip-1.md")}
