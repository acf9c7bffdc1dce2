"""A note's dates: in its fields, in its file name, and the range it summarizes."""

import re
from contextlib import suppress
from datetime import date, tzinfo
from functools import lru_cache
from operator import attrgetter

from ...graph.text.periods import MAX_DATE_LENGTH, DateOrder, day_in, parse_period
from ..settings import Settings
from .links import without_links
from .note import When
from .values import Written, texts

_IN_FOLDERS = re.compile(
    r"(?:^|/)((?:19|20)\d\d)[-/](\d\d?)(?:[- ][^\W\d]+)?/(\d\d?)(?:[- ][^\W\d]{3,9})?(?:/[^/]+)?\.\w+$"
)
_REMARK = re.compile(r"(?<=^\d{4}-\d\d-\d\d),? +\(?(?![ap]t? )[a-z]{3}.*", re.IGNORECASE)
_BEFORE_NEXT_DAY = re.compile(r"(?<=\d), ?(?=\d{4}-\d)")
_IN_BRACKETS = re.compile(r"\[\[\d{4}/\d\d?(?:/\d\d?)?\]\]")
_THROUGH = re.compile(r"\.\.\.?|--|[/–—,]| - | to | through ", re.IGNORECASE)


def read_date(value: Written, settings: Settings) -> When:
    """Raises `ValueError` with the cause and the cure."""
    text = _unlinked(", ".join(texts(value)))
    return _when(text[1:-1] if text[:1] + text[-1:] == "()" else text, settings.zone, settings.date_order)


def read_first(value: Written, settings: Settings) -> When:
    """Like `read_date`, and the earliest of a list."""
    return min(_listed(value, settings), key=attrgetter("instant"))


def read_last(value: Written, settings: Settings) -> When:
    """Like `read_date`, and the latest of a list: some authors add a date for each revision."""
    return max(_listed(value, settings), key=attrgetter("instant"))


def _listed(value: Written, settings: Settings) -> list[When]:
    return [
        read_date(_REMARK.sub("", item), settings) for text in texts(value) for item in _BEFORE_NEXT_DAY.split(text)
    ]


def date_in_name(name: str, settings: Settings) -> When | None:
    """The first full date in a file name."""
    day = day_in(name, settings)
    return When(day.start, day.first_day, day.text) if day else None


def date_in_folders(path: str, settings: Settings) -> When | None:
    """The day of `2024/05/12.md`, `2024-05/12.md` or `2024/05/12/post.md`."""
    with suppress(ValueError):
        if found := _IN_FOLDERS.search(path):
            return read_date("-".join(found.groups()), settings)
    return None


def read_range(value: Written, settings: Settings) -> tuple[date, date]:
    """The first and last day of one period, or of two and all between. Raises `ValueError`."""
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value, key=lambda key: key.lower() in ("to", "end", "until"))]
    text = _unlinked("..".join(texts(value)))[: 2 * MAX_DATE_LENGTH]
    # `/` also parts the numbers of one date, so each place where the text could divide is tried.
    halves = [(text, text), *((text[: gap.start()], text[gap.end() :]) for gap in _THROUGH.finditer(text))]
    problem = f"{text!r} is not a period; write it like 2025-03, 2025-Q1 or 2025-01-15/2025-02-01"
    for pair in halves:
        try:
            first, last = (parse_period(half, settings.zone, settings.date_order) for half in pair)
        except ValueError as error:
            problem = str(error) if "date_order" in str(error) else problem
            continue
        if first.first_day > last.last_day:
            raise ValueError(f"{text!r} ends before it starts; put the earlier date first")
        return first.first_day, last.last_day
    raise ValueError(problem)


def _unlinked(text: str) -> str:
    """A date may be a link to its daily note. In `[[2025/03/01]]`, though, the folders are part of the date."""
    return text if _IN_BRACKETS.fullmatch(text) else without_links(text)


@lru_cache(maxsize=4096)
def _when(text: str, zone: tzinfo, date_order: DateOrder | None) -> When:
    period = parse_period(text, zone, date_order)
    return When(period.start, period.first_day, period.text)
