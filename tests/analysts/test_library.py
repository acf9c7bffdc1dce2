"""Each query's answer on the demo vault, worked out from the story. Notes are named by their file names."""

from datetime import date
from pathlib import PurePosixPath

import pytest
from support import note

from backstory import BackstoryError, NotFoundError
from backstory.graph.analyst.library import library

KAFKA = "projects/tracking/use-kafka.md"
OUTAGE = "2025-04-15-outage"

# name: (parameters, the columns to compare, the first rows, how many rows there are)
ANSWERS = {
    "activity": (
        {},
        "month added changed renamed deleted",
        [
            ("2025-01", 7, 0, 0, 0),
            ("2025-02", 2, 0, 0, 0),
            ("2025-03", 2, 1, 0, 0),
            ("2025-04", 3, 1, 0, 0),
            ("2025-05", 4, 1, 1, 1),
        ],
        6,
    ),
    "between-entities": (
        {"entity": "kafka", "other_entity": "ledger"},
        "notes",
        [(["use-kafka", "use-redis", "bill-from-queue"],)],
        1,
    ),
    "causes": (
        {"note": "projects/tracking/postmortem.md", "moment": "2025-04-30"},
        "path depth",
        [("outage", 1), ("freight-carrier", 2), ("launch", 2), ("one-database", 3), ("use-redis", 3)],
        7,
    ),
    "causes-then-and-now": (
        {"note": "projects/billing/flat-price.md", "moment": "2025-02-01"},
        "path since_then layer_then layer_now",
        [("traffic-forecast", "rewritten", 1, 4)],
        1,
    ),
    "chain-graph": (
        {"chain": "pricing"},
        "note cause",
        [
            ("traffic-forecast", None),
            ("flat-price", "traffic-forecast"),
            ("bill-from-queue", "flat-price"),
            ("missing-invoices", "bill-from-queue"),
        ],
        5,
    ),
    "changed-premises": (
        {},
        "path premise",
        [("flat-price", "traffic-forecast"), ("one-database", "traffic-forecast")],
        2,
    ),
    "common-causes": (
        {"note": KAFKA, "other_note": "projects/billing/nightly-check.md"},
        "path depth other_depth",
        [(OUTAGE, 2, 2), ("use-redis", 1, 3)],
        7,
    ),
    "cross-project": (
        {},
        "project rests_on causes",
        [("billing", "tracking", [OUTAGE, "traffic-forecast", "use-redis"])],
        1,
    ),
    "deleted": ({}, "path deleted", [("poll-carriers", date(2025, 5, 6))], 1),
    "entities-together": ({}, "entity other_entity notes last", [("ingest", "redis", 4, date(2025, 4, 17))], 10),
    "entity-over-time": ({"entity": "redis"}, "month notes", [("2025-01", 1), ("2025-02", 2), ("2025-04", 3)], 3),
    "evidence": ({"note": KAFKA}, "basis evidence", [("declared", None)], 3),
    "field-over-time": (
        {"note": "projects/tracking/use-redis.md", "field": "status"},
        "day value",
        [(date(2025, 1, 14), "accepted"), (date(2025, 5, 6), "superseded")],
        2,
    ),
    "most-changed": ({}, "path edits", [("traffic-forecast", 3), ("use-redis", 1)], 2),
    "most-depended-on": ({}, "path directly in_all", [("carrier-survey", 1, 13), ("traffic-forecast", 3, 12)], 13),
    "open-ends": ({}, "chain path", [("pricing", "nightly-check"), ("queue", "state-june")], 2),
    "resting-on-superseded": ({}, "path follows", [("bill-from-queue", "use-redis"), ("launch", "use-redis")], 2),
    "reversals": ({}, "path superseded_by days_stood", [("use-redis", "use-kafka", 112)], 1),
    "root-causes": ({"note": KAFKA}, "path", [("carrier-survey",), ("freight-carrier",)], 2),
    "similar-unlinked": ({"note": KAFKA}, "path", [(OUTAGE,)], 10),
    "unconnected": ({}, "path", [("first-quarter",)], 1),
}


def short(value):
    if isinstance(value, dict):
        return short(value["properties"]["path"])
    if isinstance(value, list):
        return [short(item) for item in value]
    return PurePosixPath(value).stem if isinstance(value, str) and value.endswith(".md") else value


def picked(table, columns):
    return [tuple(short(row[table.columns.index(name)]) for name in columns.split()) for row in table.rows]


def test_every_query_has_an_answer_here():
    assert set(library()) == {*ANSWERS, "causes-by-meaning"}


@pytest.mark.parametrize("name", ANSWERS)
def test_the_answer_by_name_and_as_pasted(demo, name):
    params, columns, first, count = ANSWERS[name]
    table = demo.graph.cypher(named=name, params=params)
    assert picked(table, columns)[: len(first)] == first
    assert len(table.rows) == count

    with demo.graph.connection.session() as session:  # as Browser sends it: the bare file, and text for parameters
        pasted = session.run(library()[name].text, params).values()
    assert len(pasted) == count


def test_entering_by_meaning(demo):
    table = demo.graph.cypher(named="causes-by-meaning", embed={"phrase": "an invoice was too low"})
    assert picked(table, "path causes")[0] == ("missing-invoices", ["bill-from-queue", OUTAGE])


def test_similar_notes_leave_out_the_linked_ones(demo):
    found = {path for [path] in picked(demo.graph.cypher(named="similar-unlinked", params={"note": KAFKA}), "path")}
    assert not found & {"use-kafka", "use-redis", "queue-trial", "postmortem", "state-june", "poll-carriers"}


def test_names_are_read_as_other_commands_read_them(demo):
    table = demo.graph.cypher(named="field-over-time", params={"note": "Forecast", "field": "Confidence"})
    assert picked(table, "value") == [(0.9,), (0.6,), (0.3,), (0.8,)]
    assert demo.graph.cypher(named="entity-over-time", params={"entity": "KAFKA"}).rows
    with pytest.raises(NotFoundError, match="Nearest: open-ends"):
        demo.graph.cypher(named="open-end")


def test_causes_that_came_and_went(notes):
    causes = {f"{name}.md": name for name in ("kept", "dropped", "added", "brief")}
    notes.index(causes | {"x.md": note(follows="[kept, dropped]", status="open")}, at="2025-01-01")
    notes.index({"x.md": note(follows="[kept, brief]", status="open")}, at="2025-02-01")
    notes.index({"x.md": note(follows="[kept, added]"), "dropped.md": None}, at="2025-03-01")

    def ask(name, columns, **params):
        return picked(notes.graph.cypher(named=name, params={"note": "x", **params}), columns)

    assert ask("causes", "path", moment="2025-01") == [("dropped",), ("kept",)]
    assert ask("causes", "path") == [("added",), ("kept",)]
    changes = ask("causes-then-and-now", "path since_then", moment="2025-01")
    assert changes == [("added", "added"), ("dropped", "dropped"), ("kept", "the same")]
    assert ask("field-over-time", "value", field="status") == [("open",), (None,)]


def test_a_query_by_meaning_says_when_there_are_no_vectors(notes):
    notes.index({"a.md": "text"})
    notes.cypher("DROP INDEX chunk_vectors IF EXISTS")  # an earlier test may have made it
    with pytest.raises(BackstoryError, match=r"`index\(\)` makes them"):
        notes.graph.cypher(named="similar-unlinked", params={"note": "a"})
