"""`export` and `import`: the whole log, to a file and back."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from ...graph.db.connection import Connection
from ...graph.db.vault_info import VaultInfo, read_info
from ...graph.domain.errors import ConflictError, RefusedError, ServerError
from ...graph.domain.messages import Command, Option, say
from ...graph.view.readiness import empty_graph
from ..log.exports import BadExportError, read_export, write_export
from ..log.records import Change, Entry, Header
from ..results import Transferred
from ..store.diagnosis import Action, diagnose
from ..store.dump import entries_of, header_of
from ..store.recovery import examine
from ..store.store import Store
from .privacy import require_shareable
from .session import open_session


def export_log(store: Store, file: Path) -> Transferred:
    """From the journal, unless the graph has what that lacks."""
    try:
        replaced = read_export(file)[0] if file.exists() and (not file.is_file() or file.stat().st_size) else None
    except BadExportError as error:
        raise RefusedError(f"{file} exists and is not an export; choose another name.") from error
    if store.connection.local:
        store.home.require_indexed()
    notices: list[str] = []
    with store.locked():
        header, entries = _log(store, notices)
        if replaced and replaced.vault != header.vault:
            raise RefusedError(f"{file} holds the history of another vault, which would be lost; choose another name.")
        notes, layers = write_export(file, header, _no_less_than(file, header, entries) if replaced else entries)
    return Transferred(file=str(file), notes=notes, layers=layers, notices=notices)


def _no_less_than(file: Path, header: Header, entries: Iterable[Entry]) -> Iterator[Entry]:
    """Raises at the end if an earlier export has layers that these lack, and that were not forgotten."""
    forgotten = {mark.note for mark in header.forgotten}
    lacking: set[tuple[str, datetime]] = set()
    with suppress(BadExportError):
        lacking.update(
            (it.note, it.at) for it in read_export(file)[1] if isinstance(it, Change) and it.note not in forgotten
        )
    for entry in entries:
        if isinstance(entry, Change):
            lacking.discard((entry.note, entry.at))
        yield entry
    if lacking:
        raise RefusedError(f"{file} has layers that this vault has not, which would be lost; choose another name.")


def _log(store: Store, notices: list[str]) -> tuple[Header, Iterable[Entry]]:
    header = store.journal.header()
    try:
        facts = examine(store, thorough=True)
    except ServerError as error:
        if not header:
            raise
        store.journal.repair()
        notices.append(say("The journal was exported without comparing it with the graph. ", error.message))
        return header, store.journal.read()
    if header and diagnose(facts) not in (Action.RESTORE_JOURNAL, Action.REFUSE):
        return header, store.journal.read()
    if not (info := facts.info):
        raise empty_graph()
    if store.home.id not in (None, info.id):
        raise RefusedError(f"This database holds the vault from {info.source}; check BACKSTORY_NEO4J_URI.")
    if info.building or info.unfinished or not (facts.counts_match or info.outdated):
        raise RefusedError("The graph is not whole, so the export would not be; run ", Command("index"), " first.")
    return header_of(info), _dumped(store.connection, info)


def _dumped(connection: Connection, info: VaultInfo) -> Iterator[Entry]:
    yield from entries_of(connection, info)
    if not (after := read_info(connection)) or after.build != info.build:
        raise ConflictError("The graph was rebuilt during the export; run it again.")


def import_log(store: Store, file: Path, *, embed: bool) -> Transferred:
    header, entries = read_export(file)
    with open_session(store) as session:
        if store.info.started:
            raise RefusedError(
                f"{store.home.source} has a history already; import into another ",
                Option("vault"),
                ", or erase this one's with ",
                Command("remove"),
                ".",
            )
        if session.commits_only:
            require_shareable(session.root, session.checkout, header.settings, read_export(file)[1])
        session.rewrite(entries, header)
        session.repair_future()
    if embed:
        store.embedder.fill(store.info)
    totals = store.totals()
    return Transferred(file=str(file), notes=totals["notes"], layers=totals["layers"])
