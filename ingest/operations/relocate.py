"""`rename` and `delete`: record what is on disk, move or remove the file, and record that."""

import posixpath
from datetime import UTC, datetime

from ...graph.domain.errors import ConflictError, UsageError
from ...graph.system.caller import last_chance_to_cancel
from ...graph.view.lookup import unknown_note
from ..replay.ledger import NoteRecord
from ..results import Written
from ..sources.changeset import Attribution, Changeset
from ..sources.identity import Tracker
from ..store.store import Store
from .files import is_same_file, move_file, path_inside, removing
from .outcome import outcome
from .session import Session, open_session
from .target import catch_up, deleted_already, existing_path, note_meant, record_file, require_inside
from .write import embed_note


def rename_note(store: Store, name: str, to: str, attribution: Attribution, if_layer: int | None) -> Written:
    """`to` may be a folder, ending in a slash."""
    require_inside(store.home.source, name)
    with open_session(store) as session:
        session.adopt_settings()
        old = _path_of(session, name)
        new = path_inside(session.root, to + posixpath.basename(old) if to.endswith(("/", "\\")) else to)
        is_respelled = is_same_file(session.root / old, session.root / new)
        if not is_respelled:
            catch_up(session, new)
        text, note, tracker = _recorded(session, old, if_layer)
        before = store.info.moment
        if new == old:
            session.notices.append("The note is at that path already, so no layer was added.")
            return outcome(session, note, before, [])
        if (held := tracker.held(new)) and held.digest:
            raise ConflictError(f"There is a note at {new} already; choose another path, or delete that note first.")
        last_chance_to_cancel()
        move_file(session.root / old, session.root / new)
        files = {old: None, new: lambda: text}
        session.record(
            tracker.entries(Changeset(at=datetime.now(UTC), files=files, moved={new: old}, attribution=attribution))
        )
        embed_note(session, note.id)  # its title may be its file's name
        return outcome(session, store.ledger.notes[note.id], before, [])


def delete_note(store: Store, name: str, attribution: Attribution, if_layer: int | None) -> Written:
    require_inside(store.home.source, name)
    with open_session(store) as session:
        session.adopt_settings()
        path = _path_of(session, name)
        text, note, tracker = _recorded(session, path, if_layer)
        before = store.info.moment
        last_chance_to_cancel()
        with removing(session.root / path, text):
            session.record(
                tracker.entries(Changeset(at=datetime.now(UTC), files={path: None}, attribution=attribution))
            )
        return outcome(session, store.ledger.notes[note.id], before, [])


def _path_of(session: Session, name: str) -> str:
    if name.endswith(("/", "\\")):  # as a link, it would mean the folder's index page
        raise UsageError(f"{name} is a folder; name one note.")
    if not (path := existing_path(session, name)):
        if not (found := note_meant(session, name, None, scan=True)):
            raise unknown_note(session.view(), name)
        if found.deleted:
            raise deleted_already(found.path)
        path = path_inside(session.root, found.path)
    catch_up(session, path)
    return path


def _recorded(session: Session, path: str, if_layer: int | None) -> tuple[str, NoteRecord, Tracker]:
    text, note, tracker = record_file(session, path, if_layer)
    if text is None or not note:
        raise deleted_already(path)
    return text, note, tracker
