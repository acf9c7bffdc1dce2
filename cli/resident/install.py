"""Noticing a new install."""

import os
import sysconfig
from pathlib import Path

PACKAGE = str(Path(__file__).parents[2])
LIBRARIES = sysconfig.get_path("purelib")


def fingerprint() -> int:
    """Changes with any of Backstory's files, and when a library is installed or removed."""
    times, folders = [], [PACKAGE]
    try:
        times.append(Path(LIBRARIES).stat().st_mtime_ns)
        while folders:
            for entry in os.scandir(folders.pop()):
                if not entry.is_dir():
                    times.append(entry.stat().st_mtime_ns)
                elif entry.name != "__pycache__":
                    folders.append(entry.path)
    except FileNotFoundError:
        return 0
    return hash(tuple(times))
