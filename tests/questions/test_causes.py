import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import note, paths

from backstory import NotFoundError
from backstory.cypher import load
from backstory.graph.domain.edges import with_past
from backstory.graph.domain.times import FOREVER
from backstory.graph.questions.ordering import causes_first, cycles


def stems(refs):
    return [path.rpartition("/")[2].removesuffix(".md") for path in paths(refs)]


def test_why_gives_each_cause_once_and_causes_first(demo):
    walk = demo.graph.why("launch")
    assert [(name, step.depth) for name, step in zip(stems(walk.notes), walk.notes, strict=True)] == [
        ("carrier-survey", 3),
        ("traffic-forecast", 2),
        ("use-redis", 1),
        ("one-database", 1),
    ]
    assert (walk.matched_by, walk.truncated, len(walk.edges)) == ("name", False, 5)
    assert stems(demo.graph.why("launch", depth=1).notes) == ["use-redis", "one-database"]
    nearest = demo.graph.why("launch", limit=2)
    assert (stems(nearest.notes), nearest.truncated) == (["use-redis", "one-database"], True)


def test_after_stops_at_the_moment_asked(demo):
    assert stems(demo.graph.after("use-redis", as_of="2025-03").notes) == ["bill-from-queue", "launch"]


def test_words_enter_by_search_but_a_mistyped_path_does_not(demo):
    walk = demo.graph.why("parcels that were never billed")
    assert (walk.matched_by, stems([walk.note])) == ("search", ["missing-invoices"])
    with pytest.raises(NotFoundError, match=r"did you mean projects/tracking/use-redis\.md"):
        demo.graph.why("use-reddis.md")
    with pytest.raises(NotFoundError, match="did not exist yet"):
        demo.graph.why("use-kafka", as_of="2025-02")


def test_words_that_open_with_a_long_identifier_enter_by_search(demo):
    assert demo.graph.why("parcels_" * 60 + "never billed").matched_by == "search"


def test_then_shows_the_causes_as_they_read(demo):
    told = [(step.layer, step.changed_since) for step in demo.graph.why("flat-price", then=True).notes]
    assert told == [(1, False), (1, True)]


def test_a_cause_that_comes_back_does_not_move_then(notes):
    notes.index({"a.md": "Premise.", "b.md": "Other.", "e.md": note(follows="[a, b]")}, "2025-03-01")
    notes.index({"a.md": "Premise, rewritten.", "b.md": None}, "2025-04-01")
    notes.index({"b.md": "Other."}, "2025-05-01")
    assert [step.changed_since for step in notes.graph.why("e", then=True).notes] == [True, False]


def test_path_runs_either_way_cause_first(demo):
    expected = ["carrier-survey", "traffic-forecast", "use-redis", "use-kafka"]
    assert stems(demo.graph.path("use-kafka", "carrier-survey").notes) == expected
    assert stems(demo.graph.path("carrier-survey", "use-kafka").notes) == expected
    assert demo.graph.path("glossary", "bill-from-queue").notes == []
    assert [edge.type for edge in demo.graph.path("glossary", "bill-from-queue", links=True).edges] == ["LINKS_TO"]


def test_a_chain_goes_by_cause_then_date_then_path(notes):
    fields = {
        "z": {"date": "2025-03-01"},
        "a": {"date": "2025-01-01", "follows": "z"},
        "m": {"date": "2025-02-01"},
        "u": {},
    }
    notes.index({f"{name}.md": note(causal_chain_id="Big Move", **more) for name, more in fields.items()})
    assert stems(notes.graph.chain("big-move").notes) == ["m", "z", "a", "u"]


def test_a_note_with_no_causes_shows_its_plain_links(notes):
    notes.index({"a.md": "See [[b]].", "b.md": "See [[c]].", "c.md": ""})
    walk = notes.graph.why("a")
    assert (walk.notes, stems(walk.links)) == ([], ["b"])
    assert stems(notes.graph.why("a", links=True).notes) == ["c", "b"]


def test_a_ladder_of_diamonds_and_its_cycles(notes):
    ladder = {
        f"{side}{n}x.md": note(follows=f"[l{n - 1}x, r{n - 1}x]" if n else "") for n in range(31) for side in "lr"
    }
    run = notes.index(
        ladder | {"p.md": note(follows="q"), "q.md": note(follows="p"), "s.md": note(follows="s"), "t.md": ""}
    )
    assert len(notes.graph.why("l30x").notes) == 60
    assert notes.graph.path("l30x", "t").notes == []
    assert (stems(notes.graph.why("p").notes), notes.graph.why("p").cycles) == (["q"], [["p.md", "q.md"]])
    assert (notes.graph.why("s").notes, notes.graph.why("s").cycles) == ([], [["s.md"]])
    assert [(problem.path, problem.code) for problem in run.problems] == [("p.md", "cycle"), ("s.md", "cycle")]


