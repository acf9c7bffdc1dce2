"""Noticing that a vault's files have changed, and that they have come to rest."""

import os
import platform
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import watchfiles

from ...graph.system.caller import caller
from ...graph.system.folders import touched_at
from ...graph.text.names import is_note
from ..settings import SETTINGS_FILE, Settings
from .folder import list_folder
from .git.checkout import GitError, read_checkout
from .last_scan import trusted
from .selection import Selection, skipped_folder

QUIET_MS = 60
GRACE_MS = 400  # an editor that saves by renaming leaves the file missing for a moment
LONGEST_WAIT = 10
POLL_SECONDS = 0.3
GIT_AT_WORK = ("index.lock", "rebase-merge", "rebase-apply")


def changes_at_rest(root: Path, stop: threading.Event | None) -> Iterator[set[Path]]:
    """Many a second: the paths touched, if it is time to index them.

    The first gives the root, once watching has begun, so that nothing falls between catching up and watching.
    """
    git_folder = root / ".git"
    with suppress(GitError):  # indexing will say what is wrong
        git_folder = checkout.git_folder if (checkout := read_checkout(root)) else git_folder
    touched = {root}
    due = overdue = 0.0
    for changes in _events(root, git_folder / "logs" / "HEAD", stop or caller().cancelled or threading.Event()):
        now = time.monotonic()
        if changes:
            overdue = overdue if touched else now + LONGEST_WAIT
            touched |= changes
            if any(is_note(path.name) and not os.path.lexists(path) for path in changes):
                due = now + GRACE_MS / 1000
        # While git is checking files out, its commits have not yet come to explain them.
        resting = not changes and now >= due and not any((git_folder / name).exists() for name in GIT_AT_WORK)
        if resting or now >= overdue:
            yield touched
            touched = set()
        else:
            yield set()


def _events(root: Path, reflog: Path, stop: threading.Event) -> Iterator[set[Path]]:
    """From the system where that works. A name that is not UTF-8, a loop of links, or too many folders ends that."""
    forced = os.environ.get("WATCHFILES_FORCE_POLLING", "").lower()
    is_wsl = "microsoft-standard" in platform.release().lower()  # Windows' files send no events there
    if forced in ("false", "disable", "disabled") or not (forced or is_wsl):
        with suppress(OSError, RuntimeError):
            yield from _notified(root, reflog, stop)
    yield from _polled(root, reflog, stop)


def _notified(root: Path, reflog: Path, stop: threading.Event) -> Iterator[set[Path]]:
    def matters(change: watchfiles.Change, name: str) -> bool:
        path = Path(name)
        if path in (reflog, root / SETTINGS_FILE, root / ".gitignore"):
            return True
        if not path.is_relative_to(root) or any(map(skipped_folder, path.relative_to(root).parts[:-1])):
            return False
        may_be_folder = not skipped_folder(path.name) and (change == watchfiles.Change.deleted or path.is_dir())
        return is_note(name) or may_be_folder

    outside = [reflog.parent] if reflog.parent.is_dir() and not reflog.is_relative_to(root) else []
    events = watchfiles.watch(
        root,
        *outside,
        watch_filter=matters,
        step=QUIET_MS // 2,
        rust_timeout=QUIET_MS,
        yield_on_timeout=True,
        stop_event=stop,
        force_polling=False,
        ignore_permission_denied=True,
    )
    return ({Path(name) for _, name in changes} for changes in events)


def _polled(root: Path, reflog: Path, stop: threading.Event) -> Iterator[set[Path]]:
    """watchfiles' own polling compares whole seconds, and so misses a second save within one."""
    before: set[tuple[str, object]] = set()
    while not stop.is_set():
        began = time.monotonic()
        now: set[tuple[str, object]] = set()
        with suppress(OSError):
            listing = list_folder(root, Selection(Settings()))
            # A file counts as changed once more when it is old enough for its times to be trusted.
            now.update(listing.files.items(), trusted(listing.files, listing.listed_at).items())
        for file in (reflog, root / SETTINGS_FILE):
            with suppress(OSError):
                now.add((str(file), touched_at(file.stat())))
        pause = max(POLL_SECONDS, 5 * (time.monotonic() - began))
        yield {root / path for path, _ in before ^ now} if before else {root}
        before = now or {("", None)}
        stop.wait(pause)
