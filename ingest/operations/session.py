"""One writer's locked session: it recovers the store, adopts the settings, and records entries."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property

from filelock import Timeout
from msgspec import structs

from ...graph.db.values import native
from ...graph.db.vault_info import read_info
from ...graph.domain.errors import RefusedError, UsageError
from ...graph.domain.messages import Command, Message, Option, say, some
from ...graph.embedding import DEFAULT_MODEL, NO_MODEL
from ...graph.results import Problem
from ...graph.server import DamagedStoreError
from ...graph.view.readiness import LONGEST_WAIT, NotReadyError
from ...graph.view.view import View
from ..log.records import Change, Entry, Header, new_header
from ..log.redating import is_ahead, redated, true_times
from ..settings import SETTINGS_FILE, Settings, read_settings
from ..sources.changeset import Changeset
from ..sources.git.checkout import Checkout, read_checkout
from ..sources.git.worktree import is_ignored_folder
from ..sources.given_vectors import keeping_vectors
from ..sources.identity import Tracker
from ..sources.selection import Selection
from ..store.dump import changes_of
from ..store.recovery import reconcile, refuse_other_database
from ..store.schema import ensure_schema
from ..store.store import Store
from .following import Following, following
from .privacy import private_paths, refuse_private, refuse_private_ignore, require_shareable


@contextmanager
def open_session(
    store: Store, *, model: str | None = None, join: bool = False, ahead: bool = False, timeout: float = -1
) -> Iterator[Session]:
    """`model` is used only if the vault is new.

    A caller that records before it asks the graph anything may go `ahead` of a new vault's server, while that starts.
    """
    with store.locked(timeout):
        ahead = ahead and not store.journal.path.exists() and store.connection.begin_if_new()
        if not ahead:
            _open_graph(store, join)
        with store.server_locked():
            session = Session(store)
            session.recover(model or DEFAULT_MODEL, new=ahead, join=join)
            yield session
            store.finish_build()
            store.totals()


def recover(store: Store) -> None:
    """Make the graph ready for questions, or wait a while for the writer that is doing so."""
    try:
        with open_session(store, timeout=LONGEST_WAIT):
            pass
    except Timeout:
        raise NotReadyError("The graph is still being built by another process; ask again soon.") from None


def _open_graph(store: Store, join: bool) -> None:
    try:
        refuse_other_database(store, join=join)
        ensure_schema(store.connection)
    except DamagedStoreError:
        if not store.journal.header():
            raise
        store.home.server.erase()


class Session:
    """Collects the `changes` recorded and the `notices` for the user."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.root = store.home.source
        self.changes: Counter[str] = Counter()
        self.notices: list[str] = []
        self.problems: dict[str, Problem] = {}
        """What git showed to be wrong with files, for the next scan to store."""

    @property
    def selection(self) -> Selection:
        return Selection(self.store.header.settings)

    def recover(self, model: str = DEFAULT_MODEL, *, new: bool = False, join: bool = False) -> None:
        def blank() -> Header:
            return new_header(os.urandom(8).hex(), self._settings_on_disk() or Settings(), model=model)

        store = self.store
        if not store.home.registered:
            store.home.register(None)
        if new:
            return store.begin(blank())
        if not store.connection.local:
            self._before_sharing(join)
        self.changes += reconcile(store, blank, self.notices)
        self.repair_future()
        if not store.info.building and store.home.id != store.header.vault:
            store.home = store.home.register(store.header.vault)
        return None

    @cached_property
    def checkout(self) -> Checkout | None:
        """None outside git, and for a folder that its repository ignores."""
        checkout = read_checkout(self.root)
        return None if checkout and is_ignored_folder(self.root, checkout) else checkout

    @cached_property
    def following(self) -> Following:
        return following(self.store, self.checkout, None, [])

    @property
    def commits_only(self) -> bool:
        """Whether the working tree must not be recorded: on an outside server, it would become everyone's present."""
        return not self.store.connection.local and self.checkout is not None

    def view(self) -> View:
        """Of the graph as this session has left it so far."""
        return View(self.store.connection, self.store.info, {})

    def notice(self, *message: Message) -> None:
        if (said := say(message)) not in self.notices:
            self.notices.append(said)

    def wanted_settings(self) -> Settings:
        """Those of `backstory.toml`. Another branch's file cannot reveal a note, nor change a shared graph at all."""
        stored = self.store.header.settings
        if self.following.elsewhere and self.commits_only:
            return stored
        settings = self._settings_on_disk() or stored
        if not self.following.elsewhere:
            return settings
        added = (pattern for pattern in settings.ignore if pattern not in stored.ignore and not pattern.startswith("!"))
        return structs.replace(settings, ignore=(*stored.ignore, *added), include=stored.include)

    def adopt_settings(self, *, model: str | None = None, rebuild: bool = False) -> None:
        """Derive everything again if `backstory.toml` or the model is not what the graph was made with."""
        header = self.store.header
        wanted = structs.replace(header, settings=self.wanted_settings(), model=model or header.model)
        if wanted != header or rebuild:
            if self.commits_only:
                require_shareable(self.root, self.checkout, wanted.settings, self.log())
                refuse_private_ignore(
                    self.root, wanted.settings, [note.path for note in self.store.ledger.live if note.committed]
                )
            self.rewrite(self.log(), wanted)
        if wanted.settings != header.settings and self.store.info.started:
            self.notices.append(f"{SETTINGS_FILE} has changed, so every layer was read again.")
        if self.commits_only:
            paths = [note.path for note in self.store.ledger.live]
            refuse_private(private_paths(self.root, self.checkout, wanted.settings, paths))

    def log(self) -> Iterable[Entry]:
        """The whole journal, after checking every frame: if it has rotted, the graph still has what it lost."""
        if not self.store.journal.repair():
            self.recover()
        return self.store.journal.read()

    def rewrite(self, entries: Iterable[Entry], header: Header | None = None, *, erase: bool = False) -> None:
        """Replace the log, and derive the graph from the new one."""
        store = self.store
        store.header = store.journal.rewrite(header or store.header, entries)
        store.rebuild(erase=erase)

    def record(self, entries: Iterable[Entry]) -> None:
        lost: list[str] = []
        self.changes += self.store.record(keeping_vectors(entries, self.store.ledger, self.stored, lost))
        if lost and self.store.header.model == NO_MODEL:
            self.notice(
                f"The body of {some(set(lost))} has changed, so no vector finds it until it is given a new one."
            )

    def tracker(self, *, explicit: bool = False) -> Tracker:
        """An `explicit` write may say again what was forgotten."""
        store = self.store
        forgotten = () if explicit else store.header.forgotten
        return Tracker(store.ledger, store.info.moment, lambda layer: self.stored(layer).text or "", forgotten)

    def stored(self, layer: str) -> Change:
        return next(changes_of(self.store.connection, [layer]))

    def timed(
        self, tracker: Tracker, changeset: Changeset, at: datetime | None, *, force: bool = False
    ) -> Iterator[Entry]:
        """A changeset's entries, at the time that the user chose if there is one. That time is never moved."""
        last = tracker.last
        for entry in tracker.entries(structs.replace(changeset, at=at or changeset.at), force=force):
            if at and at <= last:
                raise too_early(at, last)
            yield entry

    def _settings_on_disk(self) -> Settings | None:
        return read_settings(self.root) if self.root.is_dir() else None

    def _before_sharing(self, join: bool) -> None:
        """Before an outside server is filled from the journal, give that today's settings, and check what it holds."""
        store = self.store
        if not (header := store.journal.header()):
            return
        if not (info := read_info(store.connection)):
            store.journal.repair()
            settings = self._settings_on_disk() or header.settings
            require_shareable(self.root, self.checkout, settings, store.journal.read())
            if settings != header.settings:
                store.journal.rewrite(structs.replace(header, settings=settings), store.journal.read())
        elif not (join or info.journal.startswith(f"{header.lineage}.") or self.checkout):
            raise RefusedError(
                f"A folder outside git has one writer, which is now {info.source} elsewhere; to take over, run ",
                Command("index", join=True),
                ".",
            )

    def repair_future(self) -> None:
        store, now = self.store, datetime.now(UTC)
        if not (store.info.moment and is_ahead(store.info.moment, now)):
            return
        now = max(now, native(store.connection.read("vault/clock")[0]["now"]))
        if times := true_times(self.log(), now):
            copy = store.journal.set_aside()
            self.rewrite(redated(store.journal.read(), times))
            self.notice(
                f"Some changes were dated {min(times):%Y-%m-%d} or later, by a clock that was ahead, and now have "
                f"today's date. The journal as it was is at {copy}."
            )


def too_early(at: datetime, last: datetime) -> UsageError:
    return UsageError(
        Option("at"),
        f" {at.isoformat()} is not after the last recorded change, {last.isoformat()}; time only moves forward.",
    )
