"""Running an analyst's Cypher: read-only, bounded in time and in rows."""

import re
from collections.abc import Mapping
from typing import Any

from neo4j import ManagedTransaction, unit_of_work
from neo4j.exceptions import BrokenRecordError, ClientError

from ..db.connection import statement
from ..domain.errors import BackstoryError, UsageError
from ..domain.messages import Command, Option
from ..results import Answer
from ..view.view import View
from .guard import require_read_only
from .library import arguments, named_query
from .parameters import bind, embeddings
from .values import plain

LONGEST_TIMEOUT = 86_400


class Table(Answer, frozen=True, kw_only=True):
    """Each row has a value for each column. `truncated` says that there were more rows."""

    columns: list[str]
    rows: list[list[Any]]
    truncated: bool


def cypher(
    view: View,
    text: str | None,
    named: str | None,
    params: Mapping[str, Any],
    phrases: Mapping[str, str],
    limit: int | None,
    timeout: float,
) -> Table:
    """Run `text`, or else the library's query of that name."""
    if not 0.001 <= timeout <= LONGEST_TIMEOUT:  # Neo4j takes zero to mean no limit
        raise UsageError(f"The timeout must be from 0.001 to {LONGEST_TIMEOUT:,} seconds.")
    given = {**params, **embeddings(view, phrases)}
    if named and not text:
        query = named_query(named)
        text, given = query.text, arguments(view, query, given)
    elif named or not text:
        raise UsageError("Give one query: its text, or ", Option("named"), ".")
    return _run(view, text, bind(view, given), limit, timeout)


def _run(view: View, text: str, parameters: dict[str, Any], limit: int | None, timeout: float) -> Table:
    plugin_functions = [row["name"] for row in view.connection.read("schema/plugin_functions")]

    @unit_of_work(timeout=timeout)
    def work(transaction: ManagedTransaction) -> tuple[list[str], list[list[Any]]]:
        explained = transaction.run(statement(f"EXPLAIN {text}"), parameters).consume()
        require_read_only(explained, plugin_functions)
        result = transaction.run(statement(text), parameters)
        records = result if limit is None else result.fetch(limit + 1)
        return list(result.keys()), [list(record) for record in records]

    with view.connection.session(fetch_size=-1 if limit is None else limit + 1) as session:
        try:
            columns, records = session.execute_read(work)
        except ClientError as error:
            raise _explain(error, timeout) from error
        except BrokenRecordError as error:
            raise UsageError("The result holds a value that Python cannot; return it through toString().") from error
        except OverflowError as error:
            raise UsageError("A parameter is too large for Neo4j's 64-bit integers; pass it as text.") from error

    rows = [[plain(value, view.vault.dimensions or 0) for value in record] for record in records[:limit]]
    truncated = len(records) > len(rows)
    if truncated:
        view.notice(f"Showing the first {len(rows):,} rows; ", Option("limit", None), " lifts the limit.")
    return Table(columns=columns, rows=rows, truncated=truncated, notices=view.notices)


def _explain(error: ClientError, timeout: float) -> BackstoryError:
    if "TimedOut" in (error.code or ""):
        return BackstoryError(
            f"The query was stopped after {timeout:g} s; narrow it, or raise ", Option("timeout"), "."
        )
    problem = (error.message or "").partition("\n")[0]
    # Neo4j's position counts the words that we put before the query.
    problem = re.sub(r"\(line (\d+), column .*", lambda match: f"(line {max(int(match[1]) - 1, 1)})", problem)
    if "'chunk_vectors' does not exist" in problem:
        return BackstoryError(
            "This query needs vectors, and the vault has none yet; ", Command("index"), " makes them."
        )
    if error.code == "Neo.ClientError.Statement.ParameterMissing":
        return UsageError(f"{problem}; give each as ", Option("params", {"NAME": "VALUE"}), ".")
    return UsageError(f"Neo4j cannot run this query: {problem}")
