"""The one writer: stores a batch, and how far into the journal it goes, all at once."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

from ...graph.db.connection import Connection, Row, Transaction
from ...graph.domain.errors import ConflictError
from ...graph.domain.ids import layer_id
from ..replay.batch import Batch
from ..replay.ledger import Properties

MOST_CHUNKS = 1500  # in one statement

Statement = tuple[str, list[object]]


def write(connection: Connection, batch: Batch, rev: int, *, embedder: bool) -> Row:
    """Store `batch` on top of revision `rev`. Returns the `Vault` node's changed properties.

    An oversized batch takes a transaction a statement. If it is cut short, the graph is left `torn`, and is rebuilt.
    """
    statements = _statements(batch)
    if not batch.oversized:
        return _transact(connection, statements, batch.vault, rev, embedder)
    for statement in statements:
        rev = _transact(connection, [statement], {"torn": True}, rev, embedder)["rev"]
    return _transact(connection, [], batch.vault | {"torn": False}, rev, embedder)


def _transact(connection: Connection, statements: list[Statement], vault: Row, rev: int, embedder: bool) -> Row:
    def work(transaction: Transaction) -> Row:
        if not transaction.run("write/claim", rev=rev, values=vault):
            raise ConflictError("Another writer changed the graph meanwhile; run the command again.")
        sent = [transaction.send(f"write/{name}", rows=rows, embedder=embedder) for name, rows in statements]
        counts = [result.consume().counters for result in sent]
        [counted] = transaction.run(
            "write/census",
            nodes=sum(count.nodes_created - count.nodes_deleted for count in counts),
            edges=sum(count.relationships_created - count.relationships_deleted for count in counts),
        )
        return vault | {"census": tuple(counted["census"]), "rev": rev + 1}

    return connection.transact(work)


def _statements(batch: Batch) -> list[Statement]:
    """In the order they must run: what ends goes before what may take its place.

    Times go as ISO text, since the driver is slower to send a `datetime` than a whole row.
    """
    statements: dict[str, Iterable[Any]] = {
        "notes": batch.notes.values(),
        "delete_notes": (id for id, deleted in batch.deleted.items() if deleted),
        "problems": batch.problems.items(),
        "end_layers": ((id, at.isoformat()) for id, at in batch.layers.ended),
        "layers": _by_times(batch.layers.begun, "recorded_at", "text_since"),
        "order_layers": (
            (layer["id"], layer_id(layer["note_id"], layer["number"] - 1))
            for layer in batch.layers.begun
            if layer["number"] > 1
        ),
        "rewordings": batch.rewordings,
        "late_commits": batch.late_commits,
        "end_chunks": ((note, key, at) for (note, key), at in batch.chunks.ended),
        "chunks": batch.chunks.lasting,
        "groups": batch.groups.values(),
        "end_edges": _by_note((note, f"{type} {target}", at) for (type, note, target), at in batch.edges.ended),
        "edges": ((times, _by_source(edges)) for times, edges in _by_times(batch.edges.lasting)),
        "commits": ((sha, at.isoformat()) for sha, at in batch.commits),
        "ledger": batch.pages.items(),
    }
    sliced: dict[str, Callable[[list[Any]], Iterable[object]]] = {"end_chunks": _by_note, "chunks": _by_times}
    ready: list[Statement] = []
    for name, rows in ((name, list(rows)) for name, rows in statements.items()):
        if group := sliced.get(name):
            ready += [(name, list(group(rows[at : at + MOST_CHUNKS]))) for at in range(0, len(rows), MOST_CHUNKS)]
        elif rows:
            ready.append((name, rows))
    return ready


def _by_times(rows: Iterable[Row], *more: str) -> list[tuple[Row, list[Row]]]:
    """Rows that share their times, with those given once."""
    names = ("valid_from", "valid_to", *more)
    grouped: dict[tuple[datetime, ...], list[Row]] = {}
    for row in map(dict, rows):
        grouped.setdefault(tuple(map(row.pop, names)), []).append(row)
    return [(dict(zip(names, map(datetime.isoformat, times), strict=True)), rest) for times, rest in grouped.items()]


def _by_source(edges: Iterable[Row]) -> list[tuple[str, str, Row, list[str]]]:
    """Edges that differ only in their targets, so that their source is looked up once."""
    targets: dict[tuple[str, str, Properties], list[str]] = {}
    for edge in edges:
        targets.setdefault((edge["source"], edge["type"], edge["properties"]), []).append(edge["target"])
    return [(source, type, dict(properties), ends) for (source, type, properties), ends in targets.items()]


def _by_note(endings: Iterable[tuple[str, str, datetime]]) -> Iterable[tuple[str, dict[str, str]]]:
    """So that a note's edges are read once, however many of them end."""
    grouped: dict[str, dict[str, str]] = {}
    for note, key, at in endings:
        grouped.setdefault(note, {})[key] = at.isoformat()
    return grouped.items()
