import subprocess
import sys

import pytest
from support import note, paths

from backstory.graph.domain.errors import ModelError, NotFoundError, UsageError
from backstory.graph.search import best_notes, ranking, scope

MODES = ["hybrid", "semantic", "keyword"]
FILLER = "The harbour master counts the boats each evening. " * 15 + "\n\n"


def found(notes, query, **options):
    return paths(notes.graph.search(query, **options).results)


def test_awkward_queries_find_the_notes_with_their_words(notes):
    texts = {
        "slash": "The cause and the fix.",
        "cpp": "Rewritten in C++.",
        "c": "Rewritten in C.",
        "ab": "An ab test, left open.",
        "not": "To be or not to be?",
        "band": "The Who played.",
        "zh": "我们决定更换数据库",
        "other-zh": "根据计划",
        "de": "Ask Müller.",
        "snake": "Raise gas_limit.",
    }
    notes.index({f"{name}.md": note(text, title="Untitled") for name, text in texts.items()})
    paste = " ".join(f"filler{number}" for number in range(2000))
    for query, name in {
        "cause/fix": "slash",
        "C++": "cpp",
        "ab-": "ab",
        '"open': "ab",
        "NOT": "not",
        '"not to be"': "not",
        "?": "not",
        "the who": "band",
        "数据库": "zh",
        "muller": "de",
        "gas limit": "snake",
        "note_id:* OR (gas~^ \\ \ud800\x00": "snake",
        f'{paste} muller "quoted elsewhere" {paste}': "de",
    }.items():
        assert found(notes, query, mode="keyword") == [f"{name}.md"], query[:40]
    assert "50,000 characters" in notes.graph.search("gas " * 20_000, mode="keyword").notices[0]


def test_meaning_finds_what_shares_no_word(demo):
    query = "cost for customers of sending a package"
    assert demo.graph.search(query, mode="semantic").results[0].path == "projects/billing/flat-price.md"


def test_a_quoted_phrase_must_appear_and_is_shown(notes):
    files = {
        "exact.md": "Gas limits and gas: a limit on gas. " * 30 + f"\n\n{FILLER * 3}We hit the Gas\nlimit at noon.",
        "stemmed.md": "Gas limits rose.",
        "apart.md": "The limit on gas.",
    }
    notes.index(files, embed=True)
    for mode in MODES:
        for level in ("note", "chunk"):
            [hit] = notes.graph.search('"gas limit"', mode=mode, level=level).results
            assert (hit.path, "Gas\nlimit" in hit.snippet) == ("exact.md", True)
    nothing = notes.graph.search('"limit gas"')
    assert not nothing.results
    assert "without the quotes" in nothing.notices[0]


def test_a_snippet_is_the_matching_text_with_its_heading(notes):
    body = f"# Port\n\n{FILLER * 3}## Dredging\n\n{FILLER}The silt reached the quay.\n\n{FILLER}"
    notes.index(
        {"port.md": note(body, description="estuary works", aliases="[wharfage]"), "Empty one.md": ""}, embed=True
    )
    for mode in ("hybrid", "keyword"):
        hit = notes.graph.search("silt", mode=mode).results[0]
        assert (hit.heading, "The silt reached the quay." in hit.snippet, hit.snippet in body) == (
            "Dredging",
            True,
            True,
        )
        assert "estuary works" in notes.graph.search("estuary", mode=mode).results[0].snippet
        assert found(notes, "wharfage", mode=mode)[0] == "port.md"
        assert found(notes, "empty", mode=mode)[0] == "Empty one.md"
    [(passages, *_), *_] = best_notes(notes.graph.view(), "silt", 2)[0].values()
    assert "silt" in passages[0]


