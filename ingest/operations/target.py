"""The file that a write, a rename or a delete is to change: finding it, and recording it as it is first."""

import os
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from ...graph.domain.errors import ConflictError, RefusedError
from ...graph.domain.messages import Command, Option
from ...graph.domain.times import TICK
from ...graph.system.caller import caller
from ...graph.text.digests import digest
from ...graph.text.names import is_note
from ...graph.view.lookup import Found, note_to_change
from ..notes import Unreadable
from ..replay.ledger import NoteRecord
from ..sources.changeset import Changeset
from ..sources.folder import read_file
from ..sources.identity import Tracker
from .commits import record_commits
from .files import path_inside
from .index import require_folder
from .privacy import private_paths, refuse_private
from .scan import list_notes, record_folder
from .session import Session


class OnDisk(NamedTuple):
    """A file's text and its note, both None if there is no such file, and the tracker that knows of them."""

    text: str | None
    note: NoteRecord | None
    tracker: Tracker


def is_path(name: str) -> bool:
    return is_note(name) or "/" in name.replace("\\", "/")


def require_inside(root: Path, name: str) -> None:
    """Read as a link, a path that leaves the vault would mean its namesake inside."""
    require_folder(root)
    if is_path(name):
        path_inside(root, name)


def note_meant(session: Session, name: str, at: datetime | None, *, scan: bool) -> Found | None:
    """The note that a name means, even a deleted one. With `scan`, it may be in a file that is not yet indexed."""
    record_commits(session)
    found = note_to_change(session.view(), name)
    is_missing = not os.path.lexists(session.root / found.path) if found else scan or not session.store.info.moment
    if is_missing and not session.commits_only:
        _scan(session, at)
        return note_to_change(session.view(), name)
    return found


def existing_path(session: Session, name: str) -> str | None:
    """The path that a name spells, if a file is there."""
    try:
        path = path_inside(session.root, name)
    except RefusedError:
        return None
    return path if os.path.lexists(session.root / path) else None


def deleted_already(path: str) -> ConflictError:
    return ConflictError(f"{path} has been deleted; ", Command("restore", path), " brings it back.")


def catch_up(session: Session, path: str, at: datetime | None = None) -> None:
    """Record unseen commits and, if the file has changed, the whole folder: it may be half of a rename."""
    _require_recordable(session, path)
    record_commits(session)
    exists, held = os.path.lexists(session.root / path), session.tracker().held(path)
    if session.commits_only or (session.store.info.moment and _digest(_read(session, path)) == (held and held.digest)):
        return
    _scan(session, at)
    if exists and not ((held := session.tracker().held(path)) and held.digest):
        raise RefusedError(
            f"{path} exists but is not in the vault: git ignores it, it was forgotten, or it is another spelling of a "
            "file's name. Choose another path."
        )


def record_file(session: Session, path: str, if_layer: int | None) -> OnDisk:
    """Record the file as it is on disk, so that changing it destroys nothing. It must then be at `if_layer`."""
    text, tracker = _read(session, path), session.tracker(explicit=True)
    if _digest(text) != ((held := tracker.held(path)) and held.digest):
        if session.commits_only:
            raise ConflictError(
                f"{path} is not here as it is on the server; commit your edit, or pull, and then write."
            )
        session.record(
            tracker.entries(Changeset(at=datetime.now(UTC), files={path: None if text is None else lambda: text}))
        )
        held = tracker.held(path)
    note = session.store.ledger.notes[held.id] if held and held.digest else None
    number = note.number if note else 0
    last = session.store.ledger.notes[held.id].number if held else 0  # a deletion has a layer too
    if if_layer is not None and if_layer not in (number, last):
        raise _conflict(path, number, if_layer)
    return OnDisk(text, note, tracker)


def _scan(session: Session, at: datetime | None) -> None:
    record_folder(session, list_notes(session, allow_empty=False), at=at and at - TICK)


def _require_recordable(session: Session, path: str) -> None:
    if path not in session.selection:
        raise RefusedError(f"{path} would never be indexed: it is ignored, or in a dot folder. Choose another path.")
    if session.commits_only or caller().remote:
        refuse_private(private_paths(session.root, session.checkout, session.store.header.settings, [path]))


def _conflict(path: str, actual: int, expected: int) -> ConflictError:
    if not actual:
        return ConflictError(
            f"There is no note {path}; check the path, or pass ", Option("if_layer", 0), " to create it."
        )
    said = f"is at layer {actual}, not {expected}" if expected else f"exists already, and is at layer {actual}"
    return ConflictError(f"{path} {said}; read it again, then write.")


def _read(session: Session, path: str) -> str | None:
    try:
        return read_file(session.root, path) if os.path.lexists(session.root / path) else None
    except Unreadable as error:
        raise RefusedError(f"{path} is left as it is, since its text could not be kept: {error}.") from error


def _digest(text: str | None) -> str | None:
    return None if text is None else digest(text)
