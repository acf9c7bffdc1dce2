"""`write` and `restore`: record what is on disk, save the new text, and record that."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any

from msgspec import Struct, structs

from ...graph.domain.errors import BackstoryError, ConflictError, NotFoundError, RefusedError, UsageError
from ...graph.domain.filters import Time
from ...graph.domain.ids import layer_id
from ...graph.domain.messages import Command, Option
from ...graph.domain.times import TICK
from ...graph.embedding import NO_MODEL, load_model
from ...graph.embedding.given import checked_vector
from ...graph.system.caller import last_chance_to_cancel
from ...graph.text.digests import digest
from ...graph.text.names import plain
from ...graph.view.lookup import Found
from ...graph.view.view import View
from ..log.records import Change, Entry, Moment, Rewording
from ..notes import ParsedNote, Unreadable, decode, edit_header, parse
from ..notes.minor import is_minor
from ..replay.ledger import NoteRecord
from ..results import Written
from ..sources.changeset import Attribution, Changeset
from ..sources.folder import read_file
from ..sources.identity import Tracker
from ..store.dump import changes_of
from ..store.store import Store
from .commits import record_commits
from .files import ChangedError, path_inside, saving
from .index import chosen_moment, require_folder
from .privacy import private_paths, refuse_private
from .scan import list_notes, record_folder
from .session import Session, open_session, too_early

MOST_PROBLEMS = 10
ATTEMPTS = 8
SUMMARIZE = "Summarize"

Revise = Callable[[Session, str, str | None, datetime], str]
"""Gives a note's new text, from its path, its old text and the time."""


class Edit(Struct, frozen=True, kw_only=True):
    """What to do to a note's text."""

    text: str | None = None
    append: bool = False
    set: Mapping[str, Any] = {}
    unset: Sequence[str] = ()

    def apply(self, old: str | None, split: Callable[[str], ParsedNote]) -> str:
        """Text with no header of its own replaces only the body, so that revising a note never drops its fields."""
        text = old or ""
        if self.text is not None:
            given = _ended(_checked(self.text))
            kept = text if self.append else "" if split(given).header else split(text).header
            text = _ended(kept) + given
        return edit_header(text, self.set, self.unset) if self.set or self.unset else text


class Options(Struct, frozen=True, kw_only=True):
    """How to record a write."""

    reason: str | None = None
    minor: bool = False
    at: Time = None
    if_layer: int | None = None
    vector: Sequence[float] | None = None
    author: str | None = None
    over: str | None = None
    """If given, only a layer with this reason may be replaced."""


def write_note(store: Store, path: str, edit: Edit, options: Options) -> Written:
    def revise(session: Session, path: str, old: str | None, at: datetime) -> str:
        read = partial(parse, path, settings=store.header.settings)
        text = edit.apply(old, read)
        if old is None and (edit.append or edit.text is None) and (alike := store.ledger.names.resolve(plain(path))):
            session.notices.append(f"{path} is a new note; to change {alike[0].path}, give its whole path.")
        if old is None and not read(text).date_source:
            text = edit_header(text, {"date": at.astimezone(store.header.settings.zone).date()}, ())
        return text

    if edit.text is None and not (edit.set or edit.unset) and options.vector is None:
        raise UsageError("There is nothing to write; give a text, ", Option("set"), " or ", Option("unset"), ".")
    return _write(store, path, revise, options)


def restore_note(store: Store, view: View, found: Found, options: Options) -> Written:
    """Write the text of the layer `found` at the note's latest path, which must be its own or free."""
    note, path = found.id, found.path

    def revise(session: Session, path: str, old: str | None, at: datetime) -> str:
        if (now := store.ledger.notes[note]).path != path:
            raise ConflictError(f"{path} has moved to {now.path}; restore it by that name.")
        if not (held := session.tracker().held(path)) or held.id != note:
            raise ConflictError(
                f"Another note has taken the place of {path}; read the old text with ",
                Command("get_note", "NOTE@N"),
                ".",
            )
        return was.text or ""

    [was] = changes_of(store.connection, [found.layer_id])
    if was.text is None:
        raise NotFoundError(f"That layer of {path} was pruned; ", Command("history"), " shows which are left.")
    vector = was.vector if was.vector_model == view.vault.model else None
    return _write(store, path, revise, structs.replace(options, vector=vector))


def _write(store: Store, path: str, revise: Revise, options: Options) -> Written:
    require_folder(store.home.source)
    path = path_inside(store.home.source, path)
    with open_session(store) as session:
        session.adopt_settings()
        at = chosen_moment(store, options.at)
        _require_recordable(session, path)
        vector = None if options.vector is None else _checked_vector(store, options.vector)
        options = structs.replace(options, vector=vector)
        _record_folder(session, path, at)
        for _ in range(ATTEMPTS - 1):
            with suppress(ChangedError):
                return _attempt(session, path, revise, options, at)
        return _attempt(session, path, revise, options, at)


