"""Recording the JVM's start-up cache: the classes that one run loads, how it uses them, and some of its heap."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ..domain.errors import ServerError
from ..domain.progress import silent
from . import LocalServer
from .classpath import classpath
from .configure import configure
from .files import ServerFiles
from .jvm import run_neo4j, startup_cache, wait_for_neo4j
from .launch import start_keeper

LOWEST_PRIORITY = 19
ORPHAN_SECONDS = 600


def record_startup_cache(rehearse: Callable[[LocalServer], None]) -> None:
    """Run `rehearse` on a scratch server, unless the cache is made or being made. It appears whole or not at all."""
    jars = classpath(silent)
    cache = startup_cache(jars)
    scratch, turn = cache.with_name("rehearsal"), cache.with_name("rehearsal.lock")
    with suppress(Timeout), FileLock(turn, timeout=0):
        if cache.exists():
            return
        files = ServerFiles(scratch)
        _clear(files)
        scratch.mkdir()
        try:
            _record(files, jars, rehearse).replace(cache)
        finally:
            _clear(files)
        for outdated in set(cache.parent.glob("*.aot")) - {cache}:
            outdated.unlink()


def _record(files: ServerFiles, jars: list[Path], rehearse: Callable[[LocalServer], None]) -> Path:
    ports = configure(files)
    process = run_neo4j(files, jars, ["-XX:AOTCacheOutput=recorded.aot"])
    with suppress(OSError):  # Linux weighs sessions against each other first, and only then their processes
        Path(f"/proc/{process.pid}/autogroup").write_text(str(LOWEST_PRIORITY))
    start_keeper(files, process.pid, ORPHAN_SECONDS)
    if not wait_for_neo4j(files, ports, process):
        raise ServerError("The scratch server did not start.")
    files.ready.touch()
    rehearse(LocalServer(files.folder))
    process.terminate()
    process.wait()  # the cache is written on the way out
    return files.folder / "recorded.aot"


def _clear(files: ServerFiles) -> None:
    files.halt(timeout=0)
    shutil.rmtree(files.folder, ignore_errors=True)
