"""Brings a journal and a graph back into step, whatever has happened to either. Every write starts here.

The graph names the journal that feeds it. If that is this one, the journal is the truth. If another machine has
written since, or the journal is lost, the graph is the truth and the journal is written anew from it.
"""

from collections import Counter
from collections.abc import Callable

from ...graph.db.values import native
from ...graph.db.vault_info import VaultInfo, is_whole, read_info
from ...graph.domain.errors import RefusedError
from ...graph.domain.messages import Command
from ..log.records import Change, Header
from .dump import entries_of, header_of
from .store import Store


def refuse_other_database(store: Store, *, join: bool) -> None:
    """Stop before touching an outside database that is not this vault's."""
    if store.connection.local:
        return
    info, header = read_info(store.connection), store.journal.header()
    if not info and store.connection.read("vault/foreign")[0]["foreign"]:
        raise RefusedError("This database holds data that is not Backstory's; set BACKSTORY_NEO4J_DATABASE to another.")
    if info and info.id != (header.vault if header else store.home.id) and not join:
        raise RefusedError(
            f"This database holds another vault, from {info.source}; set BACKSTORY_NEO4J_DATABASE to an empty one, "
            "or run ",
            Command("index", join=True),
            " if this folder is a copy of that vault.",
        )


def reconcile(store: Store, blank: Callable[[], Header], notices: list[str]) -> Counter[str]:
    """`blank()` heads the journal of a vault that has none anywhere. Returns the layers that an earlier run left."""
    journal, info = store.journal, read_info(store.connection)
    header = journal.header()
    if not header and journal.path.exists():
        notices.append(f"The journal was damaged; a copy is at {journal.set_aside()}.")
    sound = info is not None and is_whole(store.connection, info)
    ours = header is not None and (info is None or info.journal.startswith(f"{header.lineage}."))

    if header and ours and not (info and sound and info.journal == header.journal):
        journal.repair()
        store.header = header
        if not (info or store.home.totals.exists()):  # a first run was cut short before there was a graph
            return store.rebuild()
        if info and info.journal == header.journal and journal.end.frame < info.frame:
            notices.append("Both the graph and the journal were damaged; what the journal still held is restored.")
        else:
            notices.append("The graph was missing or damaged, and has been rebuilt from the journal.")
        store.rebuild()
    elif header and info and ours and _reaches(store, info):
        store.header, store.info = header, info
        return store.catch_up()
    elif info:
        if not sound and header:
            raise RefusedError(
                f"The graph is damaged, and its latest journal is on the machine that indexed {info.source}; run ",
                Command("index"),
                " there.",
            )
        _copy_from_graph(store, info, sound, notices)
    else:
        store.header = journal.rewrite(blank(), [])
        store.rebuild()
    return Counter()


def _reaches(store: Store, info: VaultInfo) -> bool:
    """Whether the journal, less any torn end, holds all that the graph does."""
    if store.journal.end.frame > info.frame:
        store.journal.repair(info.frame)
    return store.journal.end.frame >= info.frame + bool(info.skip)


def _copy_from_graph(store: Store, info: VaultInfo, sound: bool, notices: list[str]) -> None:
    journal = store.journal
    if journal.header():
        journal.repair()
        stored = {(row["note"], native(row["at"])) for row in store.connection.read("log/layers")}
        if any(isinstance(entry, Change) and (entry.note, entry.at) not in stored for entry in journal.read()):
            notices.append(
                f"This machine's journal had layers that the graph has not; it is kept at {journal.set_aside()}."
            )
    store.header = journal.rewrite(header_of(info), entries_of(store.connection, info))
    store.info = info
    if sound and not info.midway:
        store.annotate(journal=store.header.journal, frame=journal.end.frame, skip=0, unfinished=False)
    else:
        store.rebuild()
