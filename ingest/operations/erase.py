"""`prune` and `forget`. Each rewrites the journal and derives the graph again."""

import os
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import pairwise

from msgspec import structs

from ...graph.domain.errors import RefusedError, UsageError
from ...graph.domain.filters import Time
from ...graph.domain.messages import Option
from ...graph.text.digests import digest
from ...graph.view.criteria import period
from ..log.journal import Journal
from ..log.records import Change, Entry, Moment, Rewording
from ..results import Erased
from ..store.store import Store
from .session import open_session


def prune(store: Store, before: Time, keep: int | None, *, dry_run: bool) -> Erased:
    """A layer goes if it ended before `before` and is not among its note's last `keep`. Today's layers always stay."""
    if before is None and keep is None:
        raise UsageError("Say what to prune, with ", Option("before"), ", ", Option("keep"), " or both.")
    if keep is not None and keep < 1:
        raise UsageError(Option("keep"), " must be 1 or more.")
    with open_session(store) as session:
        cutoff = period(before, store.info.calendar, "before").start if before is not None else None
        chosen = _prunable(session.log(), cutoff, keep)
        paths = sorted(store.ledger.notes[note].path for note in {note for note, _ in chosen})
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


def forget(store: Store, note: str, *, dry_run: bool) -> Erased:
    """Erase a note from the journal, the graph and every file of the data folder."""
    with open_session(store) as session:
        known = store.ledger.notes[note]
        taken_over = not known.digest and any(other.path == known.path for other in store.ledger.live)
        if os.path.lexists(store.home.source / known.path) and not taken_over:
            raise RefusedError(
                f"{known.path} still exists, and the next index would bring it back; delete the file first."
            )
        if known.digest and not dry_run:
            # The file may only have been renamed, and its last text may be in a commit not yet seen.
            head = session.record_commits()
            session.record_folder(*session.list_files(allow_empty=False), head=head)
            if (moved := store.ledger.notes[note]).digest:
                raise RefusedError(f"That note still exists, as {moved.path}; delete the file first.")
        notices = [] if store.connection.local else ["An outside server keeps deleted text in its files and backups."]
        if not dry_run:
            log = session.log()
            # In this order, a run that is killed leaves the note findable, to be forgotten again.
            for copy in map(Journal, store.journal.aside.glob("*")):
                _forget_in_copy(copy, note)
            for leftover in (store.home.last_scan, *store.home.folder.glob(".backstory-*.tmp")):
                leftover.unlink(missing_ok=True)
            if store.connection.local:
                store.connection.close()
                store.home.server.erase()
            session.rewrite(_without(log, note), erase=True)
    return Erased(notes=1, layers=known.number, paths=[known.path], dry_run=dry_run, notices=notices)


def _without(log: Iterable[Entry], note: str) -> Iterator[Entry]:
    return (entry for entry in log if isinstance(entry, Moment) or entry.note != note)


def _forget_in_copy(copy: Journal, note: str) -> None:
    """What cannot be read of a damaged copy cannot be filtered either, and goes."""
    if header := copy.header():
        copy.repair(keep_copy=False)
        copy.rewrite(header, _without(copy.read(), note))
    else:
        copy.path.unlink()
