"""Start a server and its keeper, and explain a start that fails. Callers hold the home's turn."""

import os
import shutil
import sys
from pathlib import Path

from ..address import Address
from ..errors import ServerError, UsageError
from ..progress import Progress
from .configure import configure
from .home import DamagedStoreError, Home
from .jars import discard_damaged, fetch_jars
from .jvm import detach, run_neo4j, wait_for_neo4j
from .locks import is_locked

TASK = "Starting Neo4j"
ATTEMPTS = 3
IDLE_SECONDS = 30 * 60
ROOM_TO_START = 50_000_000


def launch(home: Home, progress: Progress) -> Address:
    """Start the server of a home that has none."""
    for _ in range(ATTEMPTS):
        jars = fetch_jars(progress)
        progress(TASK, 0, None)
        ports = configure(home)
        process = run_neo4j(home, jars, [])
        ensure_keeper(home, process.pid)
        if address := wait_for_neo4j(home, ports, process):
            home.ready.touch()
            progress(TASK, 1, 1)
            return address
        home.halt()
        if "Address already in use" not in home.output.read_text(errors="replace") and not discard_damaged(jars):
            break
    raise _failure(home)


def ensure_keeper(home: Home, pid: int) -> None:
    """Give the server a keeper, unless it has one."""
    if not is_locked(home.keeper_pid):
        # Run as a script, so that it loads none of Backstory and stays small.
        command = [sys.executable, "-P", str(Path(__file__).with_name("keeper.py")), str(pid), str(_idle_seconds())]
        detach(command, home.keeper_pid, home.logs / "keeper.log", dict(os.environ))


def _idle_seconds() -> float:
    try:
        return float(os.environ.get("BACKSTORY_IDLE_SECONDS") or IDLE_SECONDS)
    except ValueError:
        raise UsageError("BACKSTORY_IDLE_SECONDS is not a number. Set it to one, or unset it.") from None


def _failure(home: Home) -> ServerError:
    output = home.output.read_text(errors="replace")
    if shutil.disk_usage(home.folder).free < ROOM_TO_START:
        return ServerError(f"Neo4j cannot start: the disk that holds {home.folder} is full. Free some space.")
    if "DatabaseUnavailable" in output or "Unauthorized" in output:
        return DamagedStoreError(f"Neo4j cannot open its store; see {home.logs}. Run `backstory index` to rebuild it.")
    return ServerError(f"Neo4j did not start. Run again, or see {home.output} for the cause.")
