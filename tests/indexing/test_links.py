"""From what a note writes to the note it means."""

import pytest
from support import note, paths


def codes(run):
    return [(problem.path, problem.severity, problem.code) for problem in run.problems]


def test_every_spelling_of_a_link_is_one_edge(notes):
    spellings = ["a/b.md", "a/b", "./b.md", "../a/b.md", "/a/b.md", r"a\b.md", "B", '"[[b]]"', "[[b]]", "bee"]
    spellings += ['"[[b#Q3|the budget]]"', '"[b](a/b.md)"', '"[[the budget|b]]"', "[b, a/b]"]
    run = notes.index(
        {"a/b.md": note(aliases="Bee")} | {f"a/n{at}x.md": note(follows=link) for at, link in enumerate(spellings)}
    )
    assert codes(run) == []
    assert notes.cypher("MATCH (n)-[:FOLLOWS]->({path: 'a/b.md'}) RETURN count(n), count(DISTINCT n)") == [
        (len(spellings),) * 2
    ]


def test_the_nearest_namesake_wins_and_is_reported(notes):
    text = "[[Tide Table 2.0]] and [x](../b/Tide%20Table%202.0.md)"
    notes.index({"c/x/n.md": "[[Tide Table 2.0]]", "a/n.md": text, "b/Tide Table 2.0.md": ""})
    assert notes.cypher("MATCH ({path: 'a/n.md'})-[r:LINKS_TO]->() RETURN count(r)") == [(1,)]
    run = notes.index({"c/Tide Table 2.0.md": "another"})
    assert notes.graph.get_note("c/x/n.md").links == ["c/Tide Table 2.0.md"]
    assert ("c/x/n.md", "warning", "ambiguous_link") in codes(run)


def test_a_link_connects_from_the_moment_its_target_exists(notes):
    run = notes.index({"b.md": note(follows="plans/a"), "other/a.md": "not that one"}, "2025-01-01")
    assert codes(run) == [("b.md", "error", "missing_cause")]
    assert codes(notes.index({"plans/a.md": ""}, "2025-02-01")) == []
    before, after = notes.graph.why("b", as_of="2025-01"), notes.graph.why("b")
    assert (paths(before.notes), before.missing) == ([], ["plans/a"])
    assert (paths(after.notes), after.missing) == (["plans/a.md"], [])


def test_a_supersession_holds_while_either_note_declares_it(notes):
    old = "# 4. DNS\n\nDate: 2017-07-14\n\n## Status\n\nSuperseded by [15](0015-dns.md)\n"
    notes.index({"0004-dns.md": old, "0015-dns.md": note(supersedes=4)})
    for files, expected in [
        ({}, ["0015-dns.md"]),
        ({"0015-dns.md": "new"}, ["0015-dns.md"]),
        ({"0004-dns.md": "# 4. DNS"}, []),
    ]:
        notes.index(files)
        assert notes.graph.get_note("4").superseded_by == expected
        assert notes.cypher("MATCH ()-[r:FOLLOWS]->() RETURN count(r)") == [(len(expected),)]


@pytest.mark.parametrize("names", [("東京", "大阪"), ("c++", "c#")])
def test_names_in_any_script_stay_apart(notes, names):
    notes.index({f"{name}.md": note(entity=f'"{name}"') for name in names} | {"a b.md": "1", "a_b.md": "2"})
    for name in names:
        assert paths(notes.graph.list_notes(entity=name).notes) == [f"{name}.md"]
    assert [notes.graph.get_note(name).text for name in ("a b", "a_b")] == ["1", "2"]


def test_a_name_that_a_note_has_lost_still_works_in_the_past(notes):
    notes.index({"0015-dns.md": note("Text\nthat\nstays", aliases="old")}, "2025-01-01")
    notes.index({"0015-dns.md": None, "dns.md": note("Text\nthat\nstays", aliases="new")}, "2025-02-01")
    notes.index({"dns.md": None})
    assert [notes.graph.get_note(name, as_of="2025-01").path for name in ("old", "15", "new")] == ["0015-dns.md"] * 3


def test_an_unread_causal_field_is_pointed_out_when_notes_bring_it(notes):
    assert notes.index({"eip-1559.md": "Fees."}).notices == []
    [advice] = notes.index({"eip-4844.md": note(requires=1559)}).notices
    assert "backstory.toml" in advice
    assert "read again" in notes.index({"backstory.toml": advice.partition("\n")[2]}).notices[0]
    assert [cause.path for cause in notes.graph.why("4844").notes] == ["eip-1559.md"]
