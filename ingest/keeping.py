"""Keeping and erasing history: `export`, `import`, `prune` and `forget`. Each is a pass over the log."""

import os
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import pairwise
from pathlib import Path

from msgspec import structs

from ..graph.criteria import period
from ..graph.digests import digest
from ..graph.errors import ConflictError, RefusedError, UsageError
from ..graph.filters import Time
from ..graph.info import is_whole, read_info
from ..graph.reading import Reading
from .log.exports import BadExportError, read_export, write_export
from .log.journal import Journal
from .log.records import Change, Entry, Moment, Rewording
from .results import Erased, Transferred
from .session import open_session
from .store.dump import entries_of, header_of
from .store.store import Store


def export_log(reading: Reading, file: Path) -> Transferred:
    connection, info = reading.connection, reading.vault
    if file.exists() and (not file.is_file() or file.stat().st_size):
        try:
            read_export(file)
        except BadExportError as error:
            raise RefusedError(f"{file} exists and is not an export; choose another name.") from error

    def entries() -> Iterator[Entry]:
        yield from entries_of(connection, info)
        if not (after := read_info(connection)) or after.journal != info.journal:
            raise ConflictError("The graph was rebuilt during the export; run it again.")

    if info.unfinished:
        raise RefusedError("Indexing is unfinished, so the export would be too; run `backstory index` first.")
    if not is_whole(connection, info) and read_info(connection) == info:
        raise RefusedError("The graph is damaged; `backstory index` restores it from the journal.")
    layers = write_export(file, header_of(info), entries())
    return Transferred(file=str(file), notes=connection.read("vault/totals")[0]["notes"], layers=layers)


def import_log(store: Store, file: Path, *, embed: bool) -> Transferred:
    header, entries = read_export(file)
    with open_session(store) as session:
        if store.info.started:
            raise RefusedError(
                f"{store.home.source} has a history already; import into another --vault, "
                "or erase this one's with `backstory vault remove`."
            )
        session.rewrite(entries, header)
        store.home = store.home.register(header.vault)
    if embed:
        store.embedder.fill(store.info)
    totals = store.totals()
    return Transferred(file=str(file), notes=totals["notes"], layers=totals["layers"])


def prune(store: Store, before: Time, keep: int | None, *, dry_run: bool) -> Erased:
    """A layer goes if it ended before `before` and is not among its note's last `keep`. Today's layers always stay."""
    if before is None and keep is None:
        raise UsageError("Say what to prune, with --before TIME, --keep N or both.")
    if keep is not None and keep < 1:
        raise UsageError("--keep must be 1 or more.")
    with open_session(store) as session:
        cutoff = period(before, store.info.calendar, "--before").start if before is not None else None
        doomed = _prunable(session.log(), cutoff, keep)
        paths = sorted(store.ledger.notes[note].path for note in {note for note, _ in doomed})
        if doomed and not dry_run:
            session.rewrite(_stubbed(store.journal.read(), doomed), erase=True)
    return Erased(notes=len(paths), layers=len(doomed), paths=paths, dry_run=dry_run)


def _prunable(log: Iterable[Entry], before: datetime | None, keep: int | None) -> set[tuple[str, datetime]]:
    """Each layer by its note and its time."""
    histories: dict[str, list[tuple[datetime, bool]]] = {}
    for entry in log:
        if isinstance(entry, Change):
            histories.setdefault(entry.note, []).append((entry.at, entry.text is not None))
    doomed = set()
    for note, layers in histories.items():
        kept = [at for at, has_text in layers if has_text][-keep:] if keep else []
        for (at, has_text), (ended, _) in pairwise(layers):
            if has_text and not (kept and at >= kept[0]) and (not before or ended <= before):
                doomed.add((note, at))
    return doomed


def _stubbed(log: Iterable[Entry], doomed: set[tuple[str, datetime]]) -> Iterator[Entry]:
    stubs: set[str] = set()  # the notes whose latest layer so far is one
    for entry in log:
        if isinstance(entry, Change):
            stubs.discard(entry.note)
            if (entry.note, entry.at) in doomed:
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
        copy.mend(keep_copy=False)
        copy.rewrite(header, _without(copy.read(), note))
    else:
        copy.path.unlink()
