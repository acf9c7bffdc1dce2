from hypothesis import given, settings
from hypothesis import strategies as st
from support import note, paths


def test_state_is_the_last_snapshot_and_what_it_cannot_have_known(notes):
    def dated(day, **fields):
        return note(date=f"2025-{day}", **{"project": "x"} | fields)

    first = {"old.md": dated("01-01"), "edited.md": dated("01-02"), "other.md": dated("01-03", project="y")}
    first |= {"feb.md": dated("02-01", state_snapshot=True), "mar.md": dated("03-01", state_snapshot=True)}
    notes.index(first | {"same-day.md": dated("03-01"), "between.md": dated("02-10")})
    notes.index({"edited.md": dated("01-02", more=1), "backdated.md": dated("01-05")})

    state = notes.graph.state()
    assert (paths(state.snapshots), paths(state.notes)) == (
        ["mar.md"],
        ["same-day.md", "backdated.md", "other.md", "edited.md"],
    )
    state = notes.graph.state(project="x", until="2025-02")
    assert (paths(state.snapshots), paths(state.notes), state.total) == (
        ["feb.md"],
        ["between.md", "backdated.md", "edited.md"],
        3,
    )


def test_a_summary_stands_in_only_when_the_notes_do_not_fit(notes):
    files = {f"{n}.md": note(f"Harbour dredging, part {n}. " * 40, date=f"2025-01-0{n}") for n in (1, 2, 3)}
    notes.index(files | {"brief.md": note("In short: done.", date="2025-02-01", summarizes_range="2025-01")})
    assert paths(notes.graph.context("dredging").notes) == ["1.md", "2.md", "3.md"]
    [brief] = notes.graph.context("dredging", budget=100).notes
    assert (brief.path, brief.role, sorted(brief.covers)) == ("brief.md", "summary", ["1.md", "2.md", "3.md"])

    notes.index({"2.md": note("Dredging was called off.", date="2025-01-02")})
    assert "called off" in notes.graph.context("dredging", budget=100).text


def test_a_huge_paragraph_is_cut_and_cited(notes):
    notes.index({"big.md": "filler " * 15_000 + "the needle is here " + "filler " * 15_000})
    briefing = notes.graph.context("needle", budget=500)
    assert briefing.tokens <= 500
    assert (briefing.notes[0].cut, "big.md" in briefing.text, "needle" in briefing.text) == (True, True, True)


def test_a_briefing_adds_causes_and_successors_in_order_of_time(demo):
    briefing = demo.graph.context("flat price per parcel", project="billing", budget=1199)
    roles = {cited.path.rpartition("/")[2]: cited.role for cited in briefing.notes}
    assert (roles["flat-price.md"], roles["traffic-forecast.md"], roles["use-kafka.md"]) == (
        "hit",
        "cause",
        "successor",
    )
    dates = [cited.date for cited in briefing.notes]
    assert dates == sorted(dates)
    assert "4,000" not in demo.graph.context("traffic forecast", as_of="2025-02").text


@settings(max_examples=40)
@given(st.integers(1, 1500), st.sampled_from([None, "outage", "price"]), st.booleans())
def test_a_briefing_never_exceeds_its_budget(demo, budget, query, by_word):
    counter = {"count_tokens": lambda text: len(text.split())} if by_word else {}
    briefing = demo.graph.context(query, budget=budget, **counter)
    assert (len(briefing.text.split()) if by_word else len(briefing.text.encode()) / 4) <= briefing.tokens <= budget
    assert briefing.notes or budget < 60
    assert all(cited.path in briefing.text for cited in briefing.notes)
