"""`write` and `restore`: record what is on disk, save the new text, and record that."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Any

from msgspec import Struct, structs

from ..graph.digests import digest
from ..graph.embedding import NO_MODEL, load_model
from ..graph.embedding.given import checked_vector
from ..graph.errors import ConflictError, RefusedError, UsageError
from ..graph.filters import Time
from ..graph.vocabulary import TICK, layer_id
from .indexing import chosen_moment, require_folder
from .log.records import Change, Entry, Moment, Rewording
from .notes import Note, Unreadable, decode, edit_header, parse
from .replay.ledger import Known
from .saving import path_inside, save
from .session import Session, open_session, too_early
from .sources.folder import read_file
from .sources.identity import Tracker
from .sources.step import Step
from .store.store import Store


class Edit(Struct, frozen=True, kw_only=True):
    """What to do to a note's text."""

    text: str | None = None
    append: bool = False
    set: Mapping[str, Any] = {}
    unset: Sequence[str] = ()

    def apply(self, old: str | None, split: Callable[[str], Note]) -> str:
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


def write_note(store: Store, path: str, edit: Edit, options: Options) -> str:
    """Returns the id of the layer written."""

    def revise(session: Session, path: str, old: str | None, at: datetime) -> str:
        read = partial(parse, path, settings=store.header.settings)
        text = edit.apply(old, read)
        if old is None and not read(text).date_source:
            text = edit_header(text, {"date": at.astimezone(store.header.settings.zone).date()}, ())
        return text

    if edit.text is None and not (edit.set or edit.unset) and options.vector is None:
        raise UsageError("There is nothing to write; give a text, --stdin, --set or --unset.")
    return _write(store, path, revise, options)


def restore_note(store: Store, note: str, path: str, layer: str, options: Options) -> str:
    """Write the text of `layer` at `path`, which must be the note's own or free."""

    def revise(session: Session, path: str, old: str | None, at: datetime) -> str:
        if (now := store.ledger.notes[note]).path != path:
            raise ConflictError(f"{path} has moved to {now.path}; restore it by that name.")
        if not (held := session.tracker().held(path)) or held.id != note:
            raise ConflictError(
                f"Another note has taken the place of {path}; read the old text with `get-note NOTE@N`."
            )
        return session.stored_text(layer)

    return _write(store, path, revise, options)


def _write(
    store: Store, path: str, revise: Callable[[Session, str, str | None, datetime], str], options: Options
) -> str:
    root = store.home.source
    require_folder(root)
    path = path_inside(root, path)
    with open_session(store) as session:
        session.adopt_settings()
        at = chosen_moment(store, options.at)
        if path not in session.selection:
            raise RefusedError(
                f"{path} would never be indexed: it is ignored, or in a dot folder. Choose another path."
            )
        vector = None if options.vector is None else _checked_vector(store, options.vector)
        old, known, tracker = _record_disk(session, path, at)
        minor = options.minor and not session.changes  # a layer recorded only now may be a hand edit's only copy
        if at and store.info.moment and at <= store.info.moment:
            raise too_early(at, store.info.moment)
        if options.if_layer is not None and options.if_layer != (number := known.number if known else 0):
            raise ConflictError(f"{path} is at layer {number}, not {options.if_layer}; read it again, then write.")

        now = datetime.now(UTC)
        text = _checked(revise(session, path, old, at or now))
        if text != old:
            save(root / path, text)
        if minor and known and old is not None and not vector and _is_minor(session, known, old, text):
            session.record([Rewording(note=known.id, text=text), Moment(at=tracker.last)] if text != old else [])
        else:
            step = Step(at=now, files={path: lambda: text}, reason=options.reason)
            session.record(
                _with_vector(session.timed(tracker, step, at, force=bool(vector)), vector, store.header.model)
            )
        held = tracker.held(path)
        assert held
        store.embedder.fill(store.info, note=held.id)
        return layer_id(held.id, store.ledger.notes[held.id].number)


def _record_disk(session: Session, path: str, at: datetime | None) -> tuple[str | None, Known | None, Tracker]:
    """Record unseen commits and the file as it is on disk, so that writing over it destroys nothing."""
    store = session.store
    head = session.record_commits()
    try:
        text = read_file(session.root, path) if os.path.lexists(session.root / path) else None
    except Unreadable as error:
        raise RefusedError(f"{path} is left as it is, since its text could not be kept: {error}.") from error
    held = (tracker := session.tracker()).held(path)
    if not store.info.moment or (held and held.digest) != (text if text is None else digest(text)):
        # The whole folder is scanned, since a file that came or went may be half of a rename.
        session.record_folder(*session.list_files(allow_empty=False), at=at and at - TICK, head=head)
        held = (tracker := session.tracker()).held(path)
    if text is not None and not (held and held.digest):
        raise RefusedError(f"{path} is another spelling of a file that exists; use that file's own name.")
    return text, store.ledger.notes[held.id] if held and held.digest else None, tracker


def _is_minor(session: Session, known: Known, old: str, new: str) -> bool:
    """Whatever places a note in the graph is history, and gets a layer of its own."""

    def placing(text: str) -> object:
        note = parse(known.path, text, session.store.header.settings)
        links = {(link.kind, link.targets) for link in note.links}
        return links, set(note.groups), note.aliases, note.date, note.updated, note.range, note.state_snapshot

    [row] = session.store.connection.read(
        "read/layers", ids=[layer_id(known.id, known.number)], properties=["vector_model"]
    )
    return placing(old) == placing(new) and row["values"] == [None]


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