@pytest.mark.parametrize("crowd", [250, pytest.param(2000, marks=pytest.mark.slow)])
def test_filters_apply_before_the_cut(notes, crowd):
    files = {f"big/{n}.md": note(f"Kafka outage report {n}", project="big") for n in range(crowd)}
    files |= {f"{n}.md": note(f"Lunch menu {n}: soup, bread and a Kafka novel.", project="small") for n in range(3)}
    notes.index(files, embed=True)
    for mode in MODES:
        assert sorted(found(notes, "kafka outage", mode=mode, project="small")) == ["0.md", "1.md", "2.md"]
        assert len(found(notes, "kafka lunch", mode=mode, project="big", limit=220)) == 220
        assert len(found(notes, "kafka", mode=mode, limit=None)) == crowd + 3


@pytest.mark.slow
def test_a_broad_filter_finds_what_a_list_of_its_notes_would(notes, monkeypatch):
    def files(state):
        return {
            f"{n}.md": note(f"Kafka {state} {'report ' * n}", n=n, project=f"p{n % 3}", date=f"2024-{n % 12 + 1}")
            for n in range(40)
        }

    notes.index(files("trial"), "2025-01-01")
    notes.index(files("outage") | {"3.md": None}, "2025-02-01", embed=True)
    asks = [
        {"query": query, "where": where, "limit": 3, **more}
        for query in ("kafka report", "outage in May 2024", '"kafka trial"', "35")
        for where in ("n>1", "n>30", "n<6")
        for more in ({}, {"as_of": "2025-01"}, {"all_time": True, "level": "chunk"}, {"level": "project"})
    ]
    monkeypatch.setattr(ranking, "DEPTH", 2)
    listed = [notes.graph.search(**ask).results for ask in asks]
    monkeypatch.setattr(scope, "BROAD_SCOPE", 2)
    assert [notes.graph.search(**ask).results for ask in asks] == listed
    assert sum(map(bool, listed)) > len(asks) / 2


def test_a_query_that_is_a_notes_number_puts_it_first(notes):
    citing = {f"{n}.md": note("ADR 15 says so; see ADR-15.", title="After ADR 15", tags="new") for n in (20, 21)}
    notes.index(citing | {"0015-dns.md": "# DNS"}, embed=True)
    for query in ("ADR-15", "adr 15", "0015-dns.md"):
        assert found(notes, query)[0] == found(notes, query, mode="keyword")[0] == "0015-dns.md"
        assert "0015-dns.md" not in found(notes, query, tag="new")
    assert notes.graph.why("ADR-15").matched_by == "name"
    with pytest.raises(NotFoundError):
        notes.graph.why("COVID-15")
    assert notes.graph.search("adr", limit=1, mode="keyword").notices == [
        "Showing the best 1; `limit=None` lifts the limit."
    ]
    assert notes.graph.search("adr", limit=2, mode="keyword").notices == []


def test_a_later_name_does_not_favour_a_note_in_the_past(notes):
    notes.index({"p.md": "Secret plans.", "q.md": "Secret, secret md."}, "2025-01-01")
    notes.index({"p.md": None, "secret.md": "Secret plans."}, "2025-02-01")
    assert (found(notes, "secret.md", as_of="2025-01")[0], found(notes, "secret.md")[0]) == ("q.md", "secret.md")


def test_one_long_note_does_not_crowd_out_the_rest(notes):
    long = "".join(f"## Kafka outage {n}\n\n{'kafka' + ' ' * 500}outage\n\n" for n in range(130))
    notes.index({"long.md": long} | {f"{n}.md": f"{FILLER}A Kafka novel, number {n}." for n in range(5)}, embed=True)
    for mode in MODES:
        hits = notes.graph.search("kafka outage", mode=mode, limit=5).results
        assert len(set(paths(hits))) == 5
        assert all("afka" in f"{hit.heading} {hit.snippet}" for hit in hits)
    assert found(notes, "kafka outage", level="chunk", limit=3) == ["long.md"] * 3


