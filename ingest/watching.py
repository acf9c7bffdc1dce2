"""`watch`: indexes whenever a vault's files have changed and come to rest."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import watchfiles
from msgspec import json

from ..graph.errors import BackstoryError
from ..graph.names import is_note
from ..graph.results import Problem
from . import indexing
from .results import Indexed
from .settings import SETTINGS_FILE
from .sources.selection import skipped_folder
from .store.store import Store

QUIET_MS = 60
GRACE_MS = 400  # an editor that saves by renaming leaves the file missing for a moment
LONGEST_WAIT = 10
EMBED_AT_ONCE = 128  # a backlog of vectors is worked off between changes, so that it delays none by much


def watch(store: Store, stop: threading.Event | None, *, embed: bool) -> Iterator[Indexed]:
    """Only the first run may raise: later, a half-typed `backstory.toml` or a lost server must not end the watch."""
    last: Indexed | None = None
    backlog = False
    for stirred in _ticks(store.home.source, stop):
        if not (stirred or backlog):
            continue
        try:
            changes, notices = indexing.record(store) if stirred else (Counter(), [])
            embedded = store.embedder.fill(store.info, most=EMBED_AT_ONCE) if embed else 0
            run = indexing.report(
                store, changes, embedded, json.decode(store.info.unreadable, type=list[Problem]), notices
            )
        except (BackstoryError, OSError) as error:
            if not last:
                raise
            backlog = False
            yield Indexed(notes=last.notes, pending=last.pending, notices=[str(error)])
            continue
        backlog = embed and run.pending > 0
        if not last or run.layers or run.notices or run.problems != last.problems:
            yield run
        last = run


def _ticks(root: Path, stop: threading.Event | None) -> Iterator[bool]:
    """Many a second: true if it is time to index. The first is, so nothing falls between catching up and watching."""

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
    due: float | None = 0
    overdue = 0.0
    missing: set[Path] = set()
    for changes in events:
        now = time.monotonic()
        if changes:
            touched = {Path(name) for _, name in changes if is_note(name)}
            missing = {path for path in missing | touched if not path.exists()}
            overdue = now + LONGEST_WAIT if due is None else overdue
            due = now + (GRACE_MS / 1000 if missing else 0)
        # While git is checking files out, its commits have not yet come to explain them.
        if due is not None and (
            now >= overdue or (not changes and now >= due and not (root / ".git/index.lock").exists())
        ):
            due, missing = None, set()
            yield True
        else:
            yield False
