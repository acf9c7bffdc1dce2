"""Stop a server when it has no clients, or when its folder is deleted: `keeper.py PID IDLE_SECONDS`, run in it.

A script that imports nothing of Backstory's, in order to stay small. home.py describes the files it reads.
"""

import fcntl
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

SECONDS_TO_STOP = 30


def last_visit() -> int | None:
    """Changes with every command, however short. It is never compared with the clock, which may step."""
    with suppress(FileNotFoundError):
        return Path("ready").stat().st_mtime_ns
    return None


def has_clients(server: psutil.Process) -> bool:
    return any(link.status == psutil.CONN_ESTABLISHED for link in server.net_connections("tcp"))


def stop(server: psutil.Process) -> None:
    """Stop the server as a command would, so that one which arrives now waits and then starts another."""
    with Path("turn.lock").open("ab") as turn, suppress(BlockingIOError):  # it is still starting
        fcntl.flock(turn, fcntl.LOCK_EX | fcntl.LOCK_NB)
        Path("ready").unlink(missing_ok=True)
        server.terminate()
        with suppress(psutil.TimeoutExpired):
            server.wait(SECONDS_TO_STOP)
        server.kill()


def keep(server: psutil.Process, idle_seconds: float) -> None:
    visit, last_used = last_visit(), time.monotonic()
    while server.is_running():
        time.sleep(min(2, idle_seconds / 4))
        if os.fstat(sys.stdin.fileno()).st_nlink == 0:  # our own pid file has gone, with the folder
            server.kill()
        elif visit != (visit := last_visit()) or has_clients(server):
            last_used = time.monotonic()
        elif time.monotonic() - last_used > idle_seconds:
            stop(server)


if __name__ == "__main__":
    with suppress(psutil.NoSuchProcess):
        keep(psutil.Process(int(sys.argv[1])), float(sys.argv[2]))
