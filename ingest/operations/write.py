"""`write` and `restore`: record what is on disk, save the new text, and record that."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from datetime import UTC, datetime
from functools import cache, partial

from msgspec import Struct, structs

from ...graph.domain.errors import BackstoryError, ConflictError, NotFoundError, RefusedError, UsageError
from ...graph.domain.filters import Time
from ...graph.domain.ids import layer_id
from ...graph.domain.messages import Command, Option
from ...graph.embedding import NO_MODEL, load_model
from ...graph.embedding.given import checked_vector
from ...graph.search.similar import similar
from ...graph.system.caller import last_chance_to_cancel
from ...graph.text.names import file_name, plain
from ...graph.view.lookup import Found, unknown_note
from ...graph.view.view import View
from ..log.records import Change, Entry, Moment, Rewording
from ..notes import body_of, edit_header, parse
from ..notes.minor import is_minor
from ..notes.revision import Edit, checked
from ..results import Written
from ..sources.changeset import Attribution, Changeset
from ..store.dump import changes_of
from ..store.store import Store
from .files import ChangedError, path_inside, saving
from .index import chosen_moment, require_folder
from .outcome import outcome
from .session import Session, open_session, too_early
from .target import catch_up, deleted_already, existing_path, is_path, note_meant, record_file, require_inside

ATTEMPTS = 8
SUMMARIZE = "Summarize"

Locate = Callable[[Session, datetime | None], str]
"""Gives the path to write at."""
Revise = Callable[[Session, str, str | None, datetime], str]
"""Gives a note's new text, from its path, its old text and the time."""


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


def write_note(store: Store, name: str, edit: Edit, options: Options) -> Written:
    def revise(session: Session, path: str, old: str | None, at: datetime) -> str:
        if old is None and edit.is_partial:
            raise unknown_note(session.view(), name)
        read = cache(partial(parse, path, settings=store.header.settings))
        text = edit.apply(old, read)
        if old is not None:
            for loss in edit.losses(old, text, read):
                session.notice(loss)
            return text
        if (edit.append or edit.text is None) and (alike := store.ledger.names.resolve(plain(path))):
            session.notice(f"{path} is a new note; to change {alike[0].path}, give its whole path.")
        elif edit.text is None:
            session.notice(f"There was no note {name}, so {path} is a new one, with no text.")
        if not read(text).date_source:
            text = edit_header(text, {"date": at.astimezone(store.header.settings.zone).date()}, ())
        return text

    if edit.text is None and not (edit.set or edit.unset) and options.vector is None:
        raise UsageError("There is nothing to write; give a text, ", Option("set"), " or ", Option("unset"), ".")
    require_inside(store.home.source, name)
    return _write(store, lambda session, at: _path_meant(session, name, edit, options, at), revise, options)


def _path_meant(session: Session, name: str, edit: Edit, options: Options, at: datetime | None) -> str:
    """A text goes to the very path given. A bare name, or an edit that makes sense only of a note, finds the note."""
    needs_note = edit.text is None or edit.is_partial or bool(options.if_layer)
    if options.if_layer == 0 or options.over or (is_path(name) and not needs_note) or existing_path(session, name):
        return name
    if not (found := note_meant(session, name, at, scan=needs_note)):
        return name
    if found.deleted:
        if name == found.id or needs_note:
            raise deleted_already(found.path)
        return name
    if name == found.id:
        return found.path
    # A title or a number is too loose a name by which to replace a whole text.
    if not (needs_note or edit.append or file_name(found.path) == plain(name)):
        session.notice(f"This is a new note; to change {found.path}, give its path.")
        return name
    session.notice(f"Took {name} to be {found.path}.")
    return found.path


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
    return _write(store, lambda session, at: path, revise, structs.replace(options, vector=vector))


def embed_note(session: Session, note: str) -> bool:
    """Whether the note now has its vectors. It is saved already, so a failure is only a notice."""
    try:
        session.store.embedder.fill(session.store.info, note=note)
    except BackstoryError as error:
        session.notice("The note is saved, but its vectors are pending. ", error.message)
        return False
    return True


def _write(store: Store, locate: Locate, revise: Revise, options: Options) -> Written:
    require_folder(store.home.source)
    with open_session(store) as session:
        session.adopt_settings()
        at = chosen_moment(store, options.at)
        vector = None if options.vector is None else _checked_vector(store, options.vector)
        options = structs.replace(options, vector=vector)
        path = path_inside(session.root, locate(session, at))
        catch_up(session, path, at)
        for _ in range(ATTEMPTS - 1):
            with suppress(ChangedError):
                return _attempt(session, path, revise, options, at)
        return _attempt(session, path, revise, options, at)


def _attempt(session: Session, path: str, revise: Revise, options: Options, at: datetime | None) -> Written:
    """Raises `ChangedError`, with nothing saved, if the file is edited by hand meanwhile."""
    store, vector = session.store, list(options.vector or ()) or None
    old, known, tracker = record_file(session, path, options.if_layer)
    before = store.info.moment
    minor = options.minor and not session.changes  # a layer recorded only now may be a hand edit's only copy
    if at and store.info.moment and at <= store.info.moment:
        raise too_early(at, store.info.moment)
    was = session.stored(layer_id(known.id, known.number)) if known and (vector or options.over) else None
    if options.over and was and was.reason != options.over:
        raise RefusedError(f"{path} was written or edited by hand, and would be replaced; choose another path.")

    now = datetime.now(UTC)
    text = checked(revise(session, path, old, at or now))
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
        embedded = embed_note(session, held.id)
    if text == old and not new_vector:
        session.notices.append("The note said this already, so no layer was added.")
    alike = similar(session.view(), held.id, body_of(old or ""), body_of(text), vector, embed=embedded)
    return outcome(session, store.ledger.notes[held.id], before, alike)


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
