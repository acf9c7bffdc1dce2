"""Whether the files behind an answer still say what the graph does."""

from collections.abc import Iterator
from itertools import islice

from ..db.connection import Connection
from ..results import Diff, History, Ref, Result
from ..system.folders import touched_at
from ..text.digests import digest
from .home import Home

MOST = 200
LARGEST = 10_000_000


def changed_files(connection: Connection, home: Home | None, result: object) -> list[str]:
    """The paths in `result` whose file is gone, or has been given another text since the folder was last scanned."""
    if not (home and home.source.is_dir() and home.last_scan.exists()):
        return []
    scanned = home.last_scan.stat().st_mtime_ns
    touched = {}
    for path in islice(_paths(result), MOST):
        file = home.source / path
        if not file.is_file() or touched_at(file.stat()) >= scanned:
            touched[path] = file
    if not touched:
        return []
    changed = []
    for row in connection.read("read/current_digests", paths=list(touched)):
        file = touched[row["path"]]
        comparable = file.is_file() and file.stat().st_size <= LARGEST
        if not comparable or digest(file.read_text(encoding="utf-8-sig", errors="replace")) != row["digest"]:
            changed.append(row["path"])
    return changed


def _paths(value: object) -> Iterator[str]:
    if isinstance(value, Ref | History | Diff):
        yield value.path
    elif isinstance(value, Result):
        for name in value.__struct_fields__:
            yield from _paths(getattr(value, name))
    elif isinstance(value, list) and value and isinstance(value[0], Result):
        for item in value:
            yield from _paths(item)
