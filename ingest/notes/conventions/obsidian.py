"""Obsidian, with its plugins Dataview and Excalidraw."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import takewhile

from ....graph.text.outline import Outline
from ..note import Mention
from ..roles import LINK_ROLES, Roles
from ..values import Bare, Written

_IN_TAG = r"[^\x00-,./:-@\[-^`{-\x7f\s]"  # letters, digits, `_`, `-`, and for now all that is not ASCII
TAG = re.compile(rf"#(?<!\S#)(?<!\]\( #)(?<!\]: #)(?<!\{{ #)({_IN_TAG}++(?:[/.]{_IN_TAG}++)*+(?:\+\+|#(?!\w))?)")
_COLOUR = re.compile(r"(?=.*\d|(.)\1)[0-9a-f]{6}(?:[0-9a-f]{2})?|([a-f])\2\2", re.IGNORECASE)
_INLINE_FIELD = re.compile(
    r"""(?: [\[(](?P<key>[\w -]{1,40}+)::
            (?P<value>(?:[^\[\]()\n]++|\[\[[^\[\]\n]++\]\]|\[[^\[\]\n]*+\]\([^()\n]*+\))++)[\])]
          | ^[ \t>]*+(?:[-*+][ ])?\**+(?P<line_key>[\w -]{1,40}+)\**+::(?P<line>.++) )""",
    re.VERBOSE | re.MULTILINE,
)


def hashtags(outline: Outline) -> Iterator[str]:
    for found in TAG.finditer(outline.text):
        tag = found[1] if found[1].isascii() else "".join(takewhile(_may_be_in_tag, found[1])).rstrip("/")
        has_word = any(character.isalpha() or unicodedata.category(character) == "So" for character in tag)
        if has_word and not _COLOUR.fullmatch(tag) and outline.is_prose(found.start()):
            yield tag


def _may_be_in_tag(character: str) -> bool:
    return character.isascii() or unicodedata.category(character).startswith(("L", "M", "N", "So", "Sk", "Cf"))


def inline_fields(outline: Outline, roles: Roles) -> Iterator[tuple[int, str, Written]]:
    """`[key:: value]` or `(key:: value)` anywhere. So is a line `key:: value` that names causes."""
    for found in _INLINE_FIELD.finditer(outline.text) if "::" in outline.text else ():
        key = (found["key"] or found["line_key"]).strip()
        is_causal = any(role in LINK_ROLES for role, _ in roles[key])
        if is_causal or (found["key"] and any(role in ("tags", "entity") for role, _ in roles[key])):
            yield (
                found.start("key" if found["key"] else "line_key"),
                key,
                Bare((found["value"] or found["line"]).strip()),
            )


def drawings(outline: Outline) -> Iterator[Mention]:
    """`[[Plan.excalidraw]]` is the note `Plan.excalidraw.md`, or else an attachment."""
    for link in outline.links if ".excalidraw" in outline.text else ():
        if link.form == "wiki" and (name := re.split(r"[|#]", link.address)[0].strip()).endswith(".excalidraw"):
            yield Mention(link.start, link.end, (name,))