def _attempt(session: Session, path: str, revise: Revise, options: Options, at: datetime | None) -> Written:
    """Raises `ChangedError`, with nothing saved, if the file is edited by hand meanwhile."""
    store, vector = session.store, list(options.vector or ()) or None
    old, known, tracker = _record_file(session, path)
    minor = options.minor and not session.changes  # a layer recorded only now may be a hand edit's only copy
    if at and store.info.moment and at <= store.info.moment:
        raise too_early(at, store.info.moment)
    if options.if_layer is not None and options.if_layer != (number := known.number if known else 0):
        raise _conflict(path, number, options.if_layer)
    was = session.stored(layer_id(known.id, known.number)) if known and (vector or options.over) else None
    if options.over and was and was.reason != options.over:
        raise RefusedError(f"{path} was written or edited by hand, and would be replaced; choose another path.")

    now = datetime.now(UTC)
    text = _checked(revise(session, path, old, at or now))
    new_vector = bool(vector) and not (was and (was.vector, was.vector_model) == (vector, store.header.model))
    last_chance_to_cancel()
    with saving(session.root / path, old, text) if text != old else nullcontext():
        if minor and known and old is not None and not new_vector and is_minor(path, old, text, store.header.settings):
            session.record([Rewording(note=known.id, text=text), Moment(at=tracker.last)] if text != old else [])
        else:
            if options.minor and known:
                session.notice("That is more than a minor edit, or follows a hand edit, so it has a layer of its own.")
            attribution = Attribution(options.reason, options.author)
            changeset = Changeset(at=now, files={path: lambda: text}, attribution=attribution)
            session.record(
                _with_vector(session.timed(tracker, changeset, at, force=new_vector), vector, store.header.model)
            )
        held = tracker.held(path)
        assert held
        try:
            store.embedder.fill(store.info, note=held.id)
        except BackstoryError as error:
            session.notice("The note is saved, but its vectors are pending. ", error.message)
    if text == old and not new_vector:
        session.notices.append("The note said this already, so no layer was added.")
    return _written(session, store.ledger.notes[held.id])


def _require_recordable(session: Session, path: str) -> None:
    if path not in session.selection:
        raise RefusedError(f"{path} would never be indexed: it is ignored, or in a dot folder. Choose another path.")
    if session.commits_only:
        refuse_private(private_paths(session.root, session.checkout, session.store.header.settings, [path]))


def _conflict(path: str, actual: int, expected: int) -> ConflictError:
    if not actual:
        return ConflictError(
            f"There is no note {path}; check the path, or pass ", Option("if_layer", 0), " to create it."
        )
    said = f"is at layer {actual}, not {expected}" if expected else f"exists already, and is at layer {actual}"
    return ConflictError(f"{path} {said}; read it again, then write.")


def _written(session: Session, note: NoteRecord) -> Written:
    problems = [f"{note.path}:{flaw.line}: {flaw.message}." for flaw in note.problems[:MOST_PROBLEMS]]
    layer = layer_id(note.id, note.number)
    view = View(session.store.connection, session.store.info, {})
    return view.refs(Written, [layer], {layer: {"notices": session.notices + problems}})[0]


def _record_folder(session: Session, path: str, at: datetime | None) -> None:
    """Record unseen commits and, if the file has changed, the whole folder: it may be half of a rename."""
    record_commits(session)
    exists, held = os.path.lexists(session.root / path), session.tracker().held(path)
    if session.commits_only or (session.store.info.moment and _digest(_read(session, path)) == (held and held.digest)):
        return
    record_folder(session, list_notes(session, allow_empty=False), at=at and at - TICK)
    if exists and not ((held := session.tracker().held(path)) and held.digest):
        raise RefusedError(
            f"{path} exists but is not in the vault: git ignores it, it was forgotten, or it is another spelling of a "
            "file's name. Choose another path."
        )


def _record_file(session: Session, path: str) -> tuple[str | None, NoteRecord | None, Tracker]:
    """Record the file as it is on disk, so that writing over it destroys nothing."""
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
    return text, session.store.ledger.notes[held.id] if held and held.digest else None, tracker


def _read(session: Session, path: str) -> str | None:
    try:
        return read_file(session.root, path) if os.path.lexists(session.root / path) else None
    except Unreadable as error:
        raise RefusedError(f"{path} is left as it is, since its text could not be kept: {error}.") from error


def _digest(text: str | None) -> str | None:
    return None if text is None else digest(text)


def _with_vector(entries: Iterable[Entry], vector: list[float] | None, model: str) -> Iterator[Entry]:
    for entry in entries:
        yield (
            structs.replace(entry, vector=vector, vector_model=model) if vector and isinstance(entry, Change) else entry
        )


def _checked_vector(store: Store, given: Sequence[float]) -> list[float]:
    model, dimensions = store.header.model, store.info.dimensions
    if not dimensions and model != NO_MODEL:
        dimensions = load_model(model, store.progress).dimensions
    return checked_vector(given, dimensions)


def _ended(text: str) -> str:
    return text if not text or text.endswith("\n") else f"{text}\n"


def _checked(text: str) -> str:
    """Text as it would be read back from a file."""
    try:
        return decode(text.encode(errors="surrogatepass"))
    except Unreadable as error:
        raise UsageError(f"That text cannot be a note: {error}.") from error
