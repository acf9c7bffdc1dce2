"""Indexes and questions a made-up vault while the JVM records its start-up cache, so that no user's note is in that.

A server's keeper runs this module once that server's clients have first gone.
"""

import random
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from string import ascii_lowercase

import psutil

from ..cypher import FOLDER
from ..graph.db.connection import Connection
from ..graph.domain.errors import ServerError
from ..graph.domain.progress import silent
from ..graph.embedding import NO_MODEL
from ..graph.graph import GraphReader
from ..graph.homes.home import Home
from ..graph.server import LocalServer
from ..graph.server.startup_cache import LOWEST_PRIORITY, record_startup_cache
from .log.records import Change, Entry, Moment
from .operations.session import open_session
from .store.store import Store

COMMAND = (sys.executable, "-P", "-m", __spec__.name)
NOTES = 600
DIMENSIONS = 384
WORDS = ["".join(random.choices(ascii_lowercase, k=6)) for _ in range(2000)]


def rehearse(server: LocalServer) -> None:
    store = Store(Home(server.folder / "vault", server.folder / "notes"), Connection(server), silent)
    with open_session(store, model=NO_MODEL) as session:
        session.record(_moment(2024, range(NOTES)))
        session.record(_moment(2025, range(0, NOTES, 7)))
    with GraphReader(store.connection) as graph:
        for number in range(1, 10):
            note, words = f"{number * 7}.md", _words(3)
            graph.search(words, vector=_vector())
            graph.search(words, vector=_vector(), tag=WORDS[number], as_of="2024")
            graph.why(note, links=True)
            graph.get_note(note)
            graph.history(note)
            graph.list_notes(where="number>100")
        for query in sorted(FOLDER.rglob("*.cypher")):
            with suppress(ServerError):  # a few cannot be planned without their parameters
                graph.connection.execute(f"EXPLAIN\n{query.read_text(encoding='utf-8')}")


def _moment(year: int, numbers: range) -> Iterator[Entry]:
    at = datetime(year, 1, 1, tzinfo=UTC)
    for number in numbers:
        header = f"number: {number}\ndate: {year}-01-01\ntags: [{_words(1)}]\nfollows: {random.randint(0, number)}"
        text = f"---\n{header}\n---\n{_words(250)} [[{random.randrange(NOTES)}]]\n"
        vector = None if number % 3 else _vector()
        yield Change(note=f"{number:016x}", at=at, path=f"{number}.md", text=text, vector=vector, vector_model=NO_MODEL)
    yield Moment(at=at)


def _words(count: int) -> str:
    return " ".join(random.choices(WORDS, k=count))


def _vector() -> list[float]:
    return [random.gauss() for _ in range(DIMENSIONS)]


if __name__ == "__main__":
    psutil.Process().nice(LOWEST_PRIORITY)
    record_startup_cache(rehearse)