def test_old_versions_do_not_crowd_out_the_rest(notes):
    notes.commit({f"{n}.md": f"Soup, bread and a Kafka novel, number {n}." for n in range(5)}, "2024-01-01")
    for edit in range(60):
        notes.commit({"busy.md": f"Kafka outage, draft {edit}."}, f"2024-02-01T00:{edit:02}:00")
    notes.index(embed=True)
    for mode in MODES:
        hits = notes.graph.search("kafka outage", mode=mode, limit=5).results
        assert (len(set(paths(hits))), hits[0].snippet) == (5, "Kafka outage, draft 59.")
        assert len(set(found(notes, "kafka outage", mode=mode, limit=5, all_time=True))) == 5


def test_the_past_is_searched_as_it_stood(notes):
    notes.index({"q.md": note("We use Redis.", status="draft"), "other.md": note("Lunch.", date="2030")}, "2025-01-10")
    notes.index({"q.md": note("We use Kafka.", status="final")}, "2025-03-10")
    notes.index({"q.md": None}, "2025-05-10", embed=True)

    def seen(query, **options):
        return [(hit.layer, hit.snippet) for hit in notes.graph.search(query, **options).results if hit.path == "q.md"]

    for mode in MODES:
        assert seen("use redis kafka", mode=mode, as_of="2025-02") == [(1, "We use Redis.")]
        assert seen("use redis kafka", mode=mode, as_of="2025-04") == [(2, "We use Kafka.")]
        assert seen("use redis kafka", mode=mode) == []
        assert seen("redis", mode=mode, all_time=True) == [(1, "We use Redis.")]
        assert seen("kafka", mode=mode, all_time=True) == [(2, "We use Kafka.")]
        assert seen("use kafka", mode=mode, all_time=True, as_of="2025-02") == [(1, "We use Redis.")]
        assert seen("use kafka", mode=mode, all_time=True, where="status = draft") == [(1, "We use Redis.")]
        assert seen('"use kafka"', mode=mode, all_time=True, as_of="2025-02") == []
    assert [layer for layer, _ in seen("draft", all_time=True)] == [1]
    assert "`all_time=True`" in notes.graph.search("redis", mode="keyword").notices[0]


def test_a_named_date_lifts_the_notes_of_that_time(notes):
    files = {f"{n}.md": note("Standup: the standup went well.", date="2024-06-01") for n in range(120)}
    notes.index(files | {"march.md": note(f"{FILLER}A standup.", date="2025-03-04")})
    assert "march.md" not in found(notes, "standup", mode="keyword")
    for query in ("standup on 3 March 2025", "standup in March"):
        assert found(notes, query, mode="keyword")[0] == "march.md"


def test_notes_without_vectors_rank_fairly(notes):
    notes.index({"first.md": "The database migration."})
    early = notes.graph.search("database", mode="semantic")
    assert (early.pending, paths(early.results)) == (1, ["first.md"])
    notes.index({f"{n}.md": f"Database migration failed, take {n}." for n in range(8)} | {"x.md": "Soup."}, embed=True)
    notes.index({"new.md": "Database migration failed overnight.", "weak.md": f"{FILLER}A migration."})
    for mode in ("hybrid", "semantic"):
        answer = notes.graph.search("database migration failed overnight", mode=mode, limit=9)
        assert (answer.pending, answer.results[0].path) == (2, "new.md")
        assert "weak.md" not in paths(answer.results)
    assert notes.graph.search("database", mode="keyword").pending == 0


def test_the_callers_own_vectors(notes):
    notes.index({"plain.md": "Words about wind."}, model="none")
    assert found(notes, "wind") == ["plain.md"]
    notes.vault.write("east.md", "One.", vector=[1, 0, 0])
    notes.vault.write("north.md", "Two.", vector=[0, 1, 0])
    answer = notes.graph.search(vector=[3, 4, 0], mode="semantic")
    assert [(hit.path, round(hit.score, 1)) for hit in answer.results] == [("north.md", 0.8), ("east.md", 0.6)]
    assert answer.pending == 0
    assert found(notes, "", vector=[1, 0.1, 0]) == ["east.md", "north.md"]
    assert "plain.md" in found(notes, "wind", vector=[1, 0, 0])
    for bad in ([1, 0], [0, 0, 0], [float("nan"), 0, 1]):
        with pytest.raises(UsageError):
            notes.graph.search(vector=bad)
    with pytest.raises(ModelError, match="no model"):
        notes.graph.search("wind", mode="semantic")


