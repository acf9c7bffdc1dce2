"""Changing fields in a header while every other line stays as its author left it."""

import json
import re
from collections.abc import Iterable, Mapping
from itertools import islice, pairwise
from typing import Any

import yaml

from ...graph.domain.errors import RefusedError, UsageError
from ...graph.text.slugs import field_key
from .handlers import JSON, TOML, YAML, Handler
from .header import Header, find_header, read_header
from .limits import Unreadable
from .spelling import Decimal
from .values import Bare, Field, Written, iso_date, to_json
from .yaml_reader import YamlReader

_CRLF_FIRST = re.compile(r"[^\r\n]*+\r\n")
_COMMENT = re.compile(r"(?<![ \t])[ \t]++#")


def read_value(text: str) -> Any:
    """The VALUE of `--set KEY=VALUE`: a number, boolean, ISO date or `[list]`, else the text as typed."""
    if not text.startswith("[") or not text.endswith("]"):
        return _typed(Bare(text))
    try:
        (field,) = YamlReader().fields(f"value: {text}", 1)
    except yaml.YAMLError, ValueError, Unreadable:
        return text
    return _typed(field.value) if isinstance(field.value, list) else text


def _typed(value: Written) -> Any:
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if isinstance(value, dict):
        return {key: _typed(item) for key, item in value.items()}
    if type(value) is not Bare:
        return value
    typed = to_json(value)
    if isinstance(typed, float) and repr(typed) != value:
        typed = Decimal(typed)
        typed.text = str(value)
    return iso_date(value) or (str(value) if typed is None else typed)


def edit_header(text: str, set: Mapping[str, Any], unset: Iterable[str] = ()) -> str:
    """`text` with fields set and unset. Keys match by `field_key`; a byte-order mark and CRLF line ends stay."""
    if text.startswith("\ufeff"):
        return "\ufeff" + edit_header(text.lstrip("\ufeff"), set, unset)
    if _CRLF_FIRST.match(text):
        return edit_header(text.replace("\r\n", "\n"), set, unset).replace("\n", "\r\n")
    changes = {field_key(key): (key, value) for key, value in set.items()}
    touched = {*changes, *map(field_key, unset)}
    if "" in touched:
        raise UsageError("a field's key needs a letter or a digit; write it like status=done")
    header = find_header(text)
    if not touched or not (header or changes):
        return text
    if not header:
        return edit_header(f"{YAML.START_DELIMITER}\n{YAML.END_DELIMITER}\n{text}", set)
    try:
        before = _fields(header)
        source = _edited(header, before, changes, touched)
        edited = text[: header.start] + source + text[header.start + len(header.source) :]
        _verify(edited, before, changes, touched)
    except Unreadable as error:
        raise RefusedError(error.message) from None
    except json.JSONDecodeError as error:
        raise RefusedError(f"the header is not valid JSON at line {error.lineno}; correct it by hand") from None
    except UnicodeEncodeError:
        raise UsageError("a field holds bytes that are not UTF-8; give it as UTF-8") from None
    return edited


def _fields(header: Header) -> list[Field]:
    fields, flaws = read_header(header)
    if flaws:
        raise RefusedError(f"the header does not parse at line {flaws[0].line}: {flaws[0].message}")
    return fields


def _edited(header: Header, fields: list[Field], changes: dict[str, tuple[str, Any]], touched: set[str]) -> str:
    handler = header.handler
    if handler is JSON:
        kept = {key: value for key, value in JSON.load(header.source).items() if field_key(key) not in touched}
        return JSON.export(kept | dict(changes.values()))
    toml, lines = handler is TOML, [line + "\n" for line in header.source.split("\n")[:-1]]
    if toml:
        starts = {index: handler.key_of(entry) for index, entry in handler.entries(header.source)}
    else:
        starts = {field.line - header.line: field.key for field in fields}
    pending = dict(changes)
    keys: list[str] = []
    tables: list[str] = []
    for start, end in pairwise(sorted({0, *starts, len(lines)})):
        entry, key = lines[start:end], starts.get(start, "")
        is_table = toml and "".join(entry[:1]).lstrip().startswith("[")
        if field_key(key) in touched:
            # Blank lines and comments after a value belong to what comes next.
            while end > start + 1 and (not lines[end - 1].strip() or lines[end - 1].startswith("#")):
                end -= 1
            own, entry = lines[start:end], entry[end - start :]
            if not is_table and (change := pending.pop(field_key(key), None)):
                entry.insert(0, _indent(own) + handler.export({key: change[1]}) + _comment(own, handler) + "\n")
        (tables if is_table else keys).extend(entry)
    indent = _indent(lines[min(starts, default=0) :])
    # In TOML a key below a table would belong to it.
    return "".join([*keys, *(f"{indent}{handler.export({key: value})}\n" for key, value in pending.values()), *tables])


def _indent(lines: list[str]) -> str:
    return " " * (len(lines[0]) - len(lines[0].lstrip(" "))) if lines else ""


def _comment(lines: list[str], handler: Handler) -> str:
    """The comment that ends an entry's first line: the first ` #` from which the rest can go unmissed."""

    def read(first: str) -> object:
        return read_header(Header("".join([first, *lines[1:]]), handler, 0, 1, 0))

    line = lines[0]
    for mark in islice(_COMMENT.finditer(line), 20):
        if read(line[: mark.start()] + "\n") == read(line):
            return line[mark.start() : -1]
    return ""


def _verify(edited: str, before: list[Field], changes: Mapping[str, object], touched: set[str]) -> None:
    """Refuse an edit that reached further than its keys, as when another field was an alias of one."""

    def others(fields: list[Field]) -> list[tuple[str, Written]]:
        return [(field.key, field.value) for field in fields if field_key(field.key) not in touched]

    header = find_header(edited)
    after, flaws = read_header(header) if header else ([], [])
    present = {field_key(field.key) for field in after} & touched
    if flaws or others(after) != others(before) or present != changes.keys():
        raise RefusedError("the header is laid out so that this would change other fields too; edit the file by hand")
