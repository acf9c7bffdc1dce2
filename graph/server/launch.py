"""Start a server and its keeper, and explain a start that fails. Callers hold the home's turn."""

import os
import re
import shutil
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from ..address import Address
from ..errors import ServerError, UsageError
from ..folders import cache_folder
from ..progress import Progress
from .classpath import classpath
from .configure import configure
from .home import DamagedStoreError, Home
from .jars import discard_damaged, fetch_jars
from .jvm import detach, run_neo4j, startup_cache, wait_for_neo4j
from .locks import is_locked

TASK = "Starting Neo4j"
ATTEMPTS = 3
IDLE_SECONDS = 30 * 60
ROOM_TO_START = 50_000_000
CRASHES = (-signal.SIGABRT, -signal.SIGBUS, -signal.SIGILL, -signal.SIGSEGV)
MACHINE_FAULTS = re.compile(
    "No space left|Disk quota exceeded|File too large|Read-only file system|Permission denied|AccessDeniedException"
    "|Too many open files|OutOfMemoryError|FileLockException"
)
REHEARSAL = (sys.executable, "-P", "-m", f"{__package__}.rehearsal")


def launch(home: Home, progress: Progress) -> Address:
    """Start the server of a home that has none."""
    idle_seconds = _idle_seconds()
    if shutil.disk_usage(home.folder).free < ROOM_TO_START:
        raise ServerError(f"Neo4j cannot start: the disk that holds {home.folder} is full. Free some space.")
    for _ in range(ATTEMPTS):
        jars = classpath(progress)
        progress(TASK, 0, None)
        ports = configure(home)
        cache = startup_cache(jars)
        cached = cache.exists()
        process = run_neo4j(home, jars, [f"-XX:AOTCache={cache}"] if cached else [])
        start_keeper(home, process.pid, idle_seconds, chore=() if cached else REHEARSAL)
        if address := wait_for_neo4j(home, ports, process):
            home.ready.touch()
            progress(TASK, 1, 1)
            return address
        home.halt(patience=2)
        if home.store_failed():
            break
        if cached and process.wait() in CRASHES:
            cache.unlink(missing_ok=True)
        elif not (home.has_said(b"already in use") or discard_damaged(fetch_jars(progress))):
            break
    raise _failure(home)


def ensure_keeper(home: Home, pid: int) -> None:
    """Give a running server a new keeper, if its own was killed."""
    if not is_locked(home.keeper_pid):
        start_keeper(home, pid, _idle_seconds())


def start_keeper(home: Home, pid: int, idle_seconds: float, chore: Sequence[str] = ()) -> None:
    """Start the process that stops an idle server, and runs `chore` when its clients have first gone."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("keeper.py")), str(pid), str(idle_seconds), *chore]
    # The keeper works in another directory, where a relative BACKSTORY_CACHE would mean something else.
    detach(command, home.keeper_pid, home.logs / "keeper.log", {**os.environ, "BACKSTORY_CACHE": str(cache_folder())})


def _idle_seconds() -> float:
    try:
        return float(os.environ.get("BACKSTORY_IDLE_SECONDS") or IDLE_SECONDS)
    except ValueError:
        raise UsageError("BACKSTORY_IDLE_SECONDS is not a number. Set it to one, or unset it.") from None


def _failure(home: Home) -> ServerError:
    """A store is called damaged only when the machine is not to blame, since the cure is to erase it."""
    logs = home.output.read_text(errors="replace") + home.debug_log.read_text(errors="replace")
    if fault := MACHINE_FAULTS.search(logs):
        return ServerError(f"Neo4j cannot start ({fault[0]}). Put that right and run again; {home.logs} says more.")
    if home.store_failed() or "Unauthorized" in logs:
        return DamagedStoreError(f"Neo4j cannot open its store; see {home.logs}. Run `backstory index` to rebuild it.")
    return ServerError(f"Neo4j did not start. Run again, or see {home.output} for the cause.")
