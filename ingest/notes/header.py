"""Finding a note's header and reading it. One line that does not parse costs none of the others."""

import re
from itertools import accumulate

import yaml
from frontmatter import detect_format
from msgspec import Struct

from .handlers import CONTENT, HANDLERS, YAML, Handler
from .limits import MAX_DEPTH, MAX_HEADER_BYTES, Unreadable, check_depth
from .note import Flaw
from .values import PLACEHOLDER, Bare, Field, Written

_LIST_ITEM = re.compile(r"^[ \t]*+-[ \t]++(.*)", re.MULTILINE)
_BRACKETS = {"[": 1, "{": 1, "]": -1, "}": -1}
_NESTING = re.compile(r"[\[{:?.]|-\s")


class Header(Struct, gc=False):
    """A header not yet read. Its `source`, between the fences, is at offset `start` and on `line` of the file."""

    source: str
    handler: Handler
    start: int
    line: int
    end: int
    """The offset of the body."""


def find_header(text: str) -> Header | None:
    """The header of a note. Prose between two rules is not one, nor is a fence that never closes."""
    if not isinstance(handler := detect_format(text, HANDLERS), Handler):
        return None
    try:
        source, body = handler.split(text)
    except ValueError:
        return None
    start = handler.offset(text)
    header = Header(source, handler, start, text.count("\n", 0, start) + 1, len(text) - len(body))
    return header if handler.has_fields(source) else None


def body_of(text: str) -> str:
    header = find_header(text)
    return text[header.end :] if header else text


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
        return header.handler.reader()(header.source, header.line), []
    except yaml.YAMLError, ValueError:
        return _salvage(header)


def _salvage(header: Header) -> tuple[list[Field], list[Flaw]]:
    """Read each entry by itself, and take those that still fail as text."""
    handler = header.handler
    read, language = handler.reader(), handler.language
    fields, flaws, indented = [], [], None
    for offset, entry in handler.entries(header.source):
        line = header.line + offset
        if entry[0] in " \t" and handler is YAML:
            indented = indented or line
        try:
            fields += read(entry.lstrip(" \t"), line)
        except yaml.YAMLError, ValueError:
            # libyaml gives up on very deep brackets before it yields the events that would be counted.
            check_depth(max(accumulate(_BRACKETS.get(character, 0) for character in entry)))
            found = handler.KEY.match(entry)
            if not found or not found["key"]:
                flaws.append(Flaw(line, "error", "bad_header", f"this is not a {language} field; correct or remove it"))
                continue
            key = handler.key_of(entry)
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
    text = " ".join(line.strip() for line in (first, *CONTENT.findall(rest))).strip()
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
