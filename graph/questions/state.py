"""`state`: the latest snapshots, and the notes that they do not cover."""

from collections.abc import Sequence

from ..domain.messages import Command
from ..results import Ref, State
from ..view.view import View

STATE_LIMIT = 50


def state(view: View, limit: int | None = STATE_LIMIT) -> State:
    latest: dict[str | None, Ref] = {}
    for snapshot in view.refs(Ref, view.select("date", snapshots=True)[1]):
        latest.setdefault(snapshot.project, snapshot)
    snapshots = [snapshot.layer_id for snapshot in latest.values()]

    total, ids = view.select("date", limit=None if snapshots else limit)
    if snapshots:
        covered = {*snapshots, *(id for ids in coverage(view, snapshots, ids).values() for id in ids)}
        ids = [id for id in ids if id not in covered]
        total = len(ids)
    elif total:
        view.notice(
            "There is no snapshot here, so every note is listed; ", Command("summarize", snapshot=True), " makes one."
        )
    notes = view.refs(Ref, ids[:limit])
    view.cut_short(len(notes), total)
    return State(snapshots=list(latest.values()), notes=notes, total=total, notices=view.notices)


def coverage(view: View, summaries: Sequence[str] | None, layers: Sequence[str]) -> dict[str, list[str]]:
    """For each snapshot or summary (of all, if None), oldest first, those of `layers` that it can stand in for."""
    return {row["id"]: row["covered"] for row in view.ask("time/coverage", summaries=summaries, ids=layers)}
