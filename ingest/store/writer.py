"""The one writer: stores a batch in one transaction."""

from collections.abc import Iterable
from datetime import datetime

from ...graph.connection import Connection, Row, Transaction
from ...graph.errors import ConflictError
from ...graph.results import layer_id
from ..replay.batch import Batch


def write(connection: Connection, batch: Batch, rev: int, *, embedder: bool) -> Row:
    """Store `batch` on top of revision `rev`. Returns the `Vault` node's changed properties."""
    statements = _statements(batch)

    def work(transaction: Transaction) -> Row:
        if not transaction.run("write/claim", rev=rev, values=batch.vault):
            raise ConflictError("Another writer changed the graph meanwhile; run the command again.")
        for name, rows in statements.items():
            if rows:
                transaction.run(f"write/{name}", rows=rows, embedder=embedder)
        [counted] = transaction.run("vault/census")
        transaction.run("write/census", **counted)
        return batch.vault | counted | {"rev": rev + 1}

    return connection.transact(work)


def _statements(batch: Batch) -> dict[str, list[object]]:
    """In the order they must run: what ends goes before what may take its place."""
    statements: dict[str, Iterable[object]] = {
        "notes": batch.notes.values(),
        "delete_notes": (id for id, deleted in batch.deleted.items() if deleted),
        "problems": batch.problems.items(),
        "end_layers": batch.layers.ended,
        "layers": batch.layers.begun,
        "order_layers": (
            (layer["id"], layer_id(layer["note_id"], layer["number"] - 1))
            for layer in batch.layers.begun
            if layer["number"] > 1
        ),
        "rewordings": batch.rewordings,
        "credits": batch.credits,
        "end_chunks": _by_note((note, key, at) for (note, key), at in batch.chunks.ended),
        "chunks": batch.chunks.lasting,
        "groups": batch.groups.values(),
        "end_edges": _by_note((note, f"{type} {target}", at) for (type, note, target), at in batch.edges.ended),
        "edges": batch.edges.lasting,
        "commits": batch.commits,
        "memos": batch.pages.items(),
    }
    return {name: list(rows) for name, rows in statements.items()}


def _by_note(endings: Iterable[tuple[str, str, datetime]]) -> Iterable[tuple[str, dict[str, datetime]]]:
    """So that a note's edges are read once, however many of them end."""
    grouped: dict[str, dict[str, datetime]] = {}
    for note, key, at in endings:
        grouped.setdefault(note, {})[key] = at
    return grouped.items()
