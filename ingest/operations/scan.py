"""Recording how the folder differs from the graph."""

from datetime import UTC, datetime
from functools import partial
from itertools import filterfalse

from msgspec import json

from ...graph.domain.errors import RefusedError
from ...graph.domain.messages import Command, some
from ...graph.domain.times import EARLIEST
from ...graph.results import Problem
from ..settings import SETTINGS_FILE
from ..sources.changeset import Attribution, Changeset, Reader
from ..sources.folder import Listing, list_folder, read_file
from ..sources.git.objects import tree
from ..sources.git.worktree import ignored_on
from ..sources.last_scan import LastScan, trusted
from ..sources.selection import Selection
from .privacy import private_paths
from .session import Session

MANY_NOTES = 10  # from this many on, losing most of them is likelier a fault than meant


def list_notes(session: Session, *, allow_empty: bool) -> Listing:
    """The folder's notes. Raises if most of them have vanished, unless `allow_empty`."""
    selection = Selection(session.wanted_settings())
    listing = list_folder(session.root, selection)
    store = session.store
    if (
        allow_empty
        or session.commits_only
        or not store.info.moment
        or 2 * len(listing.files) >= store.totals()["notes"]
    ):
        return listing
    expected = {note.path for note in store.ledger.live if note.path in selection and not listing.hides(note.path)}
    checkout = session.following.checkout
    if checkout and checkout.head and checkout.head != (LastScan.load(store.home.last_scan).head or store.info.head):
        expected &= tree(checkout.top, checkout.head, checkout.prefix).keys()  # a commit or a checkout took the rest
    if len(expected) >= MANY_NOTES and 2 * len(listing.files) < len(expected):
        raise RefusedError(
            f"{session.root} has {len(listing.files):,} of its {len(expected):,} notes; if the rest are deleted, "
            "and not just unmounted or still syncing, run ",
            Command("index", allow_empty=True),
            ".",
        )
    return listing


def record_folder(session: Session, listing: Listing, *, at: datetime | None = None, reason: str | None = None) -> None:
    store, (checkout, branch, elsewhere) = session.store, session.following
    last = LastScan.load(store.home.last_scan)
    private = _leave_out_private(session, listing, last)
    before = {problem.path: problem for problem in store.info.unreadable_files if problem.path in listing.files}
    problems = {path: problem for path, problem in before.items() if problem.code == "no_history"}
    problems |= session.problems | _inner_repositories(session, listing) | listing.problems
    head = checkout and checkout.head
    if (last.token, last.signatures, last.head, last.private) == (store.token, listing.files, head, private):
        problems = before | problems
    else:
        tracker = session.tracker()
        known = tracker.digests()
        files: dict[str, Reader | None] = {
            path: partial(read_file, session.root, path)
            for path, signature in listing.files.items()
            if path not in known or last.digest_of(path, signature) != known[path]
        }
        files |= dict.fromkeys(path for path in known.keys() - listing.files.keys() if not listing.hides(path))
        where = elsewhere or (last.elsewhere and branch and f"back on branch {branch}")
        changeset = Changeset(
            at=datetime.now(UTC),
            files=files,
            attribution=Attribution(reason or (f"Working tree {where}" if where else None)),
            dates_from=EARLIEST if elsewhere or (checkout and checkout.is_merging) else None,
        )
        session.record(session.timed(tracker, changeset, at))
        if tracker.left_out:
            session.notice(f"Left out, as forgotten: {some(tracker.left_out)}.")
        problems |= tracker.problems
        digests = {path: digest for path, digest in tracker.digests().items() if path not in tracker.problems}
        signatures = trusted(listing.files, listing.listed_at)
        LastScan(store.token, signatures, digests, head, bool(elsewhere), private).save(store.home.last_scan)
    store.annotate(
        unreadable=json.encode(sorted(problems.values(), key=lambda p: p.path)).decode(), source=store.home.label
    )


def _leave_out_private(session: Session, listing: Listing, last: LastScan) -> frozenset[str]:
    """Take from the listing the files that git ignores and that were never recorded, and return their paths."""
    paths, settings = [*listing.files, *listing.problems], session.store.header.settings
    private = private_paths(session.root, session.following.checkout, settings, paths, listing.repositories)
    checkout, branch, elsewhere = session.following
    if elsewhere:  # an older branch may lack the rule
        private |= last.private.intersection(paths)
        if checkout and branch in checkout.branches():
            private |= set(filterfalse(session.selection.includes, ignored_on(checkout, branch or "", paths)))
    recorded = private.intersection(note.path for note in session.store.ledger.notes.values()) if private else set()
    notes = len((private - recorded).intersection(listing.files))
    for path in private - recorded:
        listing.files.pop(path, None)
        listing.problems.pop(path, None)
    if notes:
        session.notice(
            f"Left out {notes:,} note{'s' * (notes > 1)} that git ignores; `include` in {SETTINGS_FILE} takes them in."
        )
    if recorded:
        session.notice(
            f"Git ignores {some(recorded, 10)}, recorded already; name each under `ignore` in {SETTINGS_FILE} "
            "to hide it, or under `include` to keep it."
        )
    return frozenset(private - recorded)


def _inner_repositories(session: Session, listing: Listing) -> dict[str, Problem]:
    folders = [folder for folder in listing.repositories if any(path.startswith(folder) for path in listing.files)]
    if new := set(folders).difference(problem.path for problem in session.store.info.unreadable_files):
        session.notice(
            f"The history of {some(new)} cannot be read from here: it is a submodule, or another repository."
        )
    message = "it is a repository of its own, so only the versions seen on disk are recorded; index it for its history"
    return {
        path: Problem(path=path, line=None, severity="warning", code="no_history", message=message) for path in folders
    }
