"""Fields that decision records and daily notes keep in the body: `Key: value` lines and a Status section."""

import re

from .body import in_prose
from .links import LINK
from .roles import Roles
from .values import Bare, Field

_SUBHEADING = re.compile(r"\n(?:#{2,6}[ \t]|(?<=[^\n]\n)---++[ \t]*+\n)")
_KEY_LINE = re.compile(
    r"""\n[ ]{0,3}(?:[-*+][ \t]++)?[*_]{0,2}+(?P<key>[^\W\d_][\w .-]{0,40}?)[*_]{0,2}+[ ]?::?(?:\*\*|__|[*_](?=\s))?
    (?P<value>.*+)""",
    re.VERBOSE,
)
_SECTION = re.compile(
    r"\n(?:#{1,6}[ \t]++\**+(?P<a>status)\**+:?[ \t#]*+|(?P<b>status)[ \t]*+\n[-=]{3,}+[ \t]*+)(?=\n)", re.IGNORECASE
)
_SECTION_END = re.compile(r"\n#{1,6}[ \t]|\n.++\n[-=]{3,}+[ \t]*+\n")
_LINE = re.compile(r"^[ \t>]*+(?:[-*+][ \t]++)?(\S.*)", re.MULTILINE)
_RELATION = re.compile(
    r"(?:^|[.,;(–—-] ?|\band )[*_]*+(super[sc]edes|replaces|amends|follows|(?:super[sc]eded|replaced|amended)[ -]by)\b",
    re.IGNORECASE,
)
_REFERENCE = re.compile(r"(?:[\w./-]+\.md|(?:[A-Za-z]{2,5}[-_ ]?)?#?\d++(?![-/]\d)[\w-]*+)")
_SEPARATOR = re.compile(r",|&|\band\b")
_COMMENT = re.compile(r"<!--(?:[^<-]++|-(?!->))*+-->")


def body_fields(body: str, line: int, roles: Roles) -> list[Field]:
    """The known fields in a body that starts on `line`."""
    text = "\n" + body  # so that every line starts after a line break, which `re` finds fastest
    found = _key_lines(text, roles)
    if "tatus" in body or "TATUS" in body:
        found += _status_lines(text)
    if not found:
        return []
    prose = in_prose(text, {offset for offset, _ in found})
    fields, previous = [], 1
    for offset, field in sorted(found, key=lambda pair: pair[0]):
        if offset in prose:
            line += text.count("\n", previous, offset)
            previous, field.line = offset, line
            fields.append(field)
    return fields


def _key_lines(text: str, roles: Roles) -> list[tuple[int, Field]]:
    subheading = _SUBHEADING.search(text)
    end = subheading.start() if subheading else len(text)
    found = []
    for line in _KEY_LINE.finditer(text, 0, end):
        if roles[line["key"]] and (value := _clean(line["value"])):
            found.append((line.start("key"), Field(line["key"].strip(), Bare(value), 0, in_body=True)))
    return found


def _status_lines(text: str) -> list[tuple[int, Field]]:
    """The status, and the relations stated in its section."""
    headings = {heading.end(heading.lastgroup or 0): heading.end() for heading in _SECTION.finditer(text)}
    if not (real := in_prose(text, headings)):
        return []
    start = headings[min(real)]
    end = _SECTION_END.search(text, start)
    found: list[tuple[int, Field]] = []
    section = _COMMENT.sub(lambda comment: " " * len(comment[0]), text[start : end.start() if end else None])
    for line in _LINE.finditer(section):
        value, offset = _clean(line[1]), start + line.start(1)
        stated = relations(value, 0) if found else [Field("status", Bare(value), 0, in_body=True)]
        found += [(offset, field) for field in stated]
    return found


def relations(text: str, line: int) -> list[Field]:
    """The fields that a status states, as in `Accepted. Supersedes [4](0004-dns.md)` or `superseded by ADR-0015`."""
    fields = []
    parts = _RELATION.split(text)
    for key, rest in zip(parts[1::2], parts[2::2], strict=True):
        names = [link[0] for link in LINK.finditer(rest)] or [
            reference[0] for part in _SEPARATOR.split(rest) if (reference := _REFERENCE.match(part.lstrip(" :*_`[")))
        ]
        if names:
            fields.append(Field(key, names[0] if len(names) == 1 else [*names], line, in_body=True))
    return fields


def _clean(value: str) -> str:
    """A value without its comments, its line break, and the emphasis or backticks around it."""
    value = _COMMENT.sub("", value).strip().removesuffix("\\").removesuffix("<br>").strip()
    for mark in ("**", "__", "*", "_", "`"):
        if value.startswith(mark) and value.endswith(mark) and value.count(mark) == 2:
            value = value[len(mark) : -len(mark)]
    return value
