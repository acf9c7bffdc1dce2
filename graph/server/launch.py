"""Start a server and its keeper, and explain a start that fails. Callers hold the start lock."""

import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..db.address import Address
from ..domain.errors import ServerError, UsageError
from ..domain.messages import Command
from ..domain.progress import Progress
from ..system.caller import caller
from ..system.folders import cache_folder
from .classpath import classpath
from .configure import configure
from .files import DamagedStoreError, Ports, ServerFiles
from .jars import discard_damaged, fetch_jars
from .jvm import run_neo4j, startup_cache, wait_for_neo4j

TASK = "Starting Neo4j"
ATTEMPTS = 3
IDLE_SECONDS = 4 * 60 * 60
ROOM_TO_START = 50_000_000
CRASHES = [-it for it in signal.Signals if it.name in ("SIGABRT", "SIGBUS", "SIGILL", "SIGSEGV")]
MACHINE_FAULTS = re.compile(
    "No space left|Disk quota exceeded|File too large|Read-only file system|Permission denied|AccessDeniedException"
    "|Too many open files|OutOfMemoryError|FileLockException"
)

CacheJob = Callable[[], Sequence[str]]
"""Gives the command that builds the JVM's start-up cache."""


class Starting(NamedTuple):
    """A JVM that has not answered yet, and the start-up cache that it was given."""

    ports: Ports
    process: subprocess.Popen[bytes]
    cache: Path | None


def spawn(files: ServerFiles, progress: Progress, cache_job: CacheJob | None) -> Starting:
    """Start the JVM and its keeper, without waiting for them."""
    idle_seconds = _idle_seconds()
    if shutil.disk_usage(files.folder).free < ROOM_TO_START:
        raise ServerError(f"Neo4j cannot start: the disk that holds {files.folder} is full. Free some space.")
    jars = classpath(progress)
    if files.incomplete.exists():  # Neo4j cannot finish making a store that it was stopped in the middle of
        shutil.rmtree(files.data, ignore_errors=True)
    elif not files.data.exists():
        files.incomplete.touch()
    ports = configure(files)
    cache = wanted if (wanted := startup_cache(jars)).exists() else None
    process = run_neo4j(files, jars, [f"-XX:AOTCache={cache}"] if cache else [])
    can_record = sys.platform != "win32"  # the JVM writes its cache as it exits, and there it can only be killed
    start_keeper(files, process.pid, idle_seconds, cache_job() if cache_job and can_record and not cache else ())
    return Starting(ports, process, cache)


def launch(
    files: ServerFiles, progress: Progress, cache_job: CacheJob | None, begun: Starting | None = None
) -> Address:
    """Start a server and wait for it, or wait for one that has already `begun`."""
    for attempt in range(ATTEMPTS):
        ports, process, cache = begun if begun and not attempt else spawn(files, progress, cache_job)
        progress(TASK, 0, None)
        if address := wait_for_neo4j(files, ports, process):
            files.incomplete.unlink(missing_ok=True)
            files.ready.touch()
            progress(TASK, 1, 1)
            return address
        files.halt(timeout=2)
        if files.store_failed():
            break
        if cache and process.wait() in CRASHES:
            cache.unlink(missing_ok=True)
        elif not (files.has_logged(b"already in use") or discard_damaged(fetch_jars(progress))):
            break
    raise _failure(files)


def ensure_keeper(files: ServerFiles, pid: int) -> None:
    """Give a running server a new keeper, if its own was killed."""
    if not files.keeper.pid():
        start_keeper(files, pid, _idle_seconds())


def start_keeper(files: ServerFiles, pid: int, idle_seconds: float, idle_job: Sequence[str] = ()) -> None:
    """Start the process that stops an idle server, and runs `idle_job` when its clients have first gone."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("keeper.py")), str(pid), str(idle_seconds), *idle_job]
    # The keeper works in another directory, where a relative BACKSTORY_CACHE would mean something else.
    files.keeper.start(command, files.logs / "keeper.log", {**os.environ, "BACKSTORY_CACHE": str(cache_folder())})


def _idle_seconds() -> float:
    try:
        return float(caller().environment.get("BACKSTORY_IDLE_SECONDS") or IDLE_SECONDS)
    except ValueError:
        raise UsageError("BACKSTORY_IDLE_SECONDS is not a number. Set it to one, or unset it.") from None


def _failure(files: ServerFiles) -> ServerError:
    """A store is called damaged only when the machine is not to blame, since the cure is to erase it."""
    logs = files.output.read_text("utf-8", errors="replace") + files.debug_log.read_text("utf-8", errors="replace")
    if fault := MACHINE_FAULTS.search(logs):
        return ServerError(f"Neo4j cannot start ({fault[0]}). Put that right and run again; {files.logs} says more.")
    if files.store_failed() or "Unauthorized" in logs:
        return DamagedStoreError(
            f"Neo4j cannot open its store; see {files.logs}. Run ", Command("index"), " to rebuild it."
        )
    return ServerError(f"Neo4j did not start. Run again, or see {files.output} for the cause.")
