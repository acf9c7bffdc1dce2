"""Questions about notes that declare nothing."""

import pytest
from support import note, paths

from backstory import UsageError

REPLACES = "This RFC supersedes RFC 2."
CITES = "RFC 1 introduced the tide gauge."
NEED = "Polling the tide gauge is too slow, because readings arrive only once an hour."
FILES = {
    "rfc-0.md": note("# Tide gauges\n\nA tide gauge gives harbour readings of the water level.", date="2019-01-01"),
    "rfc-1.md": note("# Buy a gauge\n\nWe buy one gauge.", date="2020-01-01"),
    "rfc-2.md": note(f"# Poll\n\n## Motivation\n\n{CITES}", date="2021-01-01"),
    "rfc-3.md": note(
        f"# Push tide readings\n\n## Summary\n\n{REPLACES} The gauge sends water level readings.\n\n"
        f"## Motivation\n\n{NEED}\n\n## Alternatives\n\nWe could wait, because waiting is cheap.",
        date="2022-01-01",
    ),
    "rfc-4.md": note("# Tide alarms\n\nAlarms from the tide gauge's water level readings.", date="2023-01-01"),
    "soup.md": note("# Soup\n\nLeeks, potatoes and butter.", date="2018-01-01"),
}


def test_causes_come_with_their_basis_and_evidence(notes):
    notes.index(FILES, embed=True)
    graph = notes.graph
    walk = graph.why("RFC 3")
    assert [(edge.to, edge.type, edge.basis, edge.evidence, edge.evidence_in) for edge in walk.edges] == [
        ("rfc-1.md", "LIKELY_FOLLOWS", "likely", CITES, "rfc-2.md"),
        ("rfc-2.md", "FOLLOWS", "stated", REPLACES, "rfc-3.md"),
    ]
    assert 0 < walk.edges[0].confidence < walk.edges[1].confidence < 1
    assert (walk.reasons, paths(walk.related)) == ([NEED], ["rfc-0.md"])
    assert walk.related[0].snippet in FILES["rfc-0.md"]
    assert paths(graph.after("RFC 3").related) == ["rfc-4.md"]
    assert graph.after("RFC 3", as_of="2022-06").related == graph.after("soup").related == []

    assert [len(graph.why("RFC 3", basis=basis).notes) for basis in ("declared", "stated", "likely")] == [0, 1, 2]
    assert [len(graph.path("rfc-1", "rfc-3", basis=basis).notes) for basis in ("stated", "likely")] == [0, 3]
    with pytest.raises(UsageError, match="likely"):
        graph.why("RFC 3", basis="certain")

    briefing = graph.context("push tide readings", budget=1200)
    assert f"likely cause of rfc-2.md, which says “{CITES}”" in briefing.text
    assert {edge.basis for edge in briefing.edges} == {"stated", "likely"}
    assert graph.cypher(named="evidence", params={"note": "rfc-2.md"}).rows[0][1::2] == ["likely", CITES]


def test_a_briefing_takes_related_notes_that_pass_its_filters(notes):
    notes.index({name: FILES[name] for name in ("rfc-0.md", "rfc-3.md", "soup.md")})
    assert {note.path: note.role for note in notes.graph.context("push").notes} == {
        "rfc-0.md": "related",
        "rfc-3.md": "hit",
    }
    assert paths(notes.graph.context("push", since="2020").notes) == ["rfc-3.md"]


def test_stale_takes_likely_causes_only_when_asked(notes):
    notes.index(FILES, "2024-01-01")
    notes.index({"rfc-1.md": note("# Buy a gauge\n\nWe rent it after all.", date="2020-01-01")}, "2024-02-01")
    assert notes.graph.stale().notes == []
    [stale] = notes.graph.stale(basis="likely").notes
    assert (stale.path, stale.because[0].basis, stale.because[0].evidence) == ("rfc-2.md", "likely", CITES)


@pytest.mark.slow
def test_erasing_takes_the_quotes_too(notes):
    def quotes():
        return {quote for (quote,) in notes.cypher("MATCH ()-[r WHERE r.evidence IS NOT NULL]->() RETURN r.evidence")}

    notes.index(FILES, "2024-01-01")
    notes.index({"rfc-3.md": FILES["rfc-3.md"].replace(REPLACES, "It amends RFC 2.")}, "2024-02-01")
    assert notes.graph.why("rfc-3", as_of="2024-01", depth=1).edges[0].evidence == REPLACES
    notes.vault.prune(before="2024-03")
    assert quotes() == {CITES, "It amends RFC 2."}
    notes.put({"rfc-2.md": None})
    notes.vault.forget("rfc-2.md")
    assert quotes() == set()


def test_the_shell_and_pictures_tell_the_bases_apart(notes, cli):
    notes.index(FILES | {"rfc-5.md": note("# Five", follows="rfc-3")})

    def shown(*options):
        return cli("why", "rfc-5", *options, "--vault", notes.folder).out

    assert shown().splitlines()[:7] == [
        "Five  rfc-5.md",
        "└─ Push tide readings  rfc-3.md  2022-01-01  (declared)",
        "   └─ Poll  rfc-2.md  2021-01-01  [superseded by rfc-3.md]",
        f"      │ stated: “{REPLACES}”",
        "      └┄ Buy a gauge  rfc-1.md  2020-01-01",
        f"           likely: “{CITES}”",
    ]
    assert 'style=dashed, label="likely: “RFC 1' in shown("--format", "dot")
    assert '-.->|"likely' in shown("--format", "mermaid")
    assert f'"basis":"likely","evidence":"{CITES}"' in shown("--format", "html")
    assert '"basis":"likely"' not in shown("--format", "html", "--basis", "stated")
