"""Dates as people write them. Each is the whole period typed: `2025-03` is all of March."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import Literal

from msgspec import Struct

from ..domain.times import TICK

DateOrder = Literal["month-first", "day-first"]

MAX_DATE_LENGTH = 100

_DAY = timedelta(days=1)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DASHES = str.maketrans(dict.fromkeys("‐–−", "-"))
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:n]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for n in (3, 4, 9)}

_AGO = re.compile(r"(\d{1,9}) ?([mhdw])")
_EPOCH_COUNT = re.compile(r"(?P<seconds>[3-9]\d{8}|\d{10})(?:(?P<milli>\d{3})|\.(?P<fraction>\d+))?")
_COMPACT_TIME = re.compile(r"^((?:19|20)\d{6})[t -]?(\d\d)(\d\d)(\d\d)?(?=z?$|[+-])")
_WEEKDAY = re.compile(r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?")
_CLOCK = re.compile(
    r"""(?:(?<=\d)t|,?\ (?:at\ |-\ )?)
    (?P<hour>\d\d?)(?=:|\ ?[ap]\.?m)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?)?
    (?:\ ?(?P<half>[ap])\.?m\.?)?
    (?:\ ?(?P<utc>z|utc|gmt))?
    (?:\ ?(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>[0-5]\d))?(?:\ \(?[a-z ]+\)?)?)?$""",
    re.VERBOSE,
)
_PARTS = {
    "Y": r"(?P<year>\d{4})",
    "M": r"(?P<month>\d\d?)",
    "N": r"(?P<name>[a-z]{3,9})",
    "D": r"(?P<day>\d\d?)(?:st|nd|rd|th)?",
    "_": r"[-/.,_ ]{1,2}",
}
_SPELLINGS = [
    re.compile(spelling.translate(str.maketrans(_PARTS)))
    for spelling in (
        "Y(?:_M(?:_D)?)?",
        r"(?P<a>\d\d?)_(?P<b>\d\d?)_Y",
        r"Y(?P<month>\d\d)(?P<day>\d\d)",
        "(?:D(?: of)?_)?N_Y",
        "N_D_Y",
        "Y_N(?:_D)?",
        "M[-/]Y",
        "Y(?:_)?q(?P<quarter>[1-4])",
        "q(?P<quarter>[1-4])(?:_)?Y",
        r"Y-?w(?P<week>\d\d)",
        "Y[年년] ?M[月월](?: ?D[日일])?",
    )
]
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_IN_A_TEXT = re.compile(
    rf"""(?<!\d)(?:
        [12]\d{{3}}([-._ /])\d\d?\1\d\d?
      | (?<![a-z])(?:19|20)\d{{6}}(?:\d{{4}}(?:\d\d)?)?(?![a-su-z])
      | \d\d?([-._/])\d\d?\2[12]\d{{3}}
      | \d\d?(?:st|nd|rd|th)?[-_ ]{_MONTH},?[-_ ][12]\d{{3}}
      | (?<![a-z]){_MONTH}\.?[-_ ]\d\d?(?:st|nd|rd|th)?,?[-_ ][12]\d{{3}}
      | \d{{4}}年\d\d?月\d\d?日
    )(?!\d)""",
    re.VERBOSE | re.IGNORECASE,
)
_FOUR_DIGITS = re.compile(r"\d\d\d\d")


class Calendar(Struct, frozen=True):
    """The settings that say how to read a date."""

    timezone: str = "UTC"
    date_order: DateOrder | None = None

    @property
    def zone(self) -> tzinfo:
        if self.timezone == "UTC":
            return UTC
        from zoneinfo import ZoneInfo

        return ZoneInfo(self.timezone)


class Period(Struct, frozen=True, gc=False):
    """A stretch of time, both ends included."""

    start: datetime
    end: datetime
    """The last microsecond. Like `start`, in UTC."""
    first_day: date
    last_day: date
    """The days as written, whatever they are in UTC."""
    timed: bool
    """Whether a time of day was given."""
    text: str = ""
    """The start in ISO 8601: a plain day, or a time with the offset it was written in."""


class _Unclear(ValueError):
    """The rest of a sentence that begins with the text that was typed."""


def parse_period(text: str, zone: tzinfo, date_order: DateOrder | None = None) -> Period:
    """Read a year, quarter, month, week, day or time. `zone` applies where the text gives no offset."""
    try:
        if len(text) > MAX_DATE_LENGTH:
            raise _Unclear("is too long for a date; write it like 2025-03-01")
        plain = unicodedata.normalize("NFKC", text).translate(_DASHES).lower()
        return _period(" ".join(plain.split()).strip("[] "), zone, date_order)
    except _Unclear as error:
        raise ValueError(f"{text[:MAX_DATE_LENGTH]!r} {error}") from None
    except ValueError, OverflowError:
        raise ValueError(f"{text!r} is not a day or time that exists; correct it, as in 2025-03-01 09:30") from None


def day_in(text: str, calendar: Calendar) -> Period | None:
    """The first full date in a name or a heading."""
    for found in _IN_A_TEXT.finditer(text) if _FOUR_DIGITS.search(text) else ():
        with suppress(ValueError):
            return parse_period(found[0], calendar.zone, calendar.date_order)
    return None


def parse_bound(text: str, zone: tzinfo, date_order: DateOrder | None, now: datetime) -> Period:
    """Like `parse_period`, and also `now`, `today`, `yesterday`, and a time ago: `30m`, `24h`, `7d`, `2w`."""
    word = text.strip().lower()
    if word in ("today", "yesterday"):
        day = now.astimezone(zone).date() - timedelta(days=word == "yesterday")
        return _days(day, day, zone)
    if ago := _AGO.fullmatch("0m" if word == "now" else word):
        try:
            return _moment((now.astimezone(UTC) - timedelta(**{_UNITS[ago[2]]: int(ago[1])})).astimezone(zone), TICK)
        except OverflowError:
            raise ValueError(f"{text!r} is before the year 1; give a shorter time") from None
    return parse_period(text, zone, date_order)


def _period(text: str, zone: tzinfo, date_order: DateOrder | None) -> Period:
    if count := _EPOCH_COUNT.fullmatch(text):
        part, length = _fraction(count["milli"] or count["fraction"] or "")
        return _moment((_EPOCH + timedelta(seconds=int(count["seconds"])) + part).astimezone(zone), length)
    if compact := _COMPACT_TIME.match(text):
        text = f"{compact[1]} {':'.join(filter(None, compact.groups()[1:]))}{text[compact.end() :]}"
    clock = _CLOCK.search(text)
    first, last = _calendar(_WEEKDAY.sub("", text[: clock.start()] if clock else text).strip(" ,]"), date_order)
    if not clock:
        return _days(first, last, zone)
    if first != last:
        raise _Unclear("has a time but no day; write it like 2025-03-01 09:30")
    return _time(first, clock, zone)


def _calendar(text: str, date_order: DateOrder | None) -> tuple[date, date]:
    """The first and last day that `text` stands for."""
    found = next(filter(None, (spelling.fullmatch(text) for spelling in _SPELLINGS)), None)
    parts = {part: value for part, value in found.groupdict().items() if value} if found else {}
    name = parts.pop("name", None)
    if not parts or (name and name not in _MONTHS):
        raise _Unclear("is not a date; write it like 2025-03-01, 2025-03, 2025-Q1 or 2025-03-01T09:30+01:00")
    numbers = {part: int(value) for part, value in parts.items()}
    year = numbers["year"]
    if name:
        numbers["month"] = _MONTHS[name]
    if "a" in numbers:
        numbers["month"], numbers["day"] = _month_and_day(numbers["a"], numbers["b"], date_order)
    match numbers:
        case {"month": month, "day": day}:
            return date(year, month, day), date(year, month, day)
        case {"month": month}:
            return _months(year, month, month)
        case {"quarter": quarter}:
            return _months(year, quarter * 3 - 2, quarter * 3)
        case {"week": week}:
            return date.fromisocalendar(year, week, 1), date.fromisocalendar(year, week, 7)
    return _months(year, 1, 12)


def _month_and_day(a: int, b: int, date_order: DateOrder | None) -> tuple[int, int]:
    if a == b or not (0 < a <= 12 and 0 < b <= 12):
        return min(a, b), max(a, b)
    if date_order is None:
        raise _Unclear(
            'is ambiguous; write the year first, or set date_order = "month-first" or "day-first" in backstory.toml'
        )
    return (a, b) if date_order == "month-first" else (b, a)


def _months(year: int, first: int, last: int) -> tuple[date, date]:
    return date(year, first, 1), date(year, 12, 31) if last == 12 else date(year, last + 1, 1) - _DAY


def _days(first: date, last: date, zone: tzinfo) -> Period:
    start = datetime.combine(first, time.min, zone)
    end = datetime.combine(last, time.max.replace(fold=1), zone)  # where clocks go back at midnight, the later one
    return Period(start.astimezone(UTC), end.astimezone(UTC), first, last, False, first.isoformat())


def _time(day: date, clock: re.Match[str], zone: tzinfo) -> Period:
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        zone = timezone(-offset if clock["sign"] == "-" else offset)
    elif clock["utc"]:
        zone = UTC
    part, length = _fraction(clock["fraction"] or "") if clock["second"] else (timedelta(), timedelta(minutes=1))
    return _moment(datetime.combine(day, time(hour, minute, second), zone) + part, length)


def _fraction(digits: str) -> tuple[timedelta, timedelta]:
    """The part of a second that `digits` give, and the length of their last place."""
    digits = digits[:6]
    return TICK * int(digits.ljust(6, "0")), TICK * int(10 ** (6 - len(digits)))


def _moment(local: datetime, length: timedelta) -> Period:
    start = local.astimezone(UTC)
    return Period(start, start + (length - TICK), local.date(), local.date(), True, local.isoformat())
