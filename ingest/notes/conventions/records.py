"""Decision records and proposals: `Key: value` lines or a table at the top, a Status section, and MADR's Links."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ....graph.text.markup import LINK
from ....graph.text.outline import Outline
from ....graph.text.sections import purpose_of
from ..roles import Roles
from ..values import Bare, Field, Written

Found = Iterator[tuple[int, str, Written]]

_KEY_LINE = re.compile(
    r"""^[ ]{0,3}+(?:[-*+>][ \t]++)?[*_]{0,2}+(?P<key>[^\W\d_][\w .\#-]{0,40}+)\*{0,2}+[ ]?::?(?:\*\*|__|[*_](?=\s))?
    (?P<value>.*+)""",
    re.VERBOSE | re.MULTILINE,
)
_BULLET = re.compile(r"\n[ \t]*+[-*+][ ]++(.++)")
_LINE = re.compile(r"^[ \t>]*+(?:[-*+][ \t]++)?(\S.*)", re.MULTILINE)
_TABLE = re.compile(r"^([^|\n]*+\|.*+)\n[ |:]*+-[-|: ]*+\n((?:[^|\n]*+\|.*+\n?)++)", re.MULTILINE)
_CELL_BREAK = re.compile(r"(?<!\\)\|")
_COMMENT = re.compile(r"<!--(?:[^<-]++|-(?!->))*+-->")
_DIGIT = re.compile(r"\d")

_RELATION = re.compile(  # early versions of adr-tools wrote `Superceded`
    r"(?:^|[.,;(–—] ?| - |\band )[*_]{0,2}(super[sc]edes|replaces|amends|follows|(?:super[sc]eded|replaced)[ -]by)\b",
    re.IGNORECASE,
)
_IN_PART = re.compile(r"['’]s\b|(?<![ ,(])[ ,(]*+\b(?:in part|part(?:ly|ially)?|partial)\b", re.IGNORECASE)
_COUNTED = re.compile(r" (?!and\b|in\b|on\b|as\b)[a-z]")  # `replaces 1 cron job`
_NOTHING = re.compile(r"(?:nothing|none|n/a)\b", re.IGNORECASE)
_REFERENCE = re.compile(
    r"""(?:[\s:*_`\[\],&]|and\b)*+
    (\x00\x01*+ | [\w./-]++(?<=\.md) | (?:[A-Z]{2,5}[-_ ]?|adr-)?\#?\d++(?![-/]\d)[\w-]*+)""",
    re.VERBOSE,
)


def relations(status: str) -> Iterator[tuple[str, Written]]:
    """The fields that a status states, as in `Accepted. Supersedes [4](0004-dns.md)` or `superseded by ADR-0015`."""
    masked = LINK.sub(lambda link: "\x00".ljust(len(link[0]), "\x01"), status)  # a link's label states nothing
    if masked.startswith("\x00"):
        return  # it is about the note that it opens with
    for relation in _RELATION.finditer(masked):
        names: list[Written] = []
        end = relation.end()
        while reference := _REFERENCE.match(masked, end):
            end = reference.end()
            names.append(status[reference.start(1) : end])
        if not names or (str(names[-1]).isdecimal() and _COUNTED.match(masked, end)):
            continue
        key = relation[1]
        if _IN_PART.match(masked, end):
            key = "amends" if not key.lower().endswith("by") else ""
        if key:
            yield key, names[0] if len(names) == 1 else names


def as_meant(field: Field) -> Field | None:
    """`Supersedes: nothing, but see [4](4.md)` names no note, and `Supersedes: [4](4.md) (in part)` only amends one."""
    if not (isinstance(field.value, str) and _RELATION.fullmatch(field.key)):
        return field
    if _NOTHING.match(field.value):
        return None
    if not _IN_PART.search(LINK.sub("", field.value)):
        return field
    return None if field.key.lower().endswith("by") else Field("amends", field.value, field.line, in_body=True)


@lru_cache(maxsize=1)
def preamble(outline: Outline) -> int:
    """Where the top of a note ends: at its first heading that is not its title."""
    sections = outline.sections[2 if opening_title(outline) else 1 :]
    later = (section for section in sections if section.level > 1 or purpose_of(section.title))
    return next((section.start for section in later), len(outline.text))


def opening_title(outline: Outline) -> str | None:
    """A heading of any level is the title if it opens the note, and a list of fields comes next."""
    for first in outline.sections[1:2]:
        at = first.body + len(rest := outline.text[first.body : first.body + 9]) - len(rest.lstrip("\n"))
        one = _KEY_LINE.match(outline.text, at)
        if one and _KEY_LINE.match(outline.text, one.end() + 1) and not outline.text[: first.start].strip():
            return None if purpose_of(first.title) or _DIGIT.match(first.title or "") else first.title
    return None


def labelled_lines(outline: Outline) -> Iterator[re.Match[str]]:
    """The lines at the top that have a `key` and a `value`. An indented `key::` is a block's own, in an outliner."""
    end = preamble(outline)
    lines = _KEY_LINE.finditer(outline.text, 0, end) if outline.text.find(":", 0, end) >= 0 else ()
    return (line for line in lines if not (line[0][0] == " " and "::" in line[0]))


def key_lines(outline: Outline, roles: Roles) -> Found:
    for line in labelled_lines(outline):
        if roles[key := line["key"].strip("_ ")]:
            value: Written = Bare(_clean(line["value"])) or [*_bullets(outline.text, line.end())]
            is_dated = any(role in ("created", "updated") for role, _ in roles[key])
            if value and not (is_dated and not _DIGIT.search(line["value"])):  # `Created: a new VPC`
                yield line.start("key"), key, value


def _bullets(text: str, start: int) -> Iterator[str]:
    while (bullet := _BULLET.match(text, start)) and not _KEY_LINE.match(text, start + 1):
        yield _clean(bullet[1])
        start = bullet.end()


def table_fields(outline: Outline, roles: Roles) -> Found:
    """A table at the top with one row under its keys, or with a key and a value in each row."""
    end = preamble(outline)
    if outline.text.find("|", 0, end) < 0 or not (table := _TABLE.search(outline.text, 0, min(end, 5000))):
        return
    head, *rows = (
        list(map(_clean, _CELL_BREAK.split(row.strip().strip("|")))) for row in (table[1], *table[2].splitlines())
    )
    across = list(zip(head, rows[0], strict=False)) if len(rows) == 1 else []
    down = [(row[0], row[1]) for row in (head, *rows) if len(row) == 2 and len(rows) < 20]
    for pairs in (across, down):
        known = [(key.strip(":"), value) for key, value in pairs if roles[key] and value]
        if len(known) > 1 and any(role in ("status", "date") for key, _ in known for role, _ in roles[key]):
            yield from ((table.start(2), key, Bare(value)) for key, value in known)
            return


def section_fields(outline: Outline, roles: Roles) -> Found:
    """The first lines of the Status and Date sections, and the relations stated in those or under Links."""
    wanted = {"status", "date", "links"}
    for section in outline.sections:
        if (name := (section.title or "").lower().rstrip(": ")) in wanted:
            wanted.remove(name)
            text = _COMMENT.sub(
                lambda comment: " " * len(comment[0]), outline.text[section.body : outline.end_of(section)]
            )
            for index, line in enumerate(_LINE.finditer(text)):
                value, offset = _clean(line[1]), section.body + line.start(1)
                stated = [(name, Bare(value))] if name != "links" and not index else relations(value)
                yield from ((offset, key, value) for key, value in stated)


def _clean(value: str) -> str:
    """A value without its comments, its line break, and the emphasis or backticks around it."""
    value = _COMMENT.sub("", value).strip().removesuffix("\\").removesuffix("<br>").strip()
    for mark in ("**", "__", "*", "_", "`"):
        if value.startswith(mark) and value.endswith(mark) and value.count(mark) == 2:
            value = value[len(mark) : -len(mark)]
    return value
