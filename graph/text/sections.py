"""What its heading says of a section: what it is for, in the words that proposals use, and its day."""

import re
from contextlib import suppress
from datetime import UTC, date
from functools import lru_cache
from typing import Literal

from .outline import Outline
from .periods import Calendar, DateOrder, day_in, parse_period

Purpose = Literal["summary", "motivation", "specification", "design", "aside", "listing", "other"]

_PURPOSES: dict[Purpose, str] = {
    "summary": r"(?:simple |executive )?summary|abstract|tl;? ?dr|synopsis|overview|introduction",
    "motivation": r"motivations?(?: and .*+)?|background(?: .*+)?|(?:the )?problems?(?: statement| description)?"
    r"|context(?: and .*+)?|why\??|decision drivers",
    "specification": r"(?:technical )?specifications?|requirements|dependencies",
    "design": r"(?:detailed |proposed )?(?:design|solution)|proposal|details"
    r"|decision(?: outcome)?|(?:guide|reference)[- ]level explanation|explanation|implementation",
    "aside": r"(?:rationale and )?alternatives?(?: considered| solutions?)?|considered options|rejected ideas"
    r"|drawbacks?|prior art|related work|(?:unresolved|open) (?:questions?|issues)|future \w+|appendix.*+|faq"
    r"|non-goals|examples?",
    "listing": r"see also|references|links|related(?: \w+)?|further reading|resources|(?:table of )?contents"
    r"|next steps|backlinks|changelog|acknowledge?ments|copyright",
    "other": r"status|rationale|consequences|backwards? compatibility|security considerations|test cases|notes?"
    r"|description|goals?|history|purpose|attendees|agenda|action items|install(?:ation)?|usage",
}
ROLL_CALL = re.compile(
    r"\W*(?:attend\w+|present|absent|apologies|regrets|participants|chair|scribe|minutes|note-?taker|authors?|date|time"
    r"|location|agenda|tags|status|copyright)\W*[:|]",
    re.IGNORECASE,
)
"""The start of a line that lists who was there, or the like."""
_MONTH_ALONE = re.compile(r"[A-Za-z]{3,9} [12]\d{3}|[12]\d{3}-[01]\d")
_PATTERNS = {purpose: re.compile(rf"[\d.\W]*+(?:{names})[\s:.]*") for purpose, names in _PURPOSES.items()}


@lru_cache(maxsize=4096)
def purpose_of(heading: str | None) -> Purpose | None:
    """None for a heading of the author's own."""
    return next((purpose for purpose, pattern in _PATTERNS.items() if pattern.fullmatch((heading or "").lower())), None)


def section_days(outline: Outline, calendar: Calendar) -> list[date | None]:
    """For each section, the day in its heading or in one above it. A date in the note's title dates no section."""
    days: list[date | None] = [None]
    above: list[tuple[int, date]] = []
    is_title = [section.level for section in outline.sections].count(1) == 1
    for index, section in enumerate(outline.sections[1:]):
        above = [(level, day) for level, day in above if level < section.level]
        if section.title and not (is_title and section.level == 1 and not index):
            above += [(section.level, day)] if (day := _day_of(section.title, calendar.date_order)) else []
        days.append(above[-1][1] if above else None)
    return days


@lru_cache(maxsize=4096)
def _day_of(heading: str, order: DateOrder | None) -> date | None:
    """A month counts if it is the whole heading."""
    period = day_in(heading, Calendar(date_order=order))
    if not period and _MONTH_ALONE.fullmatch(heading):
        with suppress(ValueError):
            period = parse_period(heading, UTC)
    return period.first_day if period else None
