"""Erases forgotten notes from the files of a data folder that no rebuild replaces."""

from collections.abc import Collection, Iterable, Iterator

from ..log.journal import Journal
from ..log.records import Entry
from .store import Store


def scrub(store: Store, notes: Collection[str]) -> None:
    """From the copies of the journal, the last scan, and this machine's Neo4j, which is left empty."""
    for copy in map(Journal, store.journal.aside.glob("*")):
        if header := copy.header():
            copy.repair(keep_copy=False)  # what cannot be read cannot be filtered either
            copy.rewrite(header, without(copy.read(), notes))
        else:
            copy.path.unlink()
    for leftover in (store.home.last_scan, *store.home.folder.glob(".backstory-*.tmp")):
        leftover.unlink(missing_ok=True)
    if store.connection.local:
        store.connection.close()
    store.home.server.erase()


def without(log: Iterable[Entry], notes: Collection[str]) -> Iterator[Entry]:
    return (entry for entry in log if getattr(entry, "note", None) not in notes)
