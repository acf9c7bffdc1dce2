"""What is left of a note once its formatting is set aside, for telling which edits change what it says."""

import re

from msgspec import json

from ...graph.text.digests import digest
from ..settings import Role, Settings
from .conventions.obsidian import TAG
from .note import ParsedNote
from .roles import GROUP_ROLES, roles_for

FILING: frozenset[Role] = frozenset({*GROUP_ROLES, "aliases", "created", "updated"})
"""These say where a note is filed and when it was touched, not what it claims."""
KEPT_BY_TOOLS = frozenset({"cssclass", "cssclasses"})

_LINE_MARKS = re.compile(r"\n(?:[ \t]*+(?:[-*+]|#++|\d{1,3}[.)])(?=\s)|[ \t]*+>)++")
_RULES = re.compile(r"----*+"), re.compile(r"====*+")  # apart, each starts with a literal, which is found faster
_TIMES = re.compile(r"\*(?:(?<=\d\*)(?=\d)|(?<=\d \*)(?= \d))")
_INLINE_MARKS = b"*_`\\| \t\n"


def unformatted(text: str) -> str:
    """Without white space, emphasis, rules, and the marks of lists, quotations, headings and tables."""
    text = _LINE_MARKS.sub("\n", f"\n{text}")
    text = _TIMES.sub("×", text)
    for rule in _RULES:
        text = rule.sub("", text)
    return text.encode().translate(None, _INLINE_MARKS).decode()


def digests(note: ParsedNote, settings: Settings) -> tuple[str, str]:
    """One digest that ignores formatting, and one that also ignores tags and the other ways of filing a note."""
    roles, body = roles_for(settings), unformatted(note.body)
    claims = {
        key: value
        for key, value in note.fields.items()
        if value not in (None, [], "")
        and key not in KEPT_BY_TOOLS
        and not any(role in FILING for role, _ in roles[key])
    }
    has_tags = any(group.kind == "tag" for group in note.groups)
    untagged = unformatted(TAG.sub(_unless_number, note.body)) if has_tags else body
    return digest(body, _sorted(note.fields)), digest(untagged, _sorted(claims))


def _unless_number(tag: re.Match[str]) -> str:
    return tag[0] if tag[1].isdecimal() else ""


def _sorted(fields: dict[str, object]) -> str:
    return json.encode(fields, order="sorted").decode()
