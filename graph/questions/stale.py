"""`stale`: notes whose causes have changed since they were written."""

from copy import copy
from datetime import datetime
from itertools import filterfalse

from msgspec.structs import asdict

from ..db.connection import Row
from ..domain.edges import Basis, with_past
from ..domain.ids import note_of
from ..domain.messages import Command, Option
from ..results import Ref, Shift, Stale, StaleNote
from ..view.view import View

MOST_MADE_STALE = 20


def stale(view: View, limit: int | None, basis: Basis) -> Stale:
    scope = view.scope()
    found = view.shifts(scope, basis)
    notes = _described(view, found["moved"])
    if not found["checked"] and scope != []:
        cure = () if basis == "likely" else (" ", Option("basis", "likely"), " takes likely causes too.")
        view.notice("There was nothing to check: none of these notes has a cause, or summarizes another.", *cure)
    elif not notes and scope != []:
        view.notice("None of these notes rests on one that has since been rewritten, superseded or deleted.")
    view.cut_short(len(notes[:limit]), len(notes))
    return Stale(notes=notes[:limit], notices=view.notices)


def made_stale(view: View, note: str, before: datetime) -> list[StaleNote]:
    """The notes that a change to one note has made stale since `before`, or stale for a new reason."""

    def key(row: Row) -> tuple[str, str, str]:
        return row["layer"], note_of(row["now"]), row["how"]

    resting = view.ask("time/resting_on", id=note, types=with_past("FOLLOWS", "SUMMARIZES"))[0]["ids"]
    if not (resting and (rows := view.shifts(resting)["moved"])):
        return []
    earlier = copy(view)
    earlier.moment = before
    known = set(map(key, earlier.shifts(resting)["moved"]))
    notes = _described(view, [row for row in rows if key(row) not in known])
    if len(notes) > MOST_MADE_STALE:
        view.notice(f"{len(notes):,} notes are now stale; ", Command("stale"), " lists them all.")
    return notes[:MOST_MADE_STALE]


def _described(view: View, rows: list[Row]) -> list[StaleNote]:
    """Those whose causes moved most come first."""
    rewritten = {(row["then"], row["now"]) for row in rows if row["how"] == "rewritten"}
    texts = view.texts(layers := {id for pair in rewritten for id in pair})
    lines = {id: set(texts[id].whole.split("\n")) for id in layers}
    length = {id: sum(map(len, held)) for id, held in lines.items()}
    sizes = {(then, now): _size(lines[then], lines[now], max(length[then], length[now])) for then, now in rewritten}

    causes = {ref.layer_id: ref for ref in view.refs(Ref, {row["now"] for row in rows})}
    because: dict[str, list[Shift]] = {}
    for row in rows:
        said = {key: row[key] for key in ("how", "basis", "evidence", "in_cause")}
        shift = Shift(**asdict(causes[row["now"]]), **said, size=sizes.get((row["then"], row["now"]), 1.0))
        because.setdefault(row["layer"], []).append(shift)
    extras: dict[str, Row] = {
        id: {"because": sorted(shifts, key=lambda shift: (-shift.size, shift.path))} for id, shifts in because.items()
    }
    return sorted(view.refs(StaleNote, extras, extras), key=lambda note: (-note.because[0].size, note.path))


def _size(old: set[str], new: set[str], length: int) -> float:
    """The share of the text that differs, counted in the words that only one side's changed lines have."""
    lost, gained = (" ".join(lines).split() for lines in (old - new, new - old))
    moved = max(
        len(" ".join(filterfalse(set(other).__contains__, side))) for side, other in ((lost, gained), (gained, lost))
    )
    return round(min(moved / max(length, 1), 0.999), 4)
