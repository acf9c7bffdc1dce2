"""`prune` and `forget`. Each rewrites the journal and derives the graph again."""

import os
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import pairwise

from msgspec import structs

from ...graph.domain.errors import NotFoundError, RefusedError, UsageError
from ...graph.domain.filters import Time
from ...graph.domain.messages import Option
from ...graph.text.digests import digest
from ...graph.text.names import plain
from ...graph.view.criteria import period, vault_path
from ...graph.view.lookup import find_note
from ...graph.view.view import View
from ..log.records import Change, Entry, Forgotten, Rewording, last_changes
from ..replay.ledger import NoteRecord
from ..results import Erased
from ..settings import SETTINGS_FILE
from ..sources.renames import prose_lines
from ..store.scrub import scrub, without
from ..store.store import Store
from .commits import record_commits
from .scan import list_notes, record_folder
from .session import Session, open_session


def prune(store: Store, before: Time, keep: int | None, *, dry_run: bool) -> Erased:
    """A layer goes if it ended before `before` and is not among its note's last `keep`. Today's layers always stay."""
    if before is None and keep is None:
        raise UsageError("Say what to prune, with ", Option("before"), ", ", Option("keep"), " or both.")
    if keep is not None and keep < 1:
        raise UsageError(Option("keep"), " must be 1 or more.")
    with open_session(store) as session:
        cutoff = period(before, store.info.calendar, "before").start if before is not None else None
        chosen = _prunable(session.log(), cutoff, keep)
        last = last_changes(store.journal.read())
        paths = sorted(last[note][0] for note in {note for note, _ in chosen})
        if chosen and not dry_run:
            session.rewrite(_stubbed(store.journal.read(), chosen), erase=True)
    return Erased(notes=len(paths), layers=len(chosen), paths=paths, dry_run=dry_run)


def _prunable(log: Iterable[Entry], before: datetime | None, keep: int | None) -> set[tuple[str, datetime]]:
    """Each layer by its note and its time."""
    histories: dict[str, list[tuple[datetime, bool]]] = {}
    for entry in log:
        if isinstance(entry, Change):
            histories.setdefault(entry.note, []).append((entry.at, entry.text is not None))
    chosen = set()
    for note, layers in histories.items():
        kept = [at for at, has_text in layers if has_text][-keep:] if keep else []
        for (at, has_text), (ended, _) in pairwise(layers):
            if has_text and not (kept and at >= kept[0]) and (not before or ended <= before):
                chosen.add((note, at))
    return chosen


def _stubbed(log: Iterable[Entry], chosen: set[tuple[str, datetime]]) -> Iterator[Entry]:
    stubs: set[str] = set()  # the notes whose latest layer so far is one
    for entry in log:
        if isinstance(entry, Change):
            stubs.discard(entry.note)
            if (entry.note, entry.at) in chosen:
                stubs.add(entry.note)
                entry = structs.replace(
                    entry, text=None, pruned=digest(entry.text or ""), vector=None, vector_model=None
                )
        if not (isinstance(entry, Rewording) and entry.note in stubs):
            yield entry


def forget(store: Store, name: str, *, dry_run: bool) -> Erased:
    """Erase a note from the journal, the graph and every file of the data folder, and keep it from coming back."""
    with open_session(store) as session:
        if (settings := session.wanted_settings()) != store.header.settings:
            session.rewrite(session.log(), structs.replace(store.header, settings=settings))
        paths = {id: path for id, (path, _) in last_changes(session.log()).items()}
        note = _find(session, name, paths)
        if known := store.ledger.notes.get(note):
            _require_gone(session, known, dry_run=dry_run)
        mark, layers = _mark(session.log(), note)
        if not dry_run:
            scrub(store, [note])  # first, so that a run that is killed leaves the note to be forgotten again
            header = structs.replace(store.header, forgotten=(*store.header.forgotten, mark))
            session.rewrite(without(store.journal.read(), [note]), header, erase=True)
    notices = [] if store.connection.local else ["An outside server keeps deleted text in its files and backups."]
    return Erased(notes=1, layers=layers, paths=[paths[note]], dry_run=dry_run, notices=notices)


def _find(session: Session, name: str, paths: dict[str, str]) -> str:
    """The id of a note in the graph, or of an ignored one, which only the journal has."""
    store, wanted = session.store, plain(vault_path(name, session.store.home.label))
    hidden = {id: path for id, path in paths.items() if id not in store.ledger.notes}
    if exact := [id for id, path in hidden.items() if plain(path) == wanted]:
        return exact[0]
    alike = [id for id, path in hidden.items() if plain(path).endswith(f"/{wanted}")]
    try:
        found = [find_note(View(store.connection, store.info, {}), name, deleted=True, exactly=True).id]
    except NotFoundError:
        if not alike:
            raise
        found = []
    if len(found := found + alike) > 1 and plain(paths[found[0]]) != wanted:
        raise UsageError(f"{name} could be {paths[found[0]]} or {paths[found[1]]}; give its whole path.")
    return found[0]


def _require_gone(session: Session, known: NoteRecord, *, dry_run: bool) -> None:
    store, root = session.store, session.root
    taken_over = not known.digest and any(other.path == known.path for other in store.ledger.live)
    if os.path.lexists(root / known.path) and not taken_over:
        raise RefusedError(
            f"{known.path} still exists; delete the file first, or name it under `ignore` in {SETTINGS_FILE}."
        )
    if known.digest and not dry_run:
        # The file may only have been renamed, and its last text may be in a commit not yet seen.
        record_commits(session)
        if not session.commits_only:
            record_folder(session, list_notes(session, allow_empty=False))
        if (moved := store.ledger.notes[known.id]).digest and os.path.lexists(root / moved.path):
            raise RefusedError(f"That note still exists, as {moved.path}; delete the file first.")


def _mark(log: Iterable[Entry], note: str) -> tuple[Forgotten, int]:
    """What will be kept of a note, and how many layers it has."""
    paths, texts, layers = set(), set(), 0
    lines: set[str] = set()
    for entry in log:
        if isinstance(entry, Change | Rewording) and entry.note == note:
            texts.add(digest(entry.text) if entry.text and entry.text.strip() else getattr(entry, "pruned", None) or "")
            lines.update(map(digest, prose_lines(entry.text or "")))
            if isinstance(entry, Change):
                paths.add(digest(entry.path))
                layers += 1
    return Forgotten(note, datetime.now(UTC), *(tuple(sorted(some)) for some in (paths, texts - {""}, lines))), layers
