import csv
import io
import threading
from datetime import UTC, date, datetime, timedelta, timezone
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from backstory import BackstoryError, RefusedError, UsageError, to_json
from backstory.graph import models
from backstory.graph.analyst.guard import require_read_only
from backstory.graph.analyst.values import LEFT_OUT

CONFIDENCE = """MATCH (layer:Layer {title: 'Traffic forecast'}) WHERE layer.valid_from <= $moment < layer.valid_to
                RETURN layer.attr_confidence"""


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Intruder)",
        "MATCH (n:Note) SET n.title = 'x'",
        "MATCH (n) CALL (n) { DETACH DELETE n } RETURN count(*)",
        "// a comment\nMERGE (n:Note {path: 'x'}) RETURN n",
        "DROP INDEX chunk_vectors",
        "CALL db.createLabel('Intruder')",
        "CALL db.clearQueryCaches()",
        "CALL dbms.listConfig()",
        "CALL db.labels() YIELD label CALL db.info() YIELD name RETURN name",
        "RETURN COLLECT { CALL `db`.`info`() YIELD name RETURN name }",
        "SHOW SETTINGS",
        "SHOW USERS",
        "SHOW TRANSACTIONS",
        "TERMINATE TRANSACTIONS 'neo4j-transaction-0'",
    ],
)
def test_what_does_more_than_read_the_graph_is_refused(demo, query):
    with pytest.raises(RefusedError):
        demo.graph.cypher(query)


def test_load_csv_is_refused_before_it_fetches_anything(demo, tmp_path):
    (tmp_path / "rows.csv").write_text("a,b\n")
    visits = []

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            visits.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for url in (f"http://127.0.0.1:{server.server_port}/rows.csv", (tmp_path / "rows.csv").as_uri()):
            for query in (
                "LOAD CSV FROM $url AS row RETURN row",
                "RETURN EXISTS { load/**/csv FROM $url AS r RETURN r }",
            ):
                with pytest.raises(RefusedError, match="LOAD CSV"):
                    demo.graph.cypher(query, params={"url": url})
        server.shutdown()
    assert not visits


def test_a_plugin_function_is_found_in_the_plan(demo):
    """No plugin is installed, so a built-in function stands in for one."""
    with demo.graph.connection.session() as session:
        explained = session.run("EXPLAIN MATCH (c:Chunk) RETURN `vector`.Similarity.cosine(c.embedding, $v)").consume()
    require_read_only(explained, ["vector.similarity.euclidean", "cosine"])
    with pytest.raises(RefusedError, match="plugin function"):
        require_read_only(explained, ["vector.similarity.cosine"])


def test_reads_are_judged_by_their_plan_and_not_their_words(demo):
    assert demo.graph.cypher("RETURN 'CREATE; LOAD CSV' AS delete;").rows == [["CREATE; LOAD CSV"]]
    assert ["Note"] in demo.graph.cypher("CALL db.labels()").rows


def test_rows_are_capped_without_computing_the_rest(demo):
    endless = demo.graph.cypher("UNWIND range(1, 2000000000) AS n RETURN n", limit=2, timeout=5)
    assert (endless.rows, endless.truncated) == ([[1], [2]], True)
    assert "`limit=None`" in endless.notices[0]
    assert not demo.graph.cypher("UNWIND [1, 2] AS n RETURN n", limit=2).truncated
    assert len(demo.graph.cypher("UNWIND range(1, 1500) AS n RETURN n", limit=None).rows) == 1500


def test_a_slow_query_is_stopped(demo):
    with pytest.raises(BackstoryError, match=r"stopped after 0\.1 s"):
        demo.graph.cypher("UNWIND range(1, 2000000000) AS n RETURN sum(sin(n))", timeout=0.1)


