"""Build the JVM's start-up cache, which halves the time to a first answer.

The JVM records the classes that one run loads, and some of its heap. So that no note can be among them, that run is a
rehearsal on a scratch database. A keeper starts it once its own server's clients have gone.
"""

import os
import random
import secrets
import shutil
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

import neomodel

from ...cypher import FOLDER, load
from ..address import Address
from ..connection import Connection
from ..errors import ServerError
from ..models import NODES
from ..progress import silent
from .classpath import classpath
from .configure import configure
from .files import ServerFiles
from .jvm import run_neo4j, startup_cache, wait_for_neo4j
from .launch import start_keeper
from .locks import is_locked, lock

LOWEST_PRIORITY = 19
DIMENSIONS = 384
ORPHAN_SECONDS = 600


def build_startup_cache(*, wait: bool = True) -> None:
    """Make the cache unless it is there. It appears whole or not at all. `wait` is for another process making it."""
    jars = classpath(silent)
    cache = startup_cache(jars)
    files = ServerFiles(cache.with_name("rehearsal"))
    turn = cache.with_name("rehearsal.lock")
    if is_locked(turn) and not wait:
        return
    with lock(turn):
        if cache.exists():
            return
        _clear(files)
        files.folder.mkdir()
        try:
            _record(files, jars).replace(cache)
        finally:
            _clear(files)
        for outdated in set(cache.parent.glob("*.aot")) - {cache}:
            outdated.unlink()


def _record(files: ServerFiles, jars: list[Path]) -> Path:
    ports = configure(files)
    process = run_neo4j(files, jars, ["-XX:AOTCacheOutput=recorded.aot"])
    with suppress(OSError):  # Linux weighs sessions against each other first, and only then their processes
        Path(f"/proc/{process.pid}/autogroup").write_text(str(LOWEST_PRIORITY))
    start_keeper(files, process.pid, ORPHAN_SECONDS)
    if not (address := wait_for_neo4j(files, ports, process)):
        raise ServerError("The scratch server did not start.")
    _rehearse(address)
    process.terminate()
    process.wait()  # the cache is written on the way out
    return files.folder / "recorded.aot"


def _rehearse(address: Address) -> None:
    """Do a little of everything that Backstory does, and plan every query that it ships."""
    vector = [random.random() for _ in range(DIMENSIONS)]
    with closing(Connection(address)) as connection:
        neomodel.db.set_connection(driver=connection.driver)
        for model in NODES:
            neomodel.db.install_labels(model)
        for name in ("chunk_vectors", "chunk_words", "layer_words", "await"):
            connection.execute(load(f"schema/{name}").text, dimensions=DIMENSIONS)
        for _ in range(3):
            ids = [secrets.token_hex(8) for _ in range(200)]
            rows = [{"id": id, "words": f"The reasons for deciding {id}. " * 20, "vector": vector} for id in ids]
            moment = datetime.now(UTC)
            connection.write("server/rehearse_writing", rows=rows, moment=moment)
            connection.read("server/rehearse_reading", words="reason decide", vector=vector, ids=ids, moment=moment)
        for query in sorted(FOLDER.rglob("*.cypher")):
            with suppress(ServerError):  # a few cannot be planned without their parameters
                connection.execute(f"EXPLAIN\n{query.read_text(encoding='utf-8')}")


def _clear(files: ServerFiles) -> None:
    files.halt(patience=0)
    shutil.rmtree(files.folder, ignore_errors=True)


if __name__ == "__main__":
    os.nice(LOWEST_PRIORITY)
    build_startup_cache(wait=False)