def test_groups_are_ranked_by_their_notes(demo):
    [billing, tracking] = demo.graph.search("price per parcel", level="project").results
    assert (billing.slug, tracking.slug) == ("billing", "tracking")
    assert billing.notes[0].path == "projects/billing/flat-price.md"
    episodes = demo.graph.search("queue", level="episode", order="date-asc", as_of="2025-03").results
    assert [episode.slug for episode in episodes] == ["design", "launch"]
    assert "any episode" in demo.graph.search("queue", level="episode", tag="idea", as_of="2025-03").notices[0]


def test_order_rearranges_the_best_and_puts_undated_last(demo):
    best = demo.graph.search("ledger", limit=4).results
    for order in ("date", "date-asc"):
        hits = demo.graph.search("ledger", limit=4, order=order).results
        assert set(paths(hits)) == set(paths(best))
        assert [hit.date for hit in hits] == [*sorted((h.date for h in best if h.date), reverse=order == "date"), None]
    assert paths(demo.graph.search("ledger", limit=4, order="path").results) == sorted(paths(best))


@pytest.mark.parametrize("options", [{"query": " "}, {"mode": "fuzzy"}, {"level": "tag"}, {"order": "x"}, {"limit": 0}])
def test_bad_options(demo, options):
    with pytest.raises(UsageError):
        demo.graph.search(**{"query": "queue"} | options)


def test_an_unknown_project_is_explained(demo):
    answer = demo.graph.search("queue", project="biling")
    assert not answer.results
    assert "billing" in answer.notices[0]


@pytest.mark.parametrize(("mode", "unwanted"), [("keyword", "onnxruntime"), ("hybrid", "huggingface_hub")])
def test_a_search_imports_no_more_than_it_needs(demo, mode, unwanted):
    script = f"import sys, backstory; backstory.Graph.open().search('queue', mode={mode!r}); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "backstory.graph.search" in modules
    assert unwanted not in modules


def test_words_are_found_as_people_type_them(notes):
    texts = {
        "code": "Call refreshTideCharts first.",
        "release": "Shipped v3.7.21",
        "greek": "Η θάλασσα",
        "hebrew": "שָׁלוֹם",
        "arabic": "مَدْرَسَة",
        "russian": "Ёлка",
        "exact": f"{FILLER}On specialization.",
        "stem": "A special, special day.",
    }
    notes.index({f"{name}.md": text for name, text in texts.items()})
    asked = ["tide charts", '"3.7.21"', "θαλασσα", "שלום", "مدرسة", "елка", "specialization"]
    assert [found(notes, query, mode="keyword")[0] for query in asked] == [f"{name}.md" for name in texts][:-1]


def test_a_question_that_quotes_what_no_note_says_gives_the_best_notes(notes):
    notes.index({"a.md": "She read that nothing much is impossible.", "b.md": "Soup."})
    answer = notes.graph.search('When did she read "nothing is impossible"?', mode="keyword")
    assert paths(answer.results) == ["a.md"]
    assert any("quoted" in notice for notice in answer.notices)
    assert found(notes, '"nothing is impossible"', mode="keyword") == []


def test_a_briefing_keeps_headings_and_code_and_no_encoded_data(notes):
    image = f"![](data:image/png;base64,{'iVBORw0KGgo' * 4000})"
    text = f"## Boats\n\n{FILLER * 9}## Ropes\n\nA bowline holds. {image}\n\n```\n## not a heading\n```\n"
    notes.index({"a.md": text}, embed=True)
    briefing = notes.graph.context("bowline", budget=400).text
    assert "iVBOR" not in briefing
    assert "\n## not a heading\n" in briefing
    assert briefing.rfind("Ropes", 0, briefing.index("A bowline")) > briefing.rfind("Boats")
    assert notes.graph.search("bowline").results[0].heading == "Ropes"
