"""Finding and ending the JVM and its keeper. Each holds a lock on its pid file for as long as it lives."""

import os
import signal
import time
from contextlib import suppress
from pathlib import Path

from .locks import is_locked


def holder(pid_file: Path) -> int | None:
    """The id of the process that holds a pid file, while it lives."""
    with suppress(FileNotFoundError, ValueError):
        if is_locked(pid_file):
            return int(pid_file.read_bytes())
    return None


def end(pid_file: Path, timeout: float) -> bool:
    """End the process that holds a pid file, by force once `timeout` has run out. Say whether there was one."""
    was_alive = is_locked(pid_file)
    _signal(pid_file, signal.SIGTERM)
    deadline = time.monotonic() + timeout
    while is_locked(pid_file):
        if time.monotonic() > deadline:
            _signal(pid_file, signal.SIGKILL)
        time.sleep(0.01)
    return was_alive


def _signal(pid_file: Path, number: int) -> None:
    if pid := holder(pid_file):
        with suppress(ProcessLookupError):
            os.kill(pid, number)
