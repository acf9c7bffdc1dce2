"""Passages in time: `written`, dated sections, and `trace`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import note, paths

from backstory.graph.questions.state import coverage
from backstory.graph.text.sentences import holding, is_same

DOUBT = "I doubt that remote work suits our team."
FOR = "I changed my mind: remote work suits us, and we are keeping it."
AGAINST = "Remote work turned out badly, so we are going back to the office."
LOG = note(
    "# Harbour log\n\n## 2022-03-01\n\nThe mooring fee is discussed.\n\n## Meeting of 4 May 2023\n\n"
    "### Fees\n\nThe mooring fee rises to forty pounds.\n\n## Crew\n\nAda minds the mooring.",
    date="2021-01-01",
)


def story(trace):
    return [(entry.written, entry.change, entry.text, entry.was) for entry in trace.entries]


@pytest.mark.parametrize(
    ("other", "same"),
    [
        ("We **can** ship\nthe [parcel](a.md) in 20 days.", True),
        ("We can ship teh parcle in 20 days", True),
        ("We can ship the the parcel in 20 days.", True),
        ("We can ship the parcel in 30 days.", False),
        ("We cannot ship the parcel in 20 days.", False),
        ("We can unship the parcel in 20 days.", False),
        ("We can ship the crate in 20 days.", False),
    ],
)
def test_formatting_and_typos_leave_a_sentence_the_same(other, same):
    assert is_same("We can ship the parcel in 20 days.", other) is same


@given(st.lists(st.sampled_from(["a", "b", "A, b", "b a", "--", ""]), max_size=8))
def test_a_phrase_is_found_across_pieces(pieces):
    def has(some):
        return "a b" in " ".join(" ".join(some).lower().replace(",", "").replace("--", "").split())

    runs = list(holding(pieces, "a b"))
    assert bool(runs) == has(pieces)
    assert all(has(pieces[run]) and not has(pieces[run][1:]) and not has(pieces[run][:-1]) for run in runs)


def test_a_sentence_is_traced_through_its_life(notes, cli):
    def plan(*sentences):
        return {
            "plan.md": note("# Plan\n\n## Load\n\n" + "\n\n".join(["Lunch is at noon.", *sentences]), date="2022-05-01")
        }

    old, new = "Peak traffic stays under 200 scans a second.", "Peak traffic stays under 4,000 scans a second."
    notes.commit(plan(old.replace("stays", "stasy")), "2022-06-01")
    notes.commit(plan(old.replace(" under", "\n*under*")), "2022-07-01", "Reflow")
    notes.commit(plan(old), "2022-08-01")
    raised = notes.commit(plan(new), "2023-01-01", "Raise it", author="ada")
    notes.commit(plan(), "2024-01-01")
    notes.index(embed=True)
    told = [
        ("2022-05-01", "added", old.replace("stays", "stasy"), None),
        ("2023-01-01", "reworded", new, old),
        ("2024-01-01", "removed", new, None),
    ]
    graph = notes.graph
    for mode in ("hybrid", "keyword", "semantic"):
        assert story(graph.trace("peak traffic", mode=mode)) == told
    entry = graph.trace("peak traffic").entries[1]
    assert (entry.layer, entry.heading, entry.reason, entry.author, entry.commit) == (
        4,
        "Load",
        "Raise it",
        "ada",
        raised,
    )
    assert story(graph.trace("peak traffic", as_of="2023-06")) == told[:2]
    assert story(graph.trace("peak traffic", since="2023", until="2023")) == told[1:2]
    assert graph.trace("peak traffic", folder="other").entries == graph.trace("volcanoes").entries == []
    assert [(day, change) for day, change, *_ in story(graph.trace('"stays under 200"'))] == [
        ("2022-07-01", "added"),
        ("2023-01-01", "removed"),
    ]
    assert graph.trace('"at noon peak traffic"').entries[0].layer == 1
    assert [entry.text for entry in graph.trace('"date: 2022"').entries] == ["date: 2022-05-01"]
    assert graph.trace("peak traffic", limit=2).truncated
    assert "under [-200-] {+4,000+} scans" in cli("trace", "peak", "traffic", "--vault", notes.folder).out

    assert [layer.formatting for layer in graph.history("plan").layers] == [False, False, True, False, False]
    assert (graph.diff("plan", 2, 3).formatting, graph.diff("plan", 2, 4).formatting) == (True, False)
    assert [change.formatting for change in graph.changes(from_="2022-08", to="2022-08").changed] == [True]


def test_a_hit_has_the_day_of_its_own_sentence(notes):
    first, opinion = "Boats need paint every spring.", "Wooden hulls are worth the trouble."

    def days():
        return [notes.graph.search(query).results[0].written for query in ("paint in spring", "wooden hulls")]

    notes.index({"a.md": note(first, date="2022-05-01"), "b.md": note("Ropes fray.", date="2020-01-01")}, "2022-06-01")
    notes.index({"a.md": note(f"{first} {opinion.replace('trouble', 'truoble')}", date="2022-05-01")}, "2023-06-10")
    notes.index({"a.md": note(f"## Hulls\n\n{opinion}\n\n## Paint\n\n{first}", date="2022-05-01")}, "2024-01-01")
    assert days() == ["2022-05-01", "2023-06-10"]
    assert "best match written 2023-06-10" in notes.graph.context("wooden hulls").text

    notes.index({"a.md": note(first, date="2022-05-01"), "b.md": note(opinion, date="2020-01-01")}, "2025-01-01")
    assert days() == ["2022-05-01", "2023-06-10"]
    assert [entry.path for entry in notes.graph.trace("wooden hulls").entries] == ["a.md"]


def test_a_dated_section_has_its_own_day(notes):
    notes.index({"log.md": LOG}, embed=True)
    graph = notes.graph

    def days(**dates):
        return sorted(hit.written for hit in graph.search("mooring", level="chunk", **dates).results)

    assert days() == ["2021-01-01", "2022-03-01", "2023-05-04"]
    assert (days(since="2023"), days(until="2021"), days(since="2024")) == (["2023-05-04"], ["2021-01-01"], [])
    briefing = graph.context("mooring fee", since="2023").text
    assert ("forty pounds" in briefing, "is discussed" in briefing) == (True, False)
    assert [entry.written for entry in graph.trace("mooring fee", since="2022").entries] == ["2022-03-01", "2023-05-04"]
    assert graph.list_notes(since="2023").notes == []


def test_outcomes_come_before_talk(notes):
    def meeting(month, said):
        text = f"# Meeting\n\nAttendees: Ada, Bo, Remote Work Group\n\nRemote work is a standing item.\n\n{said}"
        return note(
            f"{text}\n\n{'The kettle was discussed at length. ' * 30}", date=f"2023-{month:02}-01", entity="remote work"
        )

    talk = {month: f"Someone asked question {month} about remote work and remote tools." for month in range(1, 13)}
    notes.index(
        {f"{m}.md": meeting(m, said) for m, said in (talk | {1: DOUBT, 6: FOR, 11: AGAINST}).items()}, embed=True
    )
    graph = notes.graph
    for said in (
        " ".join(entry.text for entry in graph.trace("remote work", limit=4).entries),
        graph.context("remote work", budget=900).text,
        notes.vault.summarize("remote work").text,
        notes.vault.summarize(entity="remote work").text,
    ):
        assert FOR in said
        assert said.index(FOR) < said.index(AGAINST)
    for said in (notes.vault.summarize(entity="remote work").text, str(graph.trace("remote work").entries)):
        assert "Attendees" not in said
        assert "standing item" not in said


def test_a_summary_of_a_folder_has_a_range_but_covers_only_its_notes(notes):
    notes.index({f"{name}/a.md": note(f"The {name} needs some paint.", date="2023-02-01") for name in ("boat", "shed")})
    notes.vault.summarize(folder="boat", since="2023-01", until="2023-03", out="q1.md")
    assert notes.graph.get_note("q1").frontmatter["summarizes_range"] == "2023-01-01/2023-03-31"
    assert paths(notes.graph.list_notes(summaries=True, since="2023-03").notes) == ["q1.md"]
    view = notes.graph.view()
    layers = {ref.layer_id: ref.path for ref in notes.graph.list_notes().notes}
    assert [layers[id] for ids in coverage(view, None, list(layers)).values() for id in ids] == ["boat/a.md"]
