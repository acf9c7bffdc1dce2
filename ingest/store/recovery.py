"""Brings a journal and a graph back into step, whatever has happened to either. Every write starts here."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator

from ...cypher import load
from ...graph.db.values import native
from ...graph.db.vault_info import VaultInfo, is_whole, read_info
from ...graph.domain.errors import RefusedError
from ...graph.domain.messages import Command
from ..log.records import Branch, Change, Entry, Header, Moment
from ..sources.selection import ignored_notes
from .diagnosis import Action, Facts, diagnose
from .dump import entries_of, header_of
from .scrub import scrub, without
from .store import Store

NOTICES = {
    Action.UPGRADE: "The graph was made by an older release, and has been derived again from the journal.",
    Action.RESTORE_GRAPH: "The graph was missing or damaged, and has been rebuilt from the journal.",
    Action.SALVAGE: "Both the graph and the journal were damaged; what the journal still held is restored.",
}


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


def examine(store: Store, *, thorough: bool = False) -> Facts:
    """The facts, once the journal's damaged end is cut off. Unless `thorough`, frames already replayed are trusted."""
    journal, info = store.journal, read_info(store.connection)
    header = journal.header()
    if header and thorough:
        journal.repair()
    elif header and info and info.journal == header.journal and journal.end.frame > info.frame:
        journal.repair(info.frame)
    counts_match = info is not None and is_whole(store.connection, info)
    return Facts(header, journal.end.frame if header else 0, info, counts_match, store.home.reloaded().id is not None)


def reconcile(store: Store, blank: Callable[[], Header], notices: list[str]) -> Counter[str]:
    """`blank()` heads the journal of a vault that has none anywhere. Returns the layers that an earlier run left."""
    store.connection.execute(load("write/await_commit").text)
    if diagnose(facts := examine(store)) is not Action.CATCH_UP:
        facts = examine(store, thorough=True)  # before anything is replaced
    header, info = facts.header, facts.info
    if not header and store.journal.path.exists():
        notices.append(f"The journal was damaged; a copy is at {store.journal.set_aside()}.")

    action = diagnose(facts)
    if action is Action.START:
        store.header = store.journal.rewrite(blank(), [])
        return store.rebuild()
    if info and action is Action.REFUSE:
        raise RefusedError(
            f"The graph is not whole, and its latest journal is on the machine that indexed {info.source}; run ",
            Command("index"),
            " there.",
        )
    if info and action is Action.RESTORE_JOURNAL:
        _restore_journal(store, info, facts.counts_match, notices)
        return Counter()

    assert header
    store.header = header
    if info and action is Action.CATCH_UP:
        store.info = info
        return store.catch_up()
    changes = store.rebuild()
    if action in NOTICES:
        notices.append(NOTICES[action])
    return Counter() if facts.built_before else changes


def _restore_journal(store: Store, info: VaultInfo, counts_match: bool, notices: list[str]) -> None:
    journal = store.journal
    header = header_of(info)
    forgotten = {mark.note for mark in header.forgotten}
    hidden: set[str] = set()
    if own := journal.header():
        if forgotten.difference(mark.note for mark in own.forgotten) and not store.connection.local:
            scrub(store, forgotten)
            store.embedder.drop_kept()
            journal.rewrite(own, without(journal.read(), forgotten))
        stored = {(row["note"], native(row["at"])) for row in store.connection.read("log/layers")}
        if own.vault == header.vault:
            hidden = ignored_notes(journal.read(), header.settings) - {note for note, _ in stored} - forgotten
        shown = (entry for entry in journal.read() if isinstance(entry, Change) and entry.note not in hidden)
        if any((entry.note, entry.at) not in stored for entry in shown):
            notices.append(
                f"This machine's journal had layers that the graph has not; it is kept at {journal.set_aside()}."
            )
    entries = entries_of(store.connection, info)
    store.header = journal.rewrite(header, _joined(entries, journal.read(), hidden) if hidden else entries)
    store.info = info
    if counts_match and info.ready and not info.midway:
        store.annotate(journal=store.header.journal, frame=journal.end.frame, skip=0, unfinished=False)
    else:
        store.rebuild()


def _joined(dumped: Iterable[Entry], own: Iterable[Entry], hidden: set[str]) -> Iterator[Entry]:
    """A graph's log, with the entries of the ignored notes, which only this machine's journal has."""
    moments: deque[tuple[Moment, list[Entry]]] = deque()
    held: list[Entry] = []
    for entry in own:
        if isinstance(entry, Moment) and held:
            moments.append((Moment(at=entry.at), held))
            held = []
        elif not isinstance(entry, Moment | Branch) and entry.note in hidden:
            held.append(entry)
    for entry in dumped:
        while moments and (at := getattr(entry, "at", None)) and moments[0][0].at <= at:
            moment, held = moments.popleft()
            yield from held if moment.at == at else (*held, moment)
        yield entry
