"""The moment at which each commit is recorded."""

from collections.abc import Sequence
from datetime import UTC, datetime

from .objects import Commit

LONGEST_STEP_BACK = 365 * 86_400  # clocks disagree by less; a commit that much older than its parent had none


def plausible_times(commits: Sequence[Commit], after: int, present: datetime) -> list[datetime]:
    """A commit dated in the future, or long before the one it comes `after`, takes the time of the next that is not."""
    seconds: list[int | None] = []
    for commit in commits:
        plausible = after - LONGEST_STEP_BACK <= commit.seconds <= present.timestamp()
        seconds.append(commit.seconds if plausible else None)
        after = max(after, commit.seconds) if plausible else after
    times, following = [], present
    for own in reversed(seconds):
        following = following if own is None else datetime.fromtimestamp(own, UTC)
        times.append(following)
    return times[::-1]


def arrival(commits: Sequence[Commit], tips: dict[str, int], present: datetime) -> datetime:
    """When the first of these commits reached the branch in this clone, as far as its `tips` tell."""
    known = [datetime.fromtimestamp(tips[commit.id], UTC) for commit in commits if commit.id in tips]
    return min([present, *known])
