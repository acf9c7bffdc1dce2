"""Starting, finding and ending the JVM and its keeper."""

import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

SECONDS_TO_DIE = 5
# Windows' way to leave the terminal, and its Ctrl-C, behind.
_APART = getattr(subprocess, "CREATE_NO_WINDOW", 0) | getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)


class Program(NamedTuple):
    """A process that works in the folder of its `pid_file`, and has an argument that ends in `mark`.

    Nothing else passes for it, whatever has become of process ids.
    """

    pid_file: Path
    mark: str

    def start(self, command: Sequence[str | Path], log: Path, env: Mapping[str, str]) -> subprocess.Popen[bytes]:
        """It outlives this process, and shares no stream with it."""
        with log.open("ab") as output:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=self.pid_file.parent,
                env=env,
                umask=0o077,
                start_new_session=True,
                creationflags=_APART,
            )
        threading.Thread(target=process.wait, daemon=True).start()  # leaves no zombie behind a long-lived caller
        self.pid_file.write_text(str(process.pid))
        return process

    def pid(self) -> int | None:
        """Its id, while it lives."""
        with suppress(FileNotFoundError, ValueError):
            if process := self._at(int(self.pid_file.read_bytes())):
                return process.pid
        return None

    def end(self, timeout: float) -> bool:
        """By force once `timeout` has run out. Says whether it was running, even if its id was never written down."""
        found = list(filter(None, map(self._at, psutil.pids())))
        deadline = time.monotonic() + timeout
        for process in found:
            with suppress(psutil.NoSuchProcess):
                process.terminate()
                while not _has_ended(process):
                    if time.monotonic() > deadline:
                        process.kill()
                    time.sleep(0.01)
        self._outlast_killed()
        return bool(found)

    def _outlast_killed(self) -> None:
        """One that was just killed shows no arguments, so it is not found, but holds its ports a moment longer."""
        deadline = time.monotonic() + SECONDS_TO_DIE
        with suppress(psutil.Error, FileNotFoundError, ValueError):
            process = psutil.Process(int(self.pid_file.read_bytes()))
            while not _has_ended(process) and time.monotonic() < deadline:
                with suppress(psutil.ZombieProcess):
                    if process.cmdline():
                        return
                time.sleep(0.01)

    def _at(self, pid: int) -> psutil.Process | None:
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            marked = any(argument.endswith(self.mark) for argument in process.cmdline())
            if marked and self.pid_file.parent.samefile(process.cwd()):
                return process
        return None


def _has_ended(process: psutil.Process) -> bool:
    """One that waits to be reaped holds its files and ports until the last of its threads has gone."""
    return not process.is_running() or (process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1)
