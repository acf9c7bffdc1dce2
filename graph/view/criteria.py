"""Turns filters, as people type them, into the parameters of `read/select`."""

import re
from datetime import UTC, date, datetime
from math import isfinite
from pathlib import Path
from typing import get_args

from ..db.connection import Row
from ..domain.errors import UsageError
from ..domain.filters import Filters, listed
from ..domain.ids import GroupKind, group_key
from ..domain.messages import Option
from ..text.periods import Calendar, Period, parse_bound
from ..text.slugs import field_key, slug, tag_slug

KINDS: tuple[GroupKind, ...] = ("chain", "episode", "entity", "tag", "project")  # the likeliest to be small first
MAX_WHERE = 1000


def period(value: str | date | datetime, calendar: Calendar, option: str) -> Period:
    """The stretch of time that a bound covers. A `datetime` is one instant."""
    if isinstance(value, datetime):
        value = value.isoformat(timespec="microseconds")
    try:
        return parse_bound(str(value), calendar.zone, calendar.date_order, datetime.now(UTC))
    except ValueError as error:
        raise UsageError(Option(option), f": {error}. A time ago, such as 24h or 730d, will do too.") from error


def require_choice(what: str, value: str, choices: object) -> None:
    """`choices` is a `Literal` type."""
    if value not in get_args(choices):
        raise UsageError(f"There is no {what} {value!r}; choose from {', '.join(get_args(choices))}.")


def group_keys(kind: GroupKind, filters: Filters) -> list[str]:
    return [group_key(kind, (tag_slug if kind == "tag" else slug)(name)) for name in listed(filters.get(kind))]


def criteria(filters: Filters, calendar: Calendar, source: str) -> Row:
    """Every value is None or empty where its filter is not in use."""
    if unknown := sorted(set(filters) - set(Filters.__annotations__)):
        raise UsageError(f"There is no filter {unknown[0]!r}; use {', '.join(Filters.__annotations__)}.")
    if filters.get("mentions") and not filters.get("entity"):
        raise UsageError(Option("mentions", True), " widens ", Option("entity"), "; give an entity too.")
    since, until, changed = (
        period(value, calendar, option) if value is not None else None
        for option, value in [
            ("since", filters.get("since")),
            ("until", filters.get("until")),
            ("changed_since", filters.get("changed_since")),
        ]
    )
    if since and until and since.start > until.end:
        raise UsageError(
            Option("since"), f" {filters['since']} is after ", Option("until"), f" {filters['until']}; swap them."
        )
    where = [parse_where(test, calendar) for test in listed(filters.get("where"))]
    return {
        "groups": [keys for kind in KINDS if (keys := group_keys(kind, filters))],
        "folders": [_prefix(folder, source) for folder in listed(filters.get("folder"))],
        "since": since and {"day": since.first_day, "instant": since.start if since.timed else None},
        "until": until and {"day": until.last_day, "instant": until.end if until.timed else None},
        "sections": False,
        "changed_since": changed and changed.start,
        "snapshots": bool(filters.get("snapshots")),
        "summaries": bool(filters.get("summaries")),
        "where": where,
        "clue": max(filter(_is_textual, where), key=lambda test: len(test["text"]), default=None),
    }


def vault_path(path: str, source: str) -> str:
    """A path as the shell would complete it, made relative to the vault's root."""
    path = path.replace("\\", "/")
    return (path + "/").removeprefix(Path(source).as_posix() + "/").removeprefix("./").strip("/")


def _prefix(folder: str, source: str) -> str:
    return f"{inside}/" if (inside := vault_path(folder, source)) else ""


def parse_where(test: str, calendar: Calendar) -> Row:
    """`KEY OP VALUE`, with the value read in each type that a field might have."""
    if len(test) > MAX_WHERE:
        raise UsageError(Option("where"), f" is limited to {MAX_WHERE:,} characters.")
    key, *rest = re.split(r"(==|!=|<=|>=|[=<>~])", test, maxsplit=1)
    operator, value = rest or ("", "")
    value = value.strip()
    if not field_key(key) or (operator and (not value or value[0] in "=<>")):
        raise UsageError(Option("where"), f" {test!r} should be KEY, or KEY OP VALUE with one of = != < <= > >= ~.")
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        value = value[1:-1]
    try:
        span = period(value, calendar, "where")
    except UsageError:
        span = None
    return {
        "key": f"attr_{field_key(key)}",
        "op": "=" if operator == "==" else operator,
        "text": value.lower(),
        "number": _number(value),
        "days": span and [span.first_day, span.last_day],
        "instants": span and [span.start, span.end],
    }


def _is_textual(test: Row) -> bool:
    """Whether only a value that holds the test's text can pass it."""
    return bool(test["op"] == "~" or (test["op"] == "=" and test["number"] is None and not test["days"]))


def _number(text: str) -> float | None:
    if re.fullmatch(r"-?\d{1,18}", text):
        return int(text)
    try:
        return number if isfinite(number := float(text)) else None
    except ValueError:
        return None
