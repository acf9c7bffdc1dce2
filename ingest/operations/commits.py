"""Recording the followed branch's commits."""

import os
import posixpath
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import chain, islice, takewhile

from msgspec import structs

from ...graph.domain.messages import Command, say, some
from ...graph.domain.times import TICK
from ...graph.results import Problem
from ...graph.system.git import commit_named
from ..log.records import Branch, Change, Entry, LateCommit, Moment, last_changes
from ..replay.ledger import Ledger
from ..settings import Settings
from ..sources.changeset import Attribution, Changeset, Reader
from ..sources.folder import list_folder
from ..sources.git.history import History, unseen_commits
from ..sources.git.objects import list_commits, open_blobs, tree
from ..sources.identity import Tracker
from ..sources.selection import Selection
from .session import Session


def record_commits(session: Session, since: datetime | None = None, on_disk: Collection[str] | None = None) -> None:
    """Replay the unseen commits; on a first run, what came before `since` counts as one."""
    store, (checkout, _, elsewhere) = session.store, session.following
    last = store.info.head
    is_new = checkout and checkout.head not in (None, last) and not elsewhere
    if not (checkout and is_new and (commits := unseen_commits(checkout, last, store.seen))):
        return _record_branch(session)
    if since and not last:
        commits = commits[max((at for at, c in enumerate(commits) if c.seconds < since.timestamp()), default=0) :]
    live, tracker = store.ledger.live, session.tracker()
    # A note that was moved before it was ever committed leaves no old path in git's diff.
    tracker.vanished = [
        note.path for note in live if not note.committed and not os.path.lexists(session.root / note.path)
    ]
    base = commits[0].parents[:1]
    is_tied = base and last and (commit_named(checkout.top, last) or store.seen(base))
    replacing = [note.path for note in live if note.committed] if last and not is_tied else None
    if on_disk is None:
        on_disk = list_folder(session.root, session.selection).files

    with open_blobs(checkout.top) as blobs:
        history = History(checkout, blobs, session.selection, commits, on_disk, last, replacing)
        session.record(chain(_branch_entry(session), _entries(session, tracker, history.changesets(), len(commits))))
    _report_filtered(session, history.filtered)
    if not last and (former := history.moved_in()):
        folder = checkout.top / posixpath.commonpath([checkout.prefix, *former])
        session.notices.append(
            say(
                f"Some notes moved into this folder from elsewhere in the repository: {some(former)}. "
                "For their earlier history, run ",
                Command("index", vault=str(folder), new=True),
                ".",
            )
        )
    return None


def record_revealed(session: Session, before: Settings) -> None:
    """Record the committed notes that were ignored `before`, where no scan of the folder will."""
    checkout, _, elsewhere = session.following
    if not (session.commits_only and checkout and checkout.head) or elsewhere:
        return
    was_ignored, selection = Selection(before).ignores, session.selection
    with open_blobs(checkout.top) as blobs:
        files: dict[str, Reader | None] = {
            path: partial(blobs.text, blob)
            for path, blob in tree(checkout.top, checkout.head, checkout.prefix).items()
            if was_ignored(path) and path in selection
        }
        changeset = Changeset(at=datetime.now(UTC), files=files, attribution=Attribution("No longer ignored"))
        session.record(session.tracker().entries(changeset))


def skip_commits(session: Session) -> None:
    """Take everything up to HEAD as seen."""
    checkout, _, elsewhere = session.following
    info = session.store.info
    if checkout and checkout.head not in (None, info.head) and info.moment and not elsewhere:
        session.record([Moment(at=info.moment, head=checkout.head)])
    _record_branch(session)


def report_shallow(session: Session, *, first: bool) -> None:
    if (checkout := session.following.checkout) and session.store.info.shallow:
        cure = Command("index", history="all"), " takes in the earlier commits."
        if not checkout.shallow:
            session.notices.append(say("The clone was shallow when it was first indexed; ", cure))
        elif first:
            session.notices.append(
                say("This clone is shallow, so history starts late. After `git fetch --unshallow`, ", cure)
            )


def record_earlier_commits(session: Session) -> None:
    """Put the commits from before the first recorded one at the start of the journal. Notes keep their ids."""
    store, checkout = session.store, session.following.checkout
    start = next((entry for entry in session.log() if isinstance(entry, Moment)), None)
    known = checkout and start and start.commit and commit_named(checkout.top, start.commit)
    if not (checkout and start and known and (commits := list_commits(checkout.top, "--first-parent", known))[1:]):
        session.notices.append(
            "There are no earlier commits to take in: the record does not begin at one with a parent."
        )
        return
    opening = list(takewhile(lambda entry: not isinstance(entry, Moment), store.journal.read()))
    kept = {entry.path: entry for entry in opening if isinstance(entry, Change)}

    with open_blobs(checkout.top) as blobs:
        history = History(
            checkout, blobs, session.selection, commits, list_folder(session.root, session.selection).files
        )

        def earlier() -> Iterator[Entry]:
            latest = (start.at - TICK * left for left in reversed(range(len(commits))))
            changesets = (
                structs.replace(changeset, at=at if at == start.at else min(changeset.at, at))
                for changeset, at in zip(history.changesets(), latest, strict=True)
            )
            return _entries(session, Tracker(Ledger(), None, str, store.header.forgotten), changesets, len(commits))

        ids = {
            id: kept.pop(path).note if path in kept else None
            for id, (path, live) in last_changes(earlier()).items()
            if live
        }

        def joined() -> Iterator[Entry]:
            yield from (entry for entry in opening if isinstance(entry, Branch))
            for entry in earlier():
                if isinstance(entry, Change | LateCommit):
                    if id := ids.get(entry.note, entry.note):
                        yield structs.replace(entry, note=id)
                    continue
                if isinstance(entry, Moment) and entry.at == start.at:
                    yield from kept.values()  # those that git no longer gives, being ignored now
                yield entry
            yield from islice(store.journal.read(), len(opening) + 1, None)

        session.rewrite(joined())
    session.notices.append(f"{len(commits) - 1:,} earlier commits were taken in, so layers have new numbers.")


def _branch_entry(session: Session) -> list[Entry]:
    branch = session.following.branch
    return [Branch(name=branch)] if branch and branch != session.store.info.branch else []


def _record_branch(session: Session) -> None:
    if entries := _branch_entry(session):
        session.record(entries)


def _entries(session: Session, tracker: Tracker, changesets: Iterable[Changeset], total: int) -> Iterator[Entry]:
    unread: dict[str, Problem] = {}
    for done, changeset in enumerate(changesets, 1):
        yield from tracker.entries(changeset)
        unread |= tracker.problems
        session.store.progress("Reading git history", done, total)
    if unread:
        cause = next(iter(unread.values())).message.partition(";")[0]
        session.notice(f"Some committed versions of {some(unread)} could not be read ({cause}), and are left out.")


def _report_filtered(session: Session, filtered: dict[str, str]) -> None:
    for path, name in filtered.items():
        message = f"git stores it through the filter {name}, so only the versions seen on disk are recorded"
        session.problems[path] = Problem(path=path, line=None, severity="warning", code="no_history", message=message)
    if filtered:
        session.notice(
            f"The history of {some(filtered)} cannot be read, since git stores it through a filter "
            f"({some(set(filtered.values()))}); versions are recorded as they are seen on disk."
        )
