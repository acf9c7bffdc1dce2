"""Where Backstory keeps its own files, and how it writes them."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


def data_folder() -> Path:
    """Holds each vault's graph and journal."""
    return _folder("BACKSTORY_HOME", "user_data_path")


def cache_folder() -> Path:
    """Holds what can be downloaded or built again."""
    return _folder("BACKSTORY_CACHE", "user_cache_path")


def _folder(variable: str, default: str) -> Path:
    if chosen := os.environ.get(variable):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return Path(getattr(platformdirs, default)("backstory", appauthor=False))


@contextmanager
def replacing(path: Path, mode: int = 0o600) -> Iterator[BinaryIO]:
    """Write a file that takes the place of `path` whole, or not at all."""
    draft = path.with_name(f".backstory-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _replace(draft: Path, path: Path) -> None:
    """Windows replaces no file that is open, and readers and virus scanners come and go."""
    for _ in range(20 if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(0.05)
    draft.replace(path)


def touched_at(status: os.stat_result) -> int:
    """When a file last changed, in nanoseconds. Only Windows keeps no such time that a program cannot set."""
    return max(status.st_mtime_ns, status.st_ctime_ns) if sys.platform == "win32" else status.st_ctime_ns
