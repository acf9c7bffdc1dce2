"""The second phase of indexing: gives chunks their vectors. It can stop anywhere and resume."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from neo4j.vector import Vector

from ...graph.db.connection import Connection
from ...graph.db.vault_info import VaultInfo
from ...graph.domain.errors import BackstoryError
from ...graph.domain.progress import Progress
from ...graph.embedding import load_model
from ...graph.system.caller import stop_if_cancelled
from ...graph.text.digests import digest
from ..notes.chunks import passage
from .background import Background
from .schema import ensure_vector_index

PAGE = 1024
AT_ONCE = 128


class _Waiting(NamedTuple):
    id: str
    chunk_key: str
    text: str
    key: str


class Embedder:
    """Keeps every vector it makes in a file, so that no text is embedded twice, even after the graph is rebuilt."""

    def __init__(self, connection: Connection, cache: Path, progress: Progress) -> None:
        self._connection = connection
        self._cache = cache
        self._progress = progress

    def fill(self, info: VaultInfo, *, note: str | None = None, most: int | None = None, compute: bool = True) -> int:
        """Give vectors to waiting chunks: all, one note's, or the `most` urgent. Returns how many were computed."""
        if not (compute or self._cache.exists()):
            return 0
        [row] = self._connection.read("vectors/pending", note=note, most=most)
        if not row["ids"]:
            return 0
        try:
            with closing(self._open()) as cache:
                return self._fill(info, row["ids"], cache, compute)
        except sqlite3.Error as error:
            raise BackstoryError(f"Could not use {self._cache}: {error}; free some disk, or delete it.") from error

    def retain(self, model: str) -> None:
        """Drop every kept vector that no waiting chunk needs: a vector tells something of the text it was made from."""
        [row] = self._connection.read("vectors/pending", note=None, most=None)
        with closing(self._open()) as cache:
            cache.execute("CREATE TEMP TABLE needed (key TEXT PRIMARY KEY)")
            with cache:
                for start in range(0, len(row["ids"]), PAGE):
                    waiting = self._waiting(row["ids"][start : start + PAGE], model)
                    cache.executemany("INSERT OR IGNORE INTO needed VALUES (?)", ((chunk.key,) for chunk in waiting))
                cache.execute("DELETE FROM vectors WHERE key NOT IN needed")
            cache.execute("VACUUM")

    def drop_kept(self) -> None:
        """Drop every kept vector. The graph still has its own."""
        self._cache.unlink(missing_ok=True)

    def _fill(self, info: VaultInfo, ids: list[str], cache: sqlite3.Connection, compute: bool) -> int:
        embedded, task = 0, "Embedding" if compute else "Restoring vectors"
        with Background() as background:  # Neo4j stores one page while the model works on the next
            for start in range(0, len(ids), PAGE):
                self._progress(task, start, len(ids))
                chunks = self._waiting(ids[start : start + PAGE], info.model)
                vectors = dict(_kept(cache, chunks))
                if compute and (texts := {chunk.key: chunk.text for chunk in chunks if chunk.key not in vectors}):
                    fresh = dict(zip(texts, self._embed(info.model, list(texts.values())), strict=True))
                    with cache:
                        cache.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh.items())
                    vectors |= fresh
                    embedded += len(fresh)
                rows = [(c.id, c.chunk_key, _as_vector(vectors[c.key])) for c in chunks if c.key in vectors]
                if rows and not info.dimensions:
                    info.dimensions = len(rows[0][2])
                    ensure_vector_index(self._connection, info.model, info.dimensions)
                background.run(partial(self._connection.write, "vectors/store", rows=rows, model=info.model))
        self._progress(task, len(ids), len(ids))
        return embedded

    def _embed(self, model: str, texts: list[str]) -> Iterator[bytes]:
        for start in range(0, len(texts), AT_ONCE):
            stop_if_cancelled()
            for vector in load_model(model, self._progress).embed_passages(texts[start : start + AT_ONCE]):
                yield vector.tobytes()

    def _waiting(self, ids: list[str], model: str) -> list[_Waiting]:
        [row] = self._connection.read("vectors/texts", ids=ids)
        return [_Waiting(id, key, text := passage(*piece), digest(model, text)) for id, key, *piece in row["chunks"]]

    def _open(self) -> sqlite3.Connection:
        cache = sqlite3.connect(self._cache, timeout=60)
        cache.execute("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB)")
        return cache


def _as_vector(floats: bytes) -> Vector:
    """The driver sends these as they are, where a list would cost an object for each number."""
    return Vector.from_bytes(floats, "f32", byteorder=sys.byteorder)


def _kept(cache: sqlite3.Connection, chunks: list[_Waiting]) -> Iterator[tuple[str, bytes]]:
    for chunk in chunks:
        yield from cache.execute("SELECT key, vector FROM vectors WHERE key = ?", (chunk.key,))
