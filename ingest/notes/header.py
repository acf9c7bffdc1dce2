"""Finding a note's header and reading it. One line that does not parse costs none of the others."""

import re
import tomllib
from collections.abc import Callable, Iterator
from datetime import date, time
from itertools import accumulate, pairwise
from typing import Any

import yaml
from msgspec import Struct

from ..settings import has_deep_key
from .limits import MAX_DEPTH, MAX_HEADER_BYTES, Unreadable, check_depth, too_deep
from .note import Flaw
from .values import PLACEHOLDER, Bare, Field, Written
from .yaml_reader import YamlReader

_OPENING = re.compile(r"\s*+(?:(---)|\+\+\+)[ \t]*+\n")
_YAML_CLOSING = re.compile(r"\n(?:---+|\.\.\.)[ \t]*+(?:\n|\Z)")
_TOML_CLOSING = re.compile(r"\n\+\+\+[ \t]*+(?:\n|\Z)")
_CONTENT = re.compile(r"^[ \t]*+[^\s#].*", re.MULTILINE)
_YAML_KEY = re.compile(
    r"""[ \t]*+(?P<key>"[^"\n]*+"|'[^'\n]*+'|[\w$@.][^:\n]{0,200}+(?=:(?:\s|$))|[^\W\d][\w.-]*+)[ \t]*+:(?!//)"""
)
_TOML_KEY = re.compile(
    r"""[ \t]*+(?:(?P<key>"[^"\n]*+"|'[^'\n]*+'|[\w.-]++)[ \t]*+="""
    r"""|\[\[?(?P<table>[\w-]++)[\w."' -]*+\]\]?[ \t]*+(?:#|$))"""
)
_LIST_ITEM = re.compile(r"^[ \t]*+-[ \t]++(.*)", re.MULTILINE)
_BRACKETS = {"[": 1, "{": 1, "]": -1, "}": -1}
_NESTING = re.compile(r"[\[{:?.]|-\s")


class Header(Struct, gc=False):
    """A header not yet read. Its `source`, between the fences, is at offset `start` and on `line` of the file."""

    source: str
    toml: bool
    start: int
    line: int
    end: int
    """The offset of the body."""


def find_header(text: str) -> Header | None:
    """The header of a note. Prose between two rules is not one, nor is a fence that never closes."""
    opening = _OPENING.match(text)
    if not opening:
        return None
    start, toml = opening.end(), not opening[1]
    closing = (_TOML_CLOSING if toml else _YAML_CLOSING).search(text, start - 1)
    if not closing:
        return None
    source = text[start : closing.start() + 1]
    if not _has_fields(source, _TOML_KEY if toml else _YAML_KEY):
        return None
    return Header(source, toml, start, text.count("\n", 0, start) + 1, closing.end())


def body_of(text: str) -> str:
    header = find_header(text)
    return text[header.end :] if header else text


def _has_fields(source: str, key: re.Pattern[str]) -> bool:
    """Whether this is meant as fields. It need not parse: a header may have a bad line, and prose a colon."""
    if (source[:1].islower() and key.match(source)) or source.startswith(("{\n", '{"')):
        return True
    lines = _CONTENT.findall(source, 0, MAX_HEADER_BYTES)
    if lines and key.match(lines[0].removeprefix("{")):
        others = sum(not key.match(line) for line in lines[1:] if line[0] not in " \t-]}")
        return others * 2 <= len(lines)
    return sum(not key.match(line) for line in lines) * 2 < max(len(lines), 1)


def check_header(header: Header) -> None:
    """Raise `Unreadable` for a header past a limit, without reading one that is too plain to be."""
    source = header.source
    if len(source) * 4 > MAX_HEADER_BYTES or "*" in source or len(_NESTING.findall(source)) > MAX_DEPTH:
        read_header(header)


def read_header(header: Header) -> tuple[list[Field], list[Flaw]]:
    """The header's fields in order, and its lines that do not parse. Raises `Unreadable` past a limit."""
    if len(header.source.encode()) > MAX_HEADER_BYTES:
        raise Unreadable("header_too_large", f"the header is over {MAX_HEADER_BYTES // 1000} kB; move text to the body")
    try:
        return _reader(header)(header.source, header.line), []
    except (yaml.YAMLError, ValueError):
        return _salvage(header)


def _reader(header: Header) -> Callable[[str, int], list[Field]]:
    return _toml_fields if header.toml else YamlReader().fields


def _toml_fields(source: str, line: int) -> list[Field]:
    if has_deep_key(source):
        raise too_deep()
    try:
        table = tomllib.loads(source, parse_float=Bare)
    except RecursionError:
        raise too_deep() from None
    lines: dict[str, int] = {}
    for offset, entry in toml_entries(source):
        lines.setdefault(key_of(entry, toml=True), offset)
    return [Field(key, _from_toml(value, 1), line + lines.get(key, 0)) for key, value in table.items()]


