"""`watch`: indexes whenever a vault's files have changed and come to rest."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import watchfiles

from ...graph.domain.errors import BackstoryError
from ...graph.text.digests import digest
from ...graph.text.names import is_note
from ..notes import Unreadable
from ..results import Indexed
from ..settings import SETTINGS_FILE
from ..sources.folder import read_file
from ..sources.selection import skipped_folder
from ..store.store import Store
from . import index

QUIET_MS = 60
GRACE_MS = 400  # an editor that saves by renaming leaves the file missing for a moment
LONGEST_WAIT = 10
FEW = 100
EMBED_AT_ONCE = 128  # a backlog of vectors is worked off between changes, so that it delays none by much


def watch(store: Store, stop: threading.Event | None, *, embed: bool) -> Iterator[Indexed]:
    """Only the first run may raise: later, a half-typed `backstory.toml` or a lost server must not end the watch."""
    last: Indexed | None = None
    backlog = False
    for touched in _ticks(store.home.source, stop):
        if not (touched or backlog):
            continue
        try:
            changed = touched and not (last and not last.notices and _already_recorded(store, touched))
            changes, notices = index.record(store) if changed else (Counter(), [])
            embedded = store.embedder.fill(store.info, most=EMBED_AT_ONCE) if embed else 0
            run = index.report(store, changes, embedded, store.info.unreadable_files, notices)
        except (BackstoryError, OSError) as error:
            if not last:
                raise
            backlog = False
            last = Indexed(notes=last.notes, pending=last.pending, notices=[str(error)])
            yield last
            continue
        backlog = embed and run.pending > 0
        if not last or run.layers or (run.notices, run.problems) != (last.notices, last.problems):
            yield run
        last = run


def _already_recorded(store: Store, touched: set[Path]) -> bool:
    """Whether these files say what the graph does, as after a `write`. Scanning then would only delay the next one."""
    root = store.home.source
    paths = [path.relative_to(root).as_posix() for path in touched]
    unreadable = {problem.path for problem in store.info.unreadable_files}
    if len(paths) > FEW or not all(is_note(path) and path.isprintable() and path not in unreadable for path in paths):
        return False
    with store.locked(), suppress(Unreadable):
        stored = {row["path"]: row["digest"] for row in store.connection.read("read/current_digests", paths=paths)}
        return stored == {path: digest(read_file(root, path)) for path in paths}
    return False


def _ticks(root: Path, stop: threading.Event | None) -> Iterator[set[Path]]:
    """Many a second: the paths touched, if it is time to index them.

    The first gives the root, once watching has begun, so that nothing falls between catching up and watching.
    """

    def matters(change: watchfiles.Change, name: str) -> bool:
        path = Path(name)
        parts = path.relative_to(root).parts
        if parts == (".git", "logs", "HEAD") or parts == (SETTINGS_FILE,):
            return True
        if any(map(skipped_folder, parts[:-1])):
            return False
        may_be_folder = not skipped_folder(path.name) and (change == watchfiles.Change.deleted or path.is_dir())
        return is_note(name) or may_be_folder

    events = watchfiles.watch(
        root,
        watch_filter=matters,
        step=QUIET_MS // 2,
        rust_timeout=QUIET_MS,
        yield_on_timeout=True,
        stop_event=stop,
        ignore_permission_denied=True,
    )
    touched = {root}
    due = overdue = 0.0
    for changes in events:
        now = time.monotonic()
        if changes:
            overdue = overdue if touched else now + LONGEST_WAIT
            touched |= (named := {Path(name) for _, name in changes})
            if any(is_note(path.name) and not path.exists() for path in named):
                due = now + GRACE_MS / 1000
        # While git is checking files out, its commits have not yet come to explain them.
        resting = not changes and now >= due and not (root / ".git/index.lock").exists()
        if resting or now >= overdue:
            yield touched
            touched = set()
        else:
            yield set()
