"""Whether the files behind an answer still say what the graph does."""

from collections.abc import Iterator
from itertools import islice

from .graph import Graph
from .results import Diff, History, Ref, Result

MOST = 200


def changed_files(graph: Graph, result: object) -> list[str]:
    """The paths in `result` whose file is gone, or has been given another text since the folder was last scanned."""
    if not (graph.home and graph.home.source.is_dir() and graph.home.last_scan.exists()):
        return []
    scanned = graph.home.last_scan.stat().st_mtime_ns
    touched = {}
    for path in islice(_paths(result), MOST):
        file = graph.home.source / path
        if not file.is_file() or file.stat().st_ctime_ns >= scanned:
            touched[path] = file
    if not touched:
        return []
    changed = []
    for row in graph.connection.read("read/current_texts", paths=list(touched)):
        file = touched[row["path"]]
        comparable = file.is_file() and file.stat().st_size <= 8 * len(row["text"]) + 3
        if not comparable or file.read_text(encoding="utf-8-sig", errors="replace") != row["text"]:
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
