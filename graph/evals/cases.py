"""Reads an eval set, however an editor or a script saved it."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any, Literal, cast

import msgspec
from msgspec import Struct

from ..domain.errors import NotFoundError, UsageError
from ..domain.filters import Filters

Source = str | PathLike[str] | Iterable[Mapping[str, Any]]
_SWITCHES = {name for name, kind in Filters.__annotations__.items() if kind.__origin__ is bool}
_NOT_SPACE = re.compile(r"\S")
_TIMES = {"since", "until", "as_of", "changed_since"}


class Case(Struct, frozen=True):
    """One question and its right answer. `place` says where in the set it is."""

    place: str
    filters: dict[str, Any]
    query: str = ""
    command: Literal["search", "why", "after", "state", "context"] = "search"
    expected_paths: list[str] = []
    expected_chain_id: str | None = None
    all_time: bool | None = None

    def filtered_by(self, defaults: Filters) -> Filters:
        return cast(Filters, {**defaults, **self.filters})


_KEYS = {*Case.__struct_fields__, *Filters.__annotations__} - {"place", "filters"}


def read_cases(source: Source) -> list[Case]:
    """The cases in a file of JSON Lines or a JSON list, or in some dictionaries."""
    entries = _entries(Path(source)) if isinstance(source, str | PathLike) else _numbered(source)
    cases = [_case(place, entry) for place, entry in entries]
    if not cases:
        raise UsageError('The eval set is empty; add a line like {"query": "...", "expected_paths": ["a.md"]}.')
    return cases


def _numbered(entries: Iterable[object]) -> Iterator[tuple[str, object]]:
    return ((f"case {number}", entry) for number, entry in enumerate(entries, 1))


def _entries(path: Path) -> Iterator[tuple[str, object]]:
    """JSON values one after another, so that a case may span lines."""
    try:
        content = path.read_bytes()
        text = content.decode(json.detect_encoding(content))
    except OSError as error:
        raise NotFoundError(f"Cannot read {path}: {error.strerror}. Name a file of JSON Lines or JSON.") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not Unicode text; save it as UTF-8.") from error
    decoder = json.JSONDecoder(parse_float=str, parse_int=str)  # `"since": 2025` and a chain 1.10 are text
    line, start, end = 1, 0, 0
    while opening := _NOT_SPACE.search(text, end):
        line += text.count("\n", start, opening.start())
        start = opening.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except (json.JSONDecodeError, RecursionError) as error:
            raise UsageError(f"{path} is not valid JSON from line {line} on ({error}); correct it.") from error
        value = value.get("cases", value) if isinstance(value, dict) else value
        yield from _numbered(value) if isinstance(value, list) else [(f"line {line}", value)]


def _case(place: str, entry: object) -> Case:
    try:
        fields = _fields(msgspec.convert(entry, dict[str, Any]))
        filters = {name: _filter(name, fields.pop(name)) for name in Filters.__annotations__ if name in fields}
        if isinstance(paths := fields.get("expected_paths"), str):
            fields["expected_paths"] = [paths]
        case = msgspec.convert({**fields, "place": place, "filters": filters}, Case, strict=False)
    except ValueError as error:
        raise UsageError(f"Eval set, {place}: {error}. Correct it.") from error
    if not case.expected_paths and not case.expected_chain_id:
        raise UsageError(f"Eval set, {place}: nothing is expected. Add expected_paths.")
    if not case.query.strip() and case.command not in ("state", "context"):
        raise UsageError(f"Eval set, {place}: nothing is asked. Add a query.")
    return case


def _fields(entry: dict[str, Any]) -> dict[str, Any]:
    """Other keys, such as an id or a comment, are the author's own. A misspelt filter would skew the scores unseen."""
    nested = msgspec.convert(entry.get("filters") or {}, dict[str, Any])
    fields = {
        key.lower().replace("-", "_"): value for key, value in (nested | entry).items() if value not in (None, "")
    }
    for key in fields.keys() - _KEYS:
        if meant := get_close_matches(key, _KEYS, n=1, cutoff=0.85):
            raise ValueError(f"there is no key {key!r}, but there is {meant[0]!r}")
    return {key: fields[key] for key in fields.keys() & _KEYS}


def _filter(name: str, value: object) -> object:
    kind: Any = bool if name in _SWITCHES else str if name in _TIMES else str | list[str]
    try:
        return msgspec.convert(value.isoformat() if isinstance(value, date) else value, kind, strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(f"{error} for {name}") from error
