"""`index`: record what git and the folder have to say, then fill in the vectors."""

from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from ...graph.domain.errors import NotFoundError, UsageError
from ...graph.domain.filters import Time
from ...graph.domain.messages import Command, Option
from ...graph.domain.times import FOREVER
from ...graph.embedding import NO_MODEL, load_model
from ...graph.results import Problem
from ...graph.view.criteria import period
from ..results import Indexed, Understood
from ..sources.folder import Listing
from ..sources.git.checkout import GitError
from ..store.store import Store
from .advice import advise, understood
from .commits import record_commits, record_earlier_commits, record_revealed, report_shallow, skip_commits
from .following import following
from .scan import list_notes, record_folder
from .session import Session, open_session, too_early


class Recorded(NamedTuple):
    changes: Counter[str]
    """The new layers, by kind of change."""
    notices: list[str]
    understood: Understood | None = None


def record(
    store: Store,
    *,
    reason: str | None = None,
    at: Time = None,
    history: Time = None,
    branch: str | None = None,
    model: str | None = None,
    rebuild: bool = False,
    allow_empty: bool = False,
    join: bool = False,
) -> Recorded:
    """The first phase."""
    require_folder(store.home.source)
    if model and model != NO_MODEL:
        model = str(Path(model).resolve()) if Path(model).is_dir() else model
        load_model(model, store.progress)  # a name that is wrong must not cost the vectors we have
    with open_session(store, model=model, join=join, ahead=True) as session:
        if history == "none" and store.connection.local:
            _tolerate_git_failure(session)
        session.following = following(store, session.checkout, branch, session.notices)
        was, before = structs.replace(store.info), store.token
        first, settings = not was.head, store.header.settings
        listing = list_notes(session, allow_empty=allow_empty)
        session.adopt_settings(model=model, rebuild=rebuild)
        moment = chosen_moment(store, at)
        _record_history(session, history, listing)
        if settings.ignore != store.header.settings.ignore:
            record_revealed(session, settings)
        report_shallow(session, first=first)
        if session.commits_only:
            store.home.last_scan.unlink(missing_ok=True)
            if first or reason or at:
                session.notice(
                    "An outside server takes a branch's commits and explicit writes, never the working tree."
                )
        else:
            if moment and store.info.moment and moment < store.info.moment:
                raise too_early(moment, store.info.moment)
            if store.token != before:  # that took time, in which a commit may have brought files
                listing = list_notes(session, allow_empty=True)
            record_folder(session, listing, at=moment, reason=reason)
            if history == "none":
                skip_commits(session)
        advise(session)
        is_news = not was.started or was.settings != store.info.settings
        return Recorded(session.changes, session.notices, understood(session, listing) if is_news else None)


def report(store: Store, recorded: Recorded, embedded: int, problems: list[Problem]) -> Indexed:
    totals, changes = store.totals(), recorded.changes
    return Indexed(
        notes=totals["notes"],
        added=changes["added"],
        changed=changes["changed"],
        renamed=changes["renamed"],
        deleted=changes["deleted"],
        layers=changes.total(),
        embedded=embedded,
        pending=totals["pending"],
        problems=problems,
        understood=recorded.understood,
        notices=recorded.notices,
    )


def require_folder(root: Path) -> None:
    if not root.is_dir():
        raise NotFoundError(
            f"{root} is not a folder; if the vault has moved, run ", Command("move", "NEW", vault="OLD"), "."
        )


def chosen_moment(store: Store, at: Time) -> datetime | None:
    """The start of the period given as `at`."""
    if at is None:
        return None
    moment = period(at, store.info.calendar, "at").start
    if moment > datetime.now(UTC):
        raise UsageError(Option("at"), f" {at} is in the future; recorded time cannot come back from there.")
    return moment


def _record_history(session: Session, history: Time, listing: Listing) -> None:
    info = session.store.info
    if history == "none":
        if session.commits_only:
            record_commits(session, FOREVER, listing.files)
        return
    if history == "all" and info.head:
        record_earlier_commits(session)
    since = period(history, info.calendar, "history").start if history not in (None, "all") and history else None
    if since and info.head:
        session.notice(
            "A date for ", Option("history"), " shortens only a first index, so every new commit was replayed."
        )
    record_commits(session, since, listing.files)


def _tolerate_git_failure(session: Session) -> None:
    """Leaving history out is the way past a git that is missing or unwilling."""
    try:
        _ = session.checkout
    except GitError:
        session.checkout = None
        session.notice("Without git, the repository's ignore rules are not read; `ignore` keeps notes out.")
