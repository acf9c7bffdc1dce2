"""The offline file's own answers about the past."""

from support import note

LESS = "others may be missing"


def test_a_walk_in_the_past_is_what_as_of_gives_or_says_that_it_is_less(notes, open_file):
    chain = {
        "a.md": "A",
        "b.md": note("B", follows="a"),
        "c.md": note("C", follows="b"),
        "d.md": note("D", follows="c"),
    }
    notes.index(chain | {"e.md": "E"}, at="2025-01-01")
    notes.index({"b.md": "B", "e.md": note("E", follows="a"), "f.md": note("F", follows="e")}, at="2025-02-01")
    notes.index({"g.md": note("G", follows="f")}, at="2025-03-01")
    for options in ({}, {"depth": 2}):
        reader = open_file(notes, notes.graph.after("a", **options))
        for day in ("2025-02-15", "2025-01-15"):
            reader.set_date(day)
            assert reader.paths()[1:] == [step.path for step in notes.graph.after("a", as_of=day, **options).notes]
            assert LESS not in reader.text

    reader = open_file(notes, notes.graph.after("a", limit=1))
    assert reader.paths() == ["a.md", "e.md"]
    reader.step_back()
    assert LESS in reader.text


def test_a_walk_from_before_its_note_was_written_shows_the_others(notes, open_file):
    notes.index({"a.md": "A"}, at="2025-01-01")
    notes.index({"b.md": note("# B", follows="a")}, at="2025-02-01")
    reader = open_file(notes, notes.graph.why("b"))
    reader.step_back()
    assert reader.paths() == ["a.md"] and "“B” was not among the notes" in reader.text


def test_a_timeline_puts_each_note_under_the_month_that_it_then_had(notes, open_file):
    notes.index({"a.md": note("A", date="2024-05-01"), "b.md": note("B", date="2024-03-01")}, at="2025-01-01")
    notes.index({"a.md": note("A", date="2024-01-09"), "c.md": "C"}, at="2025-02-01")
    reader = open_file(notes, notes.graph.timeline())
    assert reader.periods()[:2] == [["January 2024", ["a.md"]], ["March 2024", ["b.md"]]]
    reader.step_back()
    assert reader.periods() == [["March 2024", ["b.md"]], ["May 2024", ["a.md"]]]
    assert LESS in reader.text


def test_an_empty_answer_makes_a_page_that_says_why(demo, open_file):
    reader = open_file(demo, demo.graph.path("glossary", "launch"))
    assert reader.paths() == []
    assert "Neither note leads to the other" in reader.text
