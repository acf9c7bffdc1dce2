"""When a sentence was written, which is often not its note's date."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

from ..db.connection import Row
from ..results import Ref
from ..text.sentences import folded, is_same, paragraphs, parts, probe
from ..view.view import View


class Placed(NamedTuple):
    """A sentence of a note, with the day of the dated heading above it."""

    note: Ref
    sentence: str
    day: date | None


def written(view: View, placed: Sequence[Placed], *, moves: bool = True) -> list[str | None]:
    """The day of each one's heading; else its note's, if it was there from the first; else its first recording's."""
    days = {at: day for at, it in enumerate(placed) if (day := heading_day(view, it.day) or _as_first_written(it.note))}
    rest = [at for at in range(len(placed)) if at not in days]
    asked = [_asked(placed[at]) for at in rest]
    for row in view.ask("search/earlier_wordings", sentences=asked) if asked else ():
        it = placed[at := rest[row["index"]]]
        since = _first_recorded(it.sentence, row)
        if moves and row["moved_from"] and since == row["surely"] and not (since == row["start"] and it.note.date):
            [origin] = view.refs(Ref, [row["moved_from"]])
            days[at] = written(view, [Placed(origin, it.sentence, None)], moves=False)[0] or ""
        elif since == row["start"] and row["first_date"]:
            days[at] = row["first_date"][:10]
        else:
            days[at] = day_of(view, datetime.fromisoformat(since))
    return [days.get(at) or None for at in range(len(placed))]


def heading_day(view: View, day: date | None) -> str | None:
    """A heading that is dated after the moment names a plan, not the day of writing."""
    return day.isoformat() if day and day.isoformat() <= day_of(view, view.moment) else None


def day_of(view: View, moment: datetime) -> str:
    return moment.astimezone(view.vault.calendar.zone).date().isoformat()


def _as_first_written(note: Ref) -> str | None:
    return note.date[:10] if note.date and note.layer == 1 else None


def _asked(placed: Placed) -> Row:
    words, layer = probe(placed.sentence), placed.note.layer_id
    return {"layer": layer, "words": folded(placed.sentence), "probe": words, "least": (len(words) + 1) // 2}


def _first_recorded(sentence: str, row: Row) -> str:
    words, seen = probe(sentence), set()
    for since, text in row["before"]:
        for paragraph in paragraphs(text):
            is_worth_reading = paragraph not in seen and _may_hold(paragraph, words)
            if is_worth_reading and any(is_same(part.text, sentence) for part in parts(paragraph)):
                return str(since)
            seen.add(paragraph)
    return str(row["surely"] or row["start"])


def _may_hold(paragraph: str, words: list[str]) -> bool:
    """Far quicker than splitting it into sentences."""
    plain = paragraph.lower() if paragraph.isascii() else folded(paragraph)
    return 2 * sum(word in plain for word in words) >= len(words)
