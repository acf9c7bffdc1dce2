"""Stop a server when it has had no clients for a while, or when its folder is deleted.

Run in that folder as `keeper.py PID IDLE_SECONDS [JOB...]`. JOB is a command to start once the first clients have
gone. This is a script that imports nothing of Backstory's, to stay small; files.py describes the files it reads.
"""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

SECONDS_TO_STOP = 30
SECONDS_BEFORE_IDLE_JOB = 5


def last_visit() -> int | None:
    """Changes with every command, however short. It is never compared with the clock, which may step."""
    with suppress(FileNotFoundError):
        return Path("ready").stat().st_mtime_ns
    return None


def has_clients(server: psutil.Process) -> bool:
    return any(link.status == psutil.CONN_ESTABLISHED for link in server.net_connections("tcp"))


def stop(server: psutil.Process) -> None:
    """Stop the server as a command would, so that one which arrives now waits and then starts another."""
    from filelock import FileLock, Timeout

    with suppress(Timeout), FileLock("turn.lock", timeout=0):  # one who holds it is still starting the server
        Path("ready").unlink(missing_ok=True)
        server.terminate()
        with suppress(psutil.TimeoutExpired):
            server.wait(SECONDS_TO_STOP)
        server.kill()


def keep(server: psutil.Process, idle_seconds: float, idle_job: list[str]) -> None:
    visit, last_used = last_visit(), time.monotonic()
    while server.is_running():
        time.sleep(min(2, idle_seconds / 4))
        if not Path("conf").exists():  # the folder has gone
            server.kill()
        elif visit != (visit := last_visit()) or has_clients(server):
            last_used = time.monotonic()
        elif time.monotonic() - last_used > idle_seconds:
            stop(server)
        elif idle_job and visit and time.monotonic() - last_used > SECONDS_BEFORE_IDLE_JOB:
            subprocess.Popen(idle_job)
            idle_job = []


if __name__ == "__main__":
    with suppress(psutil.NoSuchProcess):
        keep(psutil.Process(int(sys.argv[1])), float(sys.argv[2]), sys.argv[3:])
