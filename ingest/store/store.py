"""A vault's journal and its graph, and the flow between them: entries go to the journal, and the graph catches up."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from filelock import FileLock, Timeout
from msgspec import json, structs

from ...cypher import load
from ...graph.db.connection import Connection, Row, Transaction
from ...graph.db.vault_info import VaultInfo, read_info
from ...graph.domain.errors import ServerError
from ...graph.domain.progress import Progress
from ...graph.domain.versions import DERIVATION_VERSION, FORMAT_VERSION
from ...graph.embedding import NO_MODEL
from ...graph.homes.home import Home
from ...graph.system.caller import stop_if_cancelled
from ..log.journal import Journal, Position
from ..log.records import Entry, Header
from ..replay.batch import Batch
from ..replay.ledger import Ledger
from ..replay.replay import Hidden, Replay
from ..sources.selection import Selection, ignored_notes
from .background import Background
from .schema import (
    KEYWORD_INDEXES,
    VECTOR_INDEX,
    await_indexes,
    drop_indexes,
    ensure_schema,
    ensure_vector_index,
    index_names,
)
from .vectors import Embedder
from .writer import write

# An empty graph with this much of a journal to take in is quicker to fill first, and index by keyword afterwards.
BULK_BYTES = 1_000_000
WAITING = "Waiting for another writer"
AHEAD = 12  # batches that replay may make before Neo4j has stored them


class Store:
    """Change it only inside `locked()`, after `recovery.reconcile`."""

    header: Header
    info: VaultInfo

    def __init__(self, home: Home, connection: Connection, progress: Progress) -> None:
        self.home = home
        self.connection = connection
        self.progress = progress
        self.journal = Journal(home.journal)
        self.embedder = Embedder(connection, home.vectors, progress)
        self._ledger: tuple[str, Ledger] | None = None

    @property
    def token(self) -> str:
        """Equal for equal graphs: the journal, and how far into it the graph has come."""
        return f"{self.info.journal}:{self.info.frame}:{self.info.skip}"

    @property
    def ledger(self) -> Ledger:
        """Read from the graph when first needed, and again only if someone else has written since."""
        if not self._ledger or self._ledger[0] != self.token:
            pages = (row["data"] for row in self.connection.read("vault/ledger"))
            self._ledger = self.token, Ledger(pages, self.info.started)
        return self._ledger[1]

    @contextmanager
    def locked(self, timeout: float = -1) -> Iterator[None]:
        """Keep out this machine's other writers. Raises `Timeout` after `timeout` seconds, if that is positive."""
        self.home.make()
        lock, waited = FileLock(self.home.folder / "writer.lock"), 0
        while not lock.is_locked:
            try:
                lock.acquire(timeout=1, poll_interval=0.005)
            except Timeout:
                stop_if_cancelled()
                waited += 1
                if 0 < timeout <= waited:
                    raise
                if waited == 1:
                    self.progress(WAITING, 0, None)
        try:
            if waited:
                self.progress(WAITING, 1, 1)
            yield
        finally:
            lock.release()

    @contextmanager
    def server_locked(self) -> Iterator[None]:
        """Keep out other machines' writers. The server frees the lock if this process dies."""
        if self.connection.local:
            yield
            return
        held = ExitStack()
        with held:
            session = held.enter_context(self.connection.session())
            Transaction(session.begin_transaction()).run("write/lock")
            held = held.pop_all()
        try:
            yield
        finally:
            with suppress(ServerError):
                held.close()

    def begin(self, header: Header) -> None:
        """Start the journal of a vault whose server is new. Nothing needs that server until the first `catch_up`."""
        self.header = self.journal.rewrite(header, [])
        self.info = self._blank(self.header.journal)
        self._ledger = self.token, Ledger()

    def record(self, entries: Iterable[Entry]) -> Counter[str]:
        """Journal whole moments, then store them. Returns the new layers, counted by kind of change."""
        self.journal.append(entries)
        return self.catch_up()

    def catch_up(self) -> Counter[str]:
        """Replay whatever the journal has that the graph does not."""
        changes = self._replay_rest()
        if self.info.moment:
            self.finish_build()
        return changes

    def finish_build(self) -> None:
        """Give a graph that was being built its keyword indexes and its kept vectors, and open it to questions."""
        if not self.info.building:
            return
        self._replay_rest()
        self.progress("Indexing keywords", 0, None if self.journal.end.frame > BULK_BYTES else 1)
        ensure_schema(self.connection, wait=False)
        await_indexes(self.connection)
        self.progress("Indexing keywords", 1, 1)
        self.embedder.fill(self.info, compute=False)
        self.annotate(building=False, unfinished=False)
        if self.home.id != self.header.vault:
            self.home = self.home.register(self.header.vault)

    def seen(self, commits: list[str]) -> set[str]:
        """Those of some git commits that have been recorded."""
        return set(self.connection.read("vault/seen", commits=commits)[0]["seen"])

    def totals(self) -> Row:
        """Count notes, layers and missing vectors, and leave the counts for `status`."""
        [totals] = self.connection.read("vault/totals")
        self.home.totals.write_bytes(json.encode(totals))
        return totals

    def annotate(self, **values: object) -> None:
        """Set properties of the `Vault` node that do not come from the journal."""
        if any(getattr(self.info, name) != value for name, value in values.items()):
            self._store(Batch(vault=values))

    def rebuild(self, *, erase: bool = False) -> Counter[str]:
        """Derive the whole graph again from the journal, with the vectors that were made before.

        With `erase`, the kept vectors of texts that the journal has lost are dropped too.
        """
        if self.header.format_version < FORMAT_VERSION:
            self.header = self.journal.rewrite(self.header, self.journal.read())
        old = read_info(self.connection)
        self.info = self._blank(f"{self.header.lineage}.wiping")
        if outdated := old and old.outdated:  # until its indexes are gone, a run that is killed must leave it so
            self.info.derivation_version, self.info.indexes = old.derivation_version, old.indexes
        self._reset_vault_node()
        drop_indexes(self.connection, VECTOR_INDEX, *({*self.info.indexes, *index_names()} if outdated else ()))
        self.connection.execute(load("write/wipe").text)
        ensure_schema(self.connection, thorough=True)
        self.annotate(journal=self.header.journal, derivation_version=DERIVATION_VERSION, indexes=index_names())
        changes = self._replay_rest()
        if erase:
            self.embedder.retain(self.header.model)
        return changes + self.catch_up()

    def _blank(self, journal: str) -> VaultInfo:
        return VaultInfo(
            id=self.header.vault,
            derivation_version=DERIVATION_VERSION,
            indexes=index_names(),
            settings=json.encode(self.header.settings).decode(),
            model=self.header.model,
            forgotten=json.encode(self.header.forgotten).decode(),
            source=self.home.label,
            journal=journal,
            building=True,
            build=time.time_ns(),
        )

    def _reset_vault_node(self) -> None:
        [row] = self.connection.write("write/vault", values=structs.asdict(self.info))
        self.info.rev = row["rev"]

    def _replay_rest(self) -> Counter[str]:
        start, end = Position(self.info.frame, self.info.skip), self.journal.end
        if start == end:
            self._prepare(bulk=False)
            return Counter()
        changes: Counter[str] = Counter()
        ledger, self._ledger = self.ledger, None  # it runs ahead of the graph, so a failure must not leave it cached
        reader = self.journal.read(start)
        batches = Replay(ledger, self.header, midway=self.info.midway, hidden=self._hidden()).batches(reader)
        unindexed = self.info.building and end.frame - start.frame > BULK_BYTES
        with Background(AHEAD) as background:
            background.run(partial(self._prepare, bulk=unindexed))
            for batch in batches:
                if unindexed and not batch.layers and end.frame - reader.bytes_read < BULK_BYTES / 10:
                    unindexed = False  # only edges are left, which leave a core free
                    background.run(partial(ensure_schema, self.connection, wait=False))
                frame, skip = reader.position
                batch.vault |= {"frame": frame, "skip": skip, "unfinished": reader.position != end}
                background.run(partial(self._store, batch))
                changes += batch.changes
                if self.info.rev:  # until then, the server is still starting
                    self.progress("Building the graph", reader.bytes_read - start.frame, end.frame - start.frame + 1)
        self.progress("Building the graph", 1, 1)
        self._ledger = self.token, ledger
        return changes

    def _prepare(self, *, bulk: bool) -> None:
        if not self.info.rev:  # after `begin`
            ensure_schema(self.connection)
            self._reset_vault_node()
        if bulk:
            drop_indexes(self.connection, *KEYWORD_INDEXES)

    def _hidden(self) -> Hidden | None:
        """Only a journal's past can have layers that are ignored now, so only a build need look for them."""
        if not (self.info.building and self.header.settings.ignore):
            return None
        ignores = Selection(self.header.settings).ignores
        notes = ignored_notes(self.journal.read(), self.header.settings)
        return lambda change: change.note in notes or ignores(change.path)

    def _store(self, batch: Batch) -> None:
        if (dimensions := batch.vault.pop("dimensions", None)) and not self.info.dimensions:
            ensure_vector_index(self.connection, self.header.model, dimensions)
            self.info.dimensions = dimensions
        changed = write(self.connection, batch, self.info.rev, embedder=self.header.model != NO_MODEL)
        self.info = structs.replace(self.info, **changed)
