"""`export` and `import`: the whole log, to a file and back."""

from collections.abc import Iterator
from pathlib import Path

from ...graph.db.vault_info import is_whole, read_info
from ...graph.domain.errors import ConflictError, RefusedError
from ...graph.domain.messages import Command, Option
from ...graph.view.view import View
from ..log.exports import BadExportError, read_export, write_export
from ..log.records import Entry
from ..results import Transferred
from ..store.dump import entries_of, header_of
from ..store.store import Store
from .session import open_session


def export_log(view: View, file: Path) -> Transferred:
    connection, info = view.connection, view.vault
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
        raise RefusedError("Indexing is unfinished, so the export would be too; run ", Command("index"), " first.")
    if not is_whole(connection, info) and read_info(connection) == info:
        raise RefusedError("The graph is damaged; ", Command("index"), " restores it from the journal.")
    layers = write_export(file, header_of(info), entries())
    return Transferred(file=str(file), notes=connection.read("vault/totals")[0]["notes"], layers=layers)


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
        session.rewrite(entries, header)
        store.home = store.home.register(header.vault)
    if embed:
        store.embedder.fill(store.info)
    totals = store.totals()
    return Transferred(file=str(file), notes=totals["notes"], layers=totals["layers"])
