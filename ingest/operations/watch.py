"""`watch`: indexes whenever a vault's files have changed and come to rest."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...graph.domain.errors import BackstoryError
from ...graph.text.digests import digest
from ...graph.text.names import is_note
from ..notes import Unreadable
from ..results import Indexed
from ..sources.events import changes_at_rest
from ..sources.folder import read_file
from ..store.store import Store
from . import index

FEW = 100
EMBED_AT_ONCE = 128  # a backlog of vectors is worked off between changes, so that it delays none by much


def watch(store: Store, stop: threading.Event | None, *, embed: bool) -> Iterator[Indexed]:
    """Only the first run may raise: later, a half-typed `backstory.toml` or a lost server must not end the watch."""
    last: Indexed | None = None
    backlog = False
    for touched in changes_at_rest(store.home.source, stop):
        if not (touched or backlog):
            continue
        try:
            if last:  # a vault that has been removed must not come back
                store.home.require_indexed()
            changed = touched and not (last and not last.failed and _already_recorded(store, touched))
            kept = last.notices if last and not last.failed else []
            recorded = index.record(store) if changed else index.Recorded(Counter(), kept)
            embedded = store.embedder.fill(store.info, most=EMBED_AT_ONCE) if embed else 0
            run = index.report(store, recorded, embedded, store.info.unreadable_files)
        except (BackstoryError, OSError) as error:
            if not last:
                raise
            backlog = False
            last = Indexed(notes=last.notes, pending=last.pending, notices=[str(error)], failed=True)
            yield last
            continue
        backlog = embed and run.pending > 0
        if not last or run.layers or (run.notices, run.problems) != (last.notices, last.problems):
            yield run
        last = run


def _already_recorded(store: Store, touched: set[Path]) -> bool:
    """Whether these files say what the graph does, as after a `write`. Scanning then would only delay the next one."""
    root = store.home.source
    if not all(path.is_relative_to(root) for path in touched):
        return False
    paths = [path.relative_to(root).as_posix() for path in touched]
    unreadable = {problem.path for problem in store.info.unreadable_files}
    if len(paths) > FEW or not all(is_note(path) and path.isprintable() and path not in unreadable for path in paths):
        return False
    with store.locked(), suppress(Unreadable):
        stored = {row["path"]: row["digest"] for row in store.connection.read("read/current_digests", paths=paths)}
        return stored == {path: digest(read_file(root, path)) for path in paths}
    return False