def _from_toml(value: Any, depth: int) -> Written:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        check_depth(depth)
        return [_from_toml(item, depth + 1) for item in value]
    if isinstance(value, dict):
        check_depth(depth)
        return {key: _from_toml(item, depth + 1) for key, item in value.items()}
    return Bare(value.isoformat() if isinstance(value, date | time) else str(value).lower())


def key_of(entry: str, toml: bool) -> str:
    """The key or table that an entry opens with, if any."""
    found = (_TOML_KEY if toml else _YAML_KEY).match(entry.partition("\n")[0])
    return found[found.lastgroup or 0].strip("\"' \t") if found else ""


def toml_entries(source: str) -> Iterator[tuple[int, str]]:
    """Each top-level key and each table, as the index of its first line and its text."""
    lines = source.split("\n")[:-1]
    starts, in_table, in_string = [], False, False
    for index, line in enumerate(lines):
        if not in_string and (found := _TOML_KEY.match(line)) and (found["table"] or not in_table):
            starts.append(index)
            in_table = in_table or bool(found["table"])
        in_string ^= (line.count('"""') + line.count("'''")) % 2 == 1
    return _pieces(lines, starts)


def _yaml_entries(source: str) -> Iterator[tuple[int, str]]:
    """Each line at the left margin, with the indented lines and list items below it."""
    lines = source.split("\n")[:-1]
    starts, takes_more = [], False
    for index, line in enumerate(lines):
        # A key indented by mistake under a finished `key: value` is a key of its own.
        if line[:1] not in " \t#-]}" or (not takes_more and _YAML_KEY.match(line)):
            starts.append(index)
            takes_more = line.partition(":")[2].strip()[:1] in "#|>&[{"
    return _pieces(lines, starts)


def _pieces(lines: list[str], starts: list[int]) -> Iterator[tuple[int, str]]:
    for start, end in pairwise(sorted({0, *starts, len(lines)})):
        yield start, "\n".join(lines[start:end]) + "\n"


def _salvage(header: Header) -> tuple[list[Field], list[Flaw]]:
    """Read each entry by itself, and take those that still fail as text."""
    read, language = _reader(header), "TOML" if header.toml else "YAML"
    fields, flaws, indented = [], [], None
    for offset, entry in (toml_entries if header.toml else _yaml_entries)(header.source):
        line = header.line + offset
        if entry[0] in " \t" and not header.toml:
            indented = indented or line
        try:
            fields += read(entry.lstrip(" \t"), line)
        except (yaml.YAMLError, ValueError):
            # libyaml gives up on very deep brackets before it yields the events that would be counted.
            check_depth(max(accumulate(_BRACKETS.get(character, 0) for character in entry)))
            found = (_TOML_KEY if header.toml else _YAML_KEY).match(entry)
            if not found or not found["key"]:
                flaws.append(Flaw(line, "error", "bad_header", f"this is not a {language} field; correct or remove it"))
                continue
            key = key_of(entry, header.toml)
            fields.append(Field(key, _as_text(entry[found.end() :]), line))
            if PLACEHOLDER.search(entry):
                flaws.append(placeholder(fields[-1]))
            else:
                message = f"{key!r} is not valid {language}, so it is read as text; {_cure(entry[found.end() :])}"
                flaws.append(Flaw(line, "error", "bad_header", message))
    if not flaws:
        message = f"the header is not valid {language}; give each key once, at the left margin"
        flaws.append(Flaw(indented or header.line, "error", "bad_header", message))
    return fields, flaws


def _cure(value: str) -> str:
    if "\t" in value:
        return "use spaces, not tabs"
    return "put the value in quotes" if value[0].isspace() else "put a space before the value"


def _as_text(source: str) -> Written:
    """What the author most plainly meant by a value that does not parse."""
    first, _, rest = source.partition("\n")
    if not first.strip() and (items := _LIST_ITEM.findall(rest)):
        return [_unquoted(item) for item in items]
    text = " ".join(line.strip() for line in (first, *_CONTENT.findall(rest))).strip()
    if text.count("[") == 1 and text.startswith("[") and "]" not in text[:-1]:
        return [_unquoted(item) for item in text.strip("[]").split(",")]
    return _unquoted(text)


def _unquoted(text: str) -> str:
    text = text.strip()
    if text[:1] in ("'", '"') and text[0] not in text[1:-1]:
        return text[1:].removesuffix(text[0])
    return Bare(text)


def placeholder(field: Field) -> Flaw:
    message = f"{field.key!r} holds a template placeholder; fill it in, or add templates to `ignore` in backstory.toml"
    return Flaw(field.line, "warning", "placeholder", message)
