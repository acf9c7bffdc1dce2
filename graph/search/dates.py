"""The dates that a query names, and how near a note's day is to them."""

import re
from datetime import date, timedelta

from msgspec import Struct

from ..text.periods import Calendar, parse_period

# People write of things for a while after they happen, and seldom long before.
DAYS_BEFORE = 3
DAYS_AFTER = 14
# A year holds so many notes that it says little.
YEAR_WEIGHT = 0.3
MAX_DATES = 4
_LEAP_YEAR = 2000

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_YEAR = r"(?:19|20)\d\d"
_DAY_AND_MONTH = rf"(?:{_DAY}(?:\ of)?\ {_MONTH}|{_MONTH}\.?\ {_DAY})"
# A bare year or month counts only after a preposition: `Office 2019` and `may` are not dates.
_DATE = re.compile(
    rf"""\b(?:
      (?P<full> {_YEAR}[-/.]\d\d?[-/.]\d\d? | {_YEAR}-\d\d | \d\d?[-/.]\d\d?[-/.]{_YEAR}
        | (?:{_DAY_AND_MONTH}|{_MONTH}|q[1-4])(?:,\ ?|\ ){_YEAR} | {_YEAR}[-\ ]q[1-4] )
    | (?P<yearless> {_DAY_AND_MONTH} | (?:(?<=\bin\ )|(?<=\bof\ )|(?<=\bduring\ )){_MONTH} )
    | (?P<year> (?:(?<=\bin\ )|(?<=\bof\ )|(?<=\bduring\ )){_YEAR} )
    )\b""",
    re.VERBOSE,
)


class NamedDate(Struct, frozen=True):
    """A run of days. One written without a year stands for those days in every year."""

    first: date
    last: date
    every_year: bool
    weight: float

    def reach(self) -> list[date]:
        """The days that are near it at all."""
        return [self.first + timedelta(n) for n in range(-DAYS_BEFORE, (self.last - self.first).days + DAYS_AFTER + 1)]

    def nearness(self, day: date) -> float:
        """The weight for a day inside it, fading to 0 on either side."""
        if self.every_year:
            day = day.replace(year=_LEAP_YEAR)
        early, late = (self.first - day).days / (DAYS_BEFORE + 1), (day - self.last).days / (DAYS_AFTER + 1)
        return self.weight * max(0, 1 - max(0, early, late))


def named_dates(text: str, calendar: Calendar) -> list[NamedDate]:
    """The first few dates in a query. One that is ambiguous or does not exist is only words."""
    found = []
    for match in _DATE.finditer(text.lower()):
        written = f"{match[0]} {_LEAP_YEAR}" if match["yearless"] else match[0]
        try:
            period = parse_period(written, calendar.zone, calendar.date_order)
        except ValueError:
            continue
        weight = YEAR_WEIGHT if match["year"] else 1
        found.append(NamedDate(period.first_day, period.last_day, bool(match["yearless"]), weight))
    return found[:MAX_DATES]