@pytest.mark.parametrize(
    ("moment", "confidence"),
    [
        (None, 0.8),
        ("2025-03", 0.6),
        ("2025-03-10", 0.6),
        (2025, 0.8),
        (date(2025, 3, 9), 0.9),
        (datetime(2025, 3, 10, 15, tzinfo=timezone(timedelta(hours=2))), 0.9),
    ],
)
def test_moment_is_a_datetime_however_it_is_given(demo, moment, confidence):
    assert demo.graph.cypher(CONFIDENCE, params={"moment": moment}).rows == [[confidence]]


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"query": "MATCH\n(n RETURN n"}, r"Invalid input.*\(line 2\)$"),
        ({"query": "RETURN 1; CREATE ()"}, "one statement"),
        ({"query": "RETURN $x"}, "`params="),
        ({"query": "RETURN $x", "params": {"x": 2**64}}, "too large"),
        ({"query": "RETURN date({year: 99999})"}, "toString"),
        ({"query": CONFIDENCE, "params": {"moment": "soon"}}, "soon"),
        ({"query": "RETURN 1", "timeout": 0}, "timeout"),
        ({"query": "RETURN 1", "named": "causes"}, "one query"),
        ({}, "one query"),
        ({"named": "causes"}, "`params=.'note'"),
        ({"named": "deleted", "params": {"moment": "2025"}}, r"no \$moment"),
        ({"named": "causes-by-meaning", "params": {"phrase": "words"}}, "`embed`"),
    ],
)
def test_mistakes_get_their_cure(demo, asked, message):
    with pytest.raises(UsageError, match=message):
        demo.graph.cypher(**asked)


def test_vectors_and_internals_are_left_out_however_they_are_returned(demo):
    table = demo.graph.cypher(
        """MATCH p = (l:Layer)<-[:CURRENT]-(n:Note {title: 'Glossary'})-[:HAS_CHUNK]->(c), (m:LedgerPage)
           RETURN p, properties(l), {inner: [c {.*}]}, m, c.embedding, {words: 3} LIMIT 1"""
    )
    [[path, layer, nested, memo, vector, own]] = table.rows
    assert [node["properties"]["title"] for node in path["nodes"]] == ["Glossary"] * 3
    assert [edge["type"] for edge in path["relationships"]] == ["CURRENT", "HAS_CHUNK"]
    assert "Scan" in layer["body"]
    assert not [key for key in LEFT_OUT if f'"{key}"'.encode() in to_json([path, layer, nested])]
    assert (memo["properties"], vector, own) == ({}, "<vector of 384>", {"words": 3})


def test_every_bulky_internal_property_is_left_out():
    fields = {name: field for model in models.NODES for name, field in model.defined_properties(rels=False).items()}
    assert {name for name, field in fields.items() if (field.help_text or "").startswith("internal")} <= LEFT_OUT | {
        "key"
    }


def test_neo4j_values_become_plain_ones(demo):
    table = demo.graph.cypher("RETURN datetime('2025-01-01T02:00+02:00'), [date('2025-01-02')], duration('P1DT2H')")
    assert table.rows == [[datetime(2025, 1, 1, tzinfo=UTC), [date(2025, 1, 2)], "P1DT2H"]]


def test_the_command_reads_parameters_as_json_or_text(demo, cli):
    params = [word for pair in ("a=3", "b=007", 'c=["x"]', "d=x=y", "moment=2025") for word in ("--param", pair)]
    answer = cli("cypher", "--file", "-", *params, "--json", input="RETURN $a, $b, $c, $d, $moment.month AS m").json
    assert answer == {
        "columns": ["$a", "$b", "$c", "$d", "m"],
        "rows": [[3, "007", ["x"], "x=y", 12]],
        "truncated": False,
        "notices": [],
    }


def test_text_stays_text_in_a_spreadsheet_and_a_terminal(demo, cli):
    query = r"""RETURN '=1+1' AS `@x`, ' -2' AS b, -2 AS c, 'a,"b"\nc' AS d, null AS e,
                ['\u001b[2J'] AS f, '\u001b[2J' AS g"""
    heading, row = csv.reader(io.StringIO(cli("cypher", query, "--format", "csv").out))
    assert heading[0] == "'@x"
    assert row[:6] == ["'=1+1", "' -2", "-2", 'a,"b"\nc', "", r'["\u001b[2J"]']
    assert r"\x1b[2J" in cli("cypher", query).out


def test_the_library_is_listed_without_a_vault(cli):
    queries = {query["name"]: query for query in cli("cypher", "--list", "--json").json["queries"]}
    assert list(queries["causes"]["parameters"]) == ["note", "moment"]
