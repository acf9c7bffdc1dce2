"""Fields that decision records keep in the body: `Key: value` lines, a Status section, and MADR's Links section."""

import re
from collections.abc import Iterator

from .body import in_prose
from .links import LINK
from .roles import Roles
from .values import Bare, Field, Written

# These search text with a line break put before it: `re` finds `\n` far faster than it finds `^`.
_SUBHEADING = re.compile(r"\n(?:#{2,6}[ \t]|(?<=[^\n]\n)---++[ \t]*+\n)")
_KEY_LINE = re.compile(
    r"""\n[ ]{0,3}+(?:[-*+>][ \t]++)?[*_]{0,2}+(?P<key>[^\W\d_][\w .-]{0,40}+)\*{0,2}+[ ]?::?(?:\*\*|__|[*_](?=\s))?
    (?P<value>.*+)""",
    re.VERBOSE,
)
_BULLET = re.compile(r"\n[ \t]*+[-*+][ ]++(.++)")
_SECTION = re.compile(
    r"\n(?:#{1,6}[ \t]++\**+(?P<hashed>status|links)\**+:?[ \t#]*+|(?P<underlined>status)[ \t]*+\n[-=]{3,}+[ \t]*+)$",
    re.IGNORECASE | re.MULTILINE,
)
_SECTION_END = re.compile(r"\n#{1,6}[ \t]|\n.++\n[-=]{3,}+[ \t]*+\n")
_LINE = re.compile(r"\n[ \t>]*+(?:[-*+][ \t]++)?(\S.*)")
_COMMENT = re.compile(r"<!--(?:[^<-]++|-(?!->))*+-->")
_DIGIT = re.compile(r"\d")

_RELATION = re.compile(  # early versions of adr-tools wrote `Superceded`
    r"(?:^|[.,;(–—] ?| - |\band )[*_]{0,2}(super[sc]edes|replaces|amends|follows|(?:super[sc]eded|replaced)[ -]by)\b",
    re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"""(?:[\s:*_`\[\],&]|and\b)*+
    (\x00\x01*+ | [\w./-]++(?<=\.md) | (?:[A-Z]{2,5}[-_ ]?|adr-)?\#?\d++(?![-/]\d)[\w-]*+)""",
    re.VERBOSE,
)


def body_fields(body: str, line: int, roles: Roles) -> list[Field]:
    """The known fields in a body that starts on `line`."""
    text = "\n" + body
    found = [*_key_lines(text, roles), *_sections(text)]
    if not found:
        return []
    prose = in_prose(text, {offset for offset, _, _ in found})
    fields, previous = [], 1
    for offset, key, value in sorted(found, key=lambda entry: entry[0]):
        if offset in prose:
            line += text.count("\n", previous, offset)
            previous = offset
            fields.append(Field(key, value, line, in_body=True))
    return fields


def relations(status: str) -> Iterator[tuple[str, Written]]:
    """The fields that a status states, as in `Accepted. Supersedes [4](0004-dns.md)` or `superseded by ADR-0015`."""
    masked = LINK.sub(lambda link: "\x00".ljust(len(link[0]), "\x01"), status)  # a link's label states nothing
    for relation in _RELATION.finditer(masked):
        names: list[Written] = []
        end = relation.end()
        while reference := _REFERENCE.match(masked, end):
            end = reference.end()
            names.append(status[reference.start(1) : end])
        if names:
            yield relation[1], names[0] if len(names) == 1 else names


def _key_lines(text: str, roles: Roles) -> Iterator[tuple[int, str, Written]]:
    subheading = _SUBHEADING.search(text)
    end = subheading.start() if subheading else len(text)
    if text.find(":", 0, end) < 0:
        return
    for line in _KEY_LINE.finditer(text, 0, end):
        key = line["key"].strip("_ ")
        if not roles[key]:
            continue
        value: Written = Bare(_clean(line["value"])) or [*_bullets(text, line.end(), end)]
        is_prose = key.lower() in ("created", "updated") and not _DIGIT.search(line["value"])  # `Created: a new VPC`
        if value and not is_prose:
            yield line.start("key"), key, value


def _bullets(text: str, start: int, end: int) -> Iterator[str]:
    while (bullet := _BULLET.match(text, start, end)) and not _KEY_LINE.match(text, start, end):
        yield _clean(bullet[1])
        start = bullet.end()


def _sections(text: str) -> Iterator[tuple[int, str, Written]]:
    """The first line of the Status section, and the relations stated in that section or under Links."""
    if not any(word in text for word in ("tatus", "TATUS", "# Links")):
        return
    headings = {heading.end(heading.lastgroup or 0): heading for heading in _SECTION.finditer(text)}
    starts: dict[str, int] = {}
    for offset in sorted(in_prose(text, headings)):
        heading = headings[offset]
        starts.setdefault(heading[heading.lastgroup or 0].lower(), heading.end())
    for name, start in starts.items():
        end = _SECTION_END.search(text, start)
        section = _COMMENT.sub(lambda comment: " " * len(comment[0]), text[start : end.start() if end else None])
        for index, line in enumerate(_LINE.finditer(section)):
            value, offset = _clean(line[1]), start + line.start(1)
            stated = [("status", Bare(value))] if (name, index) == ("status", 0) else relations(value)
            yield from ((offset, key, value) for key, value in stated)


def _clean(value: str) -> str:
    """A value without its comments, its line break, and the emphasis or backticks around it."""
    value = _COMMENT.sub("", value).strip().removesuffix("\\").removesuffix("<br>").strip()
    for mark in ("**", "__", "*", "_", "`"):
        if value.startswith(mark) and value.endswith(mark) and value.count(mark) == 2:
            value = value[len(mark) : -len(mark)]
    return value
