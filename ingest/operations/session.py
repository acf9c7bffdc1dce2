"""One writer's locked session: recover, adopt the settings, then record what git and the folder have to say."""

import os
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial

from filelock import Timeout
from msgspec import json, structs

from ...graph.domain.errors import RefusedError, UsageError
from ...graph.domain.messages import Command, Option
from ...graph.embedding import DEFAULT_MODEL
from ...graph.server import DamagedStoreError
from ...graph.view.readiness import LONGEST_WAIT, NotReadyError
from ..log.records import Change, Entry, Header, Moment, new_header
from ..settings import SETTINGS_FILE, Settings, read_settings
from ..sources.changeset import Changeset, Reader
from ..sources.folder import Listing, list_folder, read_file
from ..sources.git import Repository, head_of
from ..sources.given_vectors import keeping_vectors
from ..sources.identity import Tracker
from ..sources.last_scan import LastScan, trusted
from ..sources.selection import Selection
from ..store.dump import changes_of
from ..store.recovery import reconcile, refuse_other_database
from ..store.schema import ensure_schema
from ..store.store import Store

MANY_NOTES = 10  # from this many on, a folder found empty is likelier unmounted than emptied


@contextmanager
def open_session(
    store: Store, *, model: str | None = None, join: bool = False, ahead: bool = False, timeout: float = -1
) -> Iterator["Session"]:
    """`model` is used only if the vault is new.

    A caller that records before it asks the graph anything may go `ahead` of a new vault's server, while that starts.
    """
    with store.locked(timeout):
        ahead = ahead and not store.journal.path.exists() and store.connection.begin_if_new()
        if not ahead:
            _open_graph(store, join)
        with store.server_locked():
            session = Session(store)
            session.recover(model or DEFAULT_MODEL, new=ahead)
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

    @property
    def selection(self) -> Selection:
        return Selection(self.store.header.settings.ignore)

    def recover(self, model: str = DEFAULT_MODEL, *, new: bool = False) -> None:
        def blank() -> Header:
            return new_header(os.urandom(8).hex(), self._settings_on_disk() or Settings(), model=model)

        store = self.store
        if not store.home.registered:
            store.home.register(None)
        if new:
            store.begin(blank())
        else:
            self.changes += reconcile(store, blank, self.notices)
        if not store.info.building and store.home.id != store.header.vault:
            store.home = store.home.register(store.header.vault)

    def adopt_settings(self, *, model: str | None = None, rebuild: bool = False) -> None:
        """Derive everything again if `backstory.toml` or the model is not what the graph was made with."""
        header = self.store.header
        wanted = structs.replace(
            header, settings=self._settings_on_disk() or header.settings, model=model or header.model
        )
        if wanted != header or rebuild:
            self.rewrite(self.log(), wanted)
        if wanted.settings != header.settings and self.store.info.started:
            self.notices.append(f"{SETTINGS_FILE} has changed, so every layer was read again.")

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
        self.changes += self.store.record(keeping_vectors(entries, self.store.ledger, self.stored))

    def tracker(self) -> Tracker:
        return Tracker(self.store.ledger, self.store.info.moment, lambda layer: self.stored(layer).text or "")

    def stored(self, layer: str) -> Change:
        return next(changes_of(self.store.connection, [layer]))

    def record_commits(self, since: datetime | None = None) -> str | None:
        """Replay the unseen commits; on a first run, what came before `since` counts as one. Returns HEAD."""
        head, last = head_of(self.root), self.store.info.head
        if not head or head == last:
            return head
        with Repository(self.root, self.selection) as repository:
            commits = repository.unseen(head, last, self._seen)
            if since and not last:
                early = [at for at, commit in enumerate(commits) if commit.seconds < since.timestamp()]
                commits = commits[max(early, default=0) :]
            if commits:
                tracker = self.tracker()
                live = self.store.ledger.live
                # A note that was moved before it was ever committed leaves no old path in git's diff.
                tracker.vanished = [n.path for n in live if not n.committed and not os.path.lexists(self.root / n.path)]
                changesets = repository.changesets(
                    commits, last, [n.path for n in live if n.committed], datetime.now(UTC)
                )
                self.record(self._reported(changesets, tracker, len(commits)))
        return head

    def skip_commits(self, head: str) -> None:
        """Take everything up to `head` as seen."""
        if moment := self.store.info.moment:
            self.record([Moment(at=moment, head=head)])

    def list_files(self, *, allow_empty: bool) -> tuple[Listing, int]:
        """The folder's notes, and when they were listed."""
        listed_at = time.time_ns()
        listing = list_folder(self.root, Selection((self._settings_on_disk() or Settings()).ignore))
        if not listing.files and not allow_empty and (known := len(self.store.ledger.live)) >= MANY_NOTES:
            raise RefusedError(
                f"{self.root} has no notes, where it had {known:,}; if they are deleted, not just unmounted, run ",
                Command("index", allow_empty=True),
                ".",
            )
        return listing, listed_at

    def record_folder(
        self,
        listing: Listing,
        listed_at: int,
        *,
        at: datetime | None = None,
        reason: str | None = None,
        head: str | None,
    ) -> None:
        """Record how the folder differs from the graph."""
        store = self.store
        last = LastScan.load(store.home.last_scan)
        problems = dict(listing.problems)
        if (last.token, last.signatures) == (store.token, listing.files):
            before = store.info.unreadable_files
            problems |= {problem.path: problem for problem in before if problem.path in listing.files}
        else:
            tracker = self.tracker()
            known = tracker.digests()
            files: dict[str, Reader | None] = {
                path: partial(read_file, self.root, path)
                for path, signature in listing.files.items()
                if path not in known or last.digest_of(path, signature) != known[path]
            }
            files |= dict.fromkeys(path for path in known.keys() - listing.files.keys() if not listing.hides(path))
            self.record(self.timed(tracker, Changeset(at=datetime.now(UTC), files=files, reason=reason, head=head), at))
            problems |= tracker.problems
            digests = {path: digest for path, digest in tracker.digests().items() if path not in problems}
            LastScan(store.token, trusted(listing.files, listed_at), digests).save(store.home.last_scan)
        store.annotate(
            unreadable=json.encode(sorted(problems.values(), key=lambda p: p.path)).decode(), source=store.home.label
        )

    def timed(
        self, tracker: Tracker, changeset: Changeset, at: datetime | None, *, force: bool = False
    ) -> Iterator[Entry]:
        """A changeset's entries, at the time that the user chose if there is one. That time is never moved."""
        last = tracker.last
        for entry in tracker.entries(structs.replace(changeset, at=at or changeset.at), force=force):
            if at and at <= last:
                raise too_early(at, last)
            yield entry

    def _reported(self, changesets: Iterable[Changeset], tracker: Tracker, total: int) -> Iterator[Entry]:
        for done, changeset in enumerate(changesets, 1):
            yield from tracker.entries(changeset)
            self.store.progress("Reading git history", done, total)

    def _seen(self, commits: list[str]) -> set[str]:
        return set(self.store.connection.read("vault/seen", commits=commits)[0]["seen"])

    def _settings_on_disk(self) -> Settings | None:
        return read_settings(self.root) if self.root.is_dir() else None


def too_early(at: datetime, last: datetime) -> UsageError:
    return UsageError(
        Option("at"),
        f" {at.isoformat()} is not after the last recorded change, {last.isoformat()}; time only moves forward.",
    )
