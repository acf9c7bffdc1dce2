"""Recalling what holds now, and saying so when nothing does."""

from concurrent.futures import ThreadPoolExecutor

import beliefs
import pytest
from support import note, paths

from backstory.graph.embedding import DEFAULT_MODEL, load_model
from backstory.graph.embedding.tokens import TokenCache

UNRELATED = [
    "what is the capital of France?",
    "recipe for banana bread",
    "how do black holes form",
    "who won the 1998 world cup",
    "best way to train a puppy",
    "Aspirin lowers the risk of a stroke in older women.",
]


@pytest.mark.slow
def test_the_current_belief_comes_first_and_other_subjects_are_weak(notes):
    for step in range(3):
        notes.index(beliefs.files(step), f"2025-0{step + 1}-02", embed=step == 2)
    assert notes.graph.eval(beliefs.CASES, k=1).metrics["hit@1"] >= 0.95
    assert [case for case in beliefs.CASES[::3] if notes.graph.search(case["query"]).weak] == []
    assert [query for query in UNRELATED if not notes.graph.search(query).weak] == []
    assert not notes.graph.search("Fraunces", mode="keyword").weak

    nothing = notes.graph.context(UNRELATED[1])
    assert (nothing.weak, nothing.notes, nothing.text[:31]) == (True, [], "No note seems to be about that.")
    assert notes.graph.context(UNRELATED[1], budget=3).text == ""
    assert paths(notes.graph.context("where do we store orders?", budget=50).notes) == ["use-postgres.md"]


def test_a_successor_ranks_above_unless_the_note_is_named_or_it_is_excluded(notes):
    def found(query, **options):
        return paths(notes.graph.search(query, mode="keyword", **options).results)

    notes.index({"001-use-sqlite.md": note("# Pick SQLite\nOrders go in a file.", tags="old")}, "2025-01-01")
    notes.index({"b.md": note("Postgres.", supersedes="001-use-sqlite")}, "2025-02-01")
    loop = {"x.md": note("Loop.", supersedes="y"), "y.md": note("Round.", supersedes="x")}
    notes.index({"c.md": note("Spanner.", supersedes="b"), **loop}, "2025-03-01")
    old = "001-use-sqlite.md"
    assert found("orders") == found("orders", level="chunk") == found("orders", all_time=True) == ["c.md", old]
    assert notes.graph.search("orders", limit=1).results[0].snippet == "Spanner."
    assert (found("orders", as_of="2025-02"), found("orders", as_of="2025-01")) == (["b.md", old], [old])
    assert found("orders", tag="old") == found('"orders go"') == [old]
    for name in (old, "ADR 1", "pick sqlite", "were orders in 001-use-sqlite?", "orders in ADR-1"):
        assert found(name)[0] == old, name
    assert found("loop") == ["x.md"]
    read = notes.graph.get_note(old)
    assert (read.successors, read.notices) == (["c.md"], [f"{old} is superseded by b.md; what holds now is c.md."])


def test_a_stale_note_is_marked_wherever_it_is_quoted(notes):
    def marks(**moment):
        [hit] = notes.graph.search("redis", mode="keyword", **moment).results
        cited = {it.path: it.stale for it in notes.graph.context("redis", **moment).notes}
        return hit.stale, notes.graph.get_note("queue", **moment).stale, cited["queue.md"], cited["forecast.md"]

    notes.index({"forecast.md": "Plan for 200.", "queue.md": note("Use Redis.", follows="forecast")}, "2025-01-01")
    notes.index({"forecast.md": "Plan for 4,000."}, "2025-02-01")
    assert (marks(as_of="2025-01"), marks()) == ((False,) * 4, (True, True, True, False))
    assert notes.graph.get_note("queue").notices == ["queue.md is stale: it rests on forecast.md (rewritten)."]
    assert "stale" in notes.graph.context("redis").text


def test_reranking_prefers_the_note_that_answers(notes):
    def found(query, **options):
        return paths(notes.graph.search(query, mode="keyword", **options).results)

    notes.index({"1.md": "Ann sold a kettle.", "2.md": "Ann sold her old automobile.", "3.md": note(by="Ann")})
    assert (found("Ann sold which car?")[0], found("Ann sold which car?", rerank=True)[0]) == ("1.md", "2.md")
    assert sorted(found("Ann", rerank=True)) == ["1.md", "2.md", "3.md"]
    assert (found("1.md", rerank=True)[0], sorted(found(".", rerank=True))) == ("1.md", ["1.md", "2.md"])


@pytest.mark.parametrize("most", [0, 10_000])
def test_the_token_cache_stays_in_its_bound_and_changes_no_vector(most):
    model, cache = load_model(DEFAULT_MODEL), TokenCache(most)
    texts = [f"Parcel {number} left the depot." for number in range(8)]
    expected = [it.vectors.tolist() for it in TokenCache().tokens(model, texts)]
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda at: [it.vectors.tolist() for it in cache.tokens(model, texts[at:])], range(8))
        assert list(found) == [expected[at:] for at in range(8)]
    assert most // 2 <= cache.size <= most
    assert (cache.tokens(model, texts[:1])[0] is cache.tokens(model, texts[:1])[0]) == bool(most)
