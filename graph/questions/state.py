"""`state`: the latest snapshots, and whatever they cannot have known."""

from collections.abc import Sequence

from ..reading import Reading
from ..results import Ref, State


def state(reading: Reading, limit: int | None) -> State:
    latest: dict[str | None, Ref] = {}
    for snapshot in reading.refs(Ref, reading.select("date", snapshots=True)[1]):
        latest.setdefault(snapshot.project, snapshot)
    snapshots = [snapshot.layer_id for snapshot in latest.values()]

    total, ids = reading.select("date", limit=None if snapshots else limit)
    if snapshots:
        covered = {*snapshots, *(id for ids in coverage(reading, snapshots, ids).values() for id in ids)}
        ids = [id for id in ids if id not in covered]
        total = len(ids)
    elif total:
        reading.notice(
            "There is no snapshot here, so every note is listed; `backstory summarize --snapshot` makes one."
        )
    notes = reading.refs(Ref, ids[:limit])
    reading.cut_short(len(notes), total)
    return State(snapshots=list(latest.values()), notes=notes, total=total, notices=reading.notices)


def coverage(reading: Reading, summaries: Sequence[str] | None, layers: Sequence[str]) -> dict[str, list[str]]:
    """For each snapshot or summary (of all, if None), oldest first, those of `layers` that it can stand in for."""
    return {row["id"]: row["covered"] for row in reading.ask("time/coverage", summaries=summaries, ids=layers)}