@pytest.mark.parametrize("query", ["walk/why", "walk/after"])
def test_a_walk_is_planned_to_visit_each_note_once(demo, query):
    with demo.graph.connection.session() as session:
        parameters = {"ids": ["x"], "types": with_past("FOLLOWS"), "depth": 3, "limit": 5, "moment": FOREVER}
        plan = session.run(f"CYPHER 25 EXPLAIN {load(query).text}", parameters).consume().plan
    assert "VarLengthExpand(Pruning,BFS" in str(plan)


def test_stale_puts_the_largest_change_first(notes):
    prose = "The quick brown fox jumps over the lazy dog, twice a day, in all weathers."
    causes = dict.fromkeys(["typo.md", "redone.md", "gone.md", "old.md", "moved.md", "reread.md"], prose)
    notes.index(
        {name: f"{text} {name}" for name, text in causes.items()} | {f"on-{c}": note(follows=c) for c in causes}
    )
    notes.index(
        {
            "typo.md": prose.replace("lazy", "hazy") + " typo.md",
            "redone.md": "The quick brown fox has retired to the country, and the dog with it.",
            "gone.md": None,
            "new.md": note(supersedes="old"),
            "moved.md": None,
            "x/moved.md": f"{prose} moved.md",
            "reread.md": "Changed.",
        }
    )
    notes.index({"on-reread.md": note("Still true.", follows="reread")})
    told = [(found.path, found.because[0].how) for found in notes.graph.stale().notes]
    assert told == [
        ("on-gone.md", "deleted"),
        ("on-old.md", "superseded"),
        ("on-redone.md", "rewritten"),
        ("on-typo.md", "rewritten"),
    ]


@given(st.lists(st.tuples(st.sampled_from("abcdef"), st.sampled_from("abcdef")), max_size=12))
def test_a_cause_comes_first_unless_it_is_also_an_effect(edges):
    reach = set(edges)
    for via in "abcdef":
        reach |= {(a, d) for a, b in reach for c, d in reach if b == via == c}
    order = causes_first(list("abcdef"), edges)
    assert sorted(order) == list("abcdef")
    assert all(order.index(cause) < order.index(effect) for effect, cause in reach if (cause, effect) not in reach)
    assert {node for cycle in cycles(edges) for node in cycle} == {a for a, b in reach if a == b}


def test_a_new_namesake_does_not_take_a_causes_place(notes):
    notes.index({"facts/budget.md": "Tight.", "decisions/vm.md": note(follows="budget")})
    run = notes.index({"decisions/budget.md": "Unrelated."})
    assert [(problem.path, problem.code) for problem in run.problems] == [("decisions/vm.md", "ambiguous_link")]
    for absent in ("decisions/vm.md", "facts/budget.md"):
        text = (notes.folder / absent).read_text()
        notes.index({absent: None})
        notes.index({absent: text})
        assert [paths(notes.graph.why("vm", then=then).notes) for then in (False, True)] == [["facts/budget.md"]] * 2
    assert notes.cypher("MATCH (:AnyNote)-->(cause:Note {path: 'decisions/budget.md'}) RETURN cause") == []


def test_only_what_a_note_says_makes_it_stale_or_clears_that(notes):
    def flagged():
        return paths(notes.graph.stale().notes), notes.graph.why("b", then=True).notes[0].changed_since

    notes.index({"a.md": "A premise\nof *two* lines.", "b.md": note("So.", follows="a")})
    notes.index({"a.md": note("A premise of _two_ lines. #core", tags="x", updated="2025-01-01")})
    assert flagged() == ([], False)
    notes.index({"a.md": note("A premise of two lines.", status="refuted")})
    for b in (note("So.", follows="a", tags="y"), None, note("So.", follows="a")):
        notes.index({"b.md": b})
        assert not b or flagged() == (["b.md"], True)
    notes.index({"b.md": note("Even so.", follows="a")})
    assert flagged()[0] == []


def test_stale_says_when_there_was_nothing_to_check(notes):
    notes.index({"a.md": "Alone."})
    assert "nothing to check" in notes.graph.stale().notices[0]


@pytest.mark.parametrize("name", ["use-mongodb", "RFC 9999", "ADR-77", "use_mongodb"])
def test_a_name_that_no_note_has_is_not_taken_for_words(demo, name):
    with pytest.raises(NotFoundError, match="There is no note"):
        demo.graph.why(name)
