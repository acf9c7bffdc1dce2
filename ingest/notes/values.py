"""Header values: as written, as JSON holds them, and as Neo4j holds them."""

import json
import math
import re
from datetime import UTC, date, datetime, tzinfo
from typing import Any

from msgspec import Struct


class Bare(str):
    """Text written without quotes, which may therefore be a number, a date, a boolean or null."""

    __slots__ = ()


type Written = str | list[Written] | dict[str, Written]


class Field(Struct, gc=False):
    """One key of a note, with its value as written and the line of the file it is on."""

    key: str
    value: Written
    line: int
    in_body: bool = False


NULLS = frozenset({"", "~", "null", "Null", "NULL"})
PLACEHOLDER = re.compile(
    r"\{\{[^{}\n]*+\}\}|<%[^<>\n]*%>|\$\{[^{}\n]*+\}|\$(?:FOAM|CURRENT)_[A-Z_]+"
    r"|^(?:\{[^{}:]++\}|<[^<>: ]++ [^<>:]++>)$"  # MADR's `{YYYY-MM-DD}`, and `<the date>`
)

_BOOLEANS = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}
# No leading zeros or plus, and no exponent without a point: those are codes, phone numbers and commit hashes.
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,18}|(?P<float>(?:0|[1-9][0-9]*+)?\.[0-9]++(?:[eE][-+]?[0-9]++)?))")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?P<time>[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)? ?(?:Z|[+-]\d\d(?::?\d\d)?)?)?")


def to_json(value: Written, typed: bool = True) -> Any:
    """The value as JSON holds it. Unless `typed`, numbers and booleans stay the text that was written."""
    if type(value) is str:
        return value
    if isinstance(value, list):
        return [to_json(item, typed) for item in value]
    if isinstance(value, dict):
        return {key: to_json(item, typed) for key, item in value.items()}
    if value in NULLS:
        return None
    if typed and value in _BOOLEANS:
        return _BOOLEANS[value]
    if typed and (found := _NUMBER.fullmatch(value)):
        if found["float"] and math.isfinite(float(value)):
            return float(value)
        if not found["float"] and -(2**63) <= int(value) < 2**63:
            return int(value)
    return str(value)


def to_attr(value: Any, written: Written | None, zone: tzinfo) -> Any:
    """A JSON value as Neo4j holds it. Bare ISO dates in `written` are typed."""
    if isinstance(value, str):
        return (type(written) is Bare and _in_utc(iso_date(value), zone)) or value
    if isinstance(value, list):
        kinds = set(map(type, value))
        if kinds == {str} and isinstance(written, list):
            dates = [to_attr(item, source, zone) for item, source in zip(value, written, strict=True)]
            return dates if len(set(map(type, dates))) == 1 else value
        if kinds == {int, float}:
            return [float(item) for item in value]
        if len(kinds) <= 1 and kinds <= {str, int, float, bool}:
            return value
    elif not isinstance(value, dict):
        return value
    return json.dumps(value, ensure_ascii=False)


def iso_date(text: str) -> date | None:
    """The day or time that `text` gives, if it is in ISO 8601."""
    if found := _ISO.fullmatch(text):
        try:
            return datetime.fromisoformat(text) if found["time"] else date.fromisoformat(text)
        except ValueError:
            pass
    return None


def _in_utc(when: date | None, zone: tzinfo) -> date | None:
    if not isinstance(when, datetime):
        return when
    try:
        return when.replace(tzinfo=when.tzinfo or zone).astimezone(UTC)
    except OverflowError:
        return None


def texts(value: Written) -> list[str]:
    """Every piece of text in a value, however deep, less the blanks and nulls."""
    if isinstance(value, str):
        text = str(value).strip()
        return [text] if text and not (type(value) is Bare and value in NULLS) else []
    return [text for item in (value.values() if isinstance(value, dict) else value) for text in texts(item)]
