"""The rows of a Cypher query, for a terminal and for a spreadsheet."""

import csv
import io
from collections.abc import Iterator, Mapping
from datetime import date, time

from ...cypher import Query
from ...graph.analyst.query import Table
from ...graph.results import to_json
from .text import bold, clean, count, dim, flow, table

FORMULA_STARTS = ("=", "+", "-", "@")


def as_table(result: Table) -> Iterator[str]:
    headings = [bold(clean(column)) for column in result.columns]
    rows = [[clean(_text(value)) for value in row] for row in result.rows]
    yield from table([headings, *rows], narrow=_as_records(headings, rows))
    if not result.truncated:
        yield dim(count(len(rows), "row"))


def as_csv(result: Table) -> str:
    file = io.StringIO()
    csv.writer(file).writerows([_cell(value) for value in row] for row in [result.columns, *result.rows])
    return file.getvalue()


def catalogue(queries: Mapping[str, Query]) -> Iterator[str]:
    for name, query in queries.items():
        yield " ".join([bold(name), *(dim(f"${parameter}") for parameter in query.parameters)])
        yield f"    {query.purpose}"


def _as_records(headings: list[str], rows: list[list[str]]) -> Iterator[str]:
    """Cells that wrap would lose their columns, so each is named."""
    for row in rows:
        for heading, cell in zip(headings, row, strict=True):
            yield from flow([f"{heading}:", *cell.split()], "", "    ", " ")
        yield ""


def _cell(value: object) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    risky = isinstance(value, str) and (value.lstrip().startswith(FORMULA_STARTS) or value.startswith(("\t", "\r")))
    return f"'{value}" if risky else _text(value)


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case str():
            return value
        case date() | time():
            return value.isoformat()
    return to_json(value).decode()
