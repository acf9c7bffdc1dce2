"""Processes that outlive the command that starts them. Each holds a lock on its pid file for as long as it lives."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from .locks import is_locked, lock


def detach(command: Sequence[str | Path], pid_file: Path, log: Path, env: dict[str, str]) -> subprocess.Popen[bytes]:
    """Start a process that outlives this one, shares no stream with it, and holds the lock on its pid file."""
    with lock(pid_file) as held, log.open("ab") as output:
        held.truncate(0)
        # The process writes its own id, so there is no instant at which killing us would leave it nameless.
        process = subprocess.Popen(
            ["/bin/sh", "-c", 'echo $$ >&0 && exec "$@"', "sh", *command],
            stdin=held,
            stdout=output,
            stderr=output,
            cwd=pid_file.parent,
            env=env,
            umask=0o077,
            start_new_session=True,
        )
    threading.Thread(target=process.wait, daemon=True).start()  # leaves no zombie behind a long-lived caller
    return process


def holder(pid_file: Path) -> int | None:
    """The id of the process that holds a pid file, while it lives."""
    with suppress(FileNotFoundError, ValueError):
        if is_locked(pid_file):
            return int(pid_file.read_bytes())
    return None


def end(pid_file: Path, patience: float) -> bool:
    """End the process that holds a pid file, by force once `patience` has run out. Say whether there was one."""
    was_alive = is_locked(pid_file)
    _signal(pid_file, signal.SIGTERM)
    deadline = time.monotonic() + patience
    while is_locked(pid_file):
        if time.monotonic() > deadline:
            _signal(pid_file, signal.SIGKILL)
        time.sleep(0.01)
    return was_alive


def _signal(pid_file: Path, number: int) -> None:
    if pid := holder(pid_file):
        with suppress(ProcessLookupError):
            os.kill(pid, number)
