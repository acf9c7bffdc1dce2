"""Repairs a log that was written while the clock was ahead."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta

from msgspec import structs

from ...graph.domain.times import EARLIEST, TICK
from .records import Change, Entry, LateCommit, Moment

TOLERANCE = timedelta(days=1)
OLDEST_TRUE_TIME = datetime(2026, 1, 1, tzinfo=UTC)  # a clock that is earlier than this code is the one that is wrong


def is_ahead(moment: datetime, now: datetime) -> bool:
    return now > OLDEST_TRUE_TIME and moment > now + TOLERANCE


def true_times(entries: Iterable[Entry], now: datetime) -> dict[datetime, datetime]:
    """A time just before `now` for each moment in the future, if those stand apart from the rest.

    Moments that run on from before `now` to after it mean that the clock is behind now, and nothing is repaired.
    """
    moments = list(dict.fromkeys(entry.at for entry in entries if isinstance(entry, Moment)))
    future = [at for at in moments if at > now]
    if not future or future[0] - now < max(TOLERANCE, future[-1] - future[0]):
        return {}
    start = max(now - TICK * len(future), max((at for at in moments if at <= now), default=EARLIEST) + TICK)
    return {at: start + TICK * number for number, at in enumerate(future)}


def redated(entries: Iterable[Entry], times: dict[datetime, datetime]) -> Iterator[Entry]:
    for entry in entries:
        moved = isinstance(entry, Change | LateCommit | Moment) and entry.at and times.get(entry.at)
        yield structs.replace(entry, at=moved) if moved else entry
