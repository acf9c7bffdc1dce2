"""Deciding from its plan whether a query only reads the graph.

A READ transaction is not enough: it still fetches URLs, shows the server's settings and ends other people's work.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from neo4j import ResultSummary

from ..domain.errors import RefusedError

REFUSED_OPERATORS = {
    "LoadCSV": "LOAD CSV",
    "ShowSettings": "SHOW SETTINGS",
    "ShowTransactions": "SHOW TRANSACTIONS",
    "TerminateTransactions": "TERMINATE TRANSACTIONS",
}
ALLOWED_PROCEDURES = {
    "db.index.fulltext.queryNodes",
    "db.index.vector.queryNodes",
    "db.labels",
    "db.propertyKeys",
    "db.relationshipTypes",
    "db.schema.nodeTypeProperties",
    "db.schema.relTypeProperties",
    "db.schema.visualization",
}


def require_read_only(explained: ResultSummary, plugin_functions: Sequence[str]) -> None:
    """Check the summary of an EXPLAIN. A plugin's function can run Cypher of its own, so none may be called."""
    if explained.query_type != "r" or not explained.plan:
        raise RefusedError(
            "`cypher` only reads the graph, and this query does more; to change the graph, edit the notes."
        )
    for operator, details in _operators(explained.plan):
        if operator in REFUSED_OPERATORS:
            raise _refusal(REFUSED_OPERATORS[operator])
        if operator == "ProcedureCall" and (procedure := details.partition("(")[0]) not in ALLOWED_PROCEDURES:
            raise _refusal(f"The procedure {procedure}")
        for function in plugin_functions:
            if re.search(rf"(?<![\w.]){re.escape(function)}\(", details.replace("`", ""), re.IGNORECASE):
                raise _refusal(f"The plugin function {function}")


def _operators(plan: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield plan["operatorType"].partition("@")[0], plan["args"].get("Details", "")
    for child in plan.get("children", []):
        yield from _operators(child)


def _refusal(what: str) -> RefusedError:
    return RefusedError(f"{what} can reach beyond the vault's graph, so `cypher` refuses it; use Neo4j Browser.")
