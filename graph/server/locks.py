"""File locks that the kernel releases when their holder dies, so that they can never be stale."""

import fcntl
from pathlib import Path
from typing import BinaryIO


def lock(path: Path) -> BinaryIO:
    """Wait for the lock. It lasts until the file is closed, here and in every child process that was handed it."""
    file = path.open("ab")
    fcntl.flock(file, fcntl.LOCK_EX)
    return file


def is_locked(path: Path) -> bool:
    """Whether a living process holds the lock."""
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False
