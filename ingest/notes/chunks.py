"""Cuts a note's body into the pieces that are searched, and gives the plain text that stands for each."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from msgspec import Struct

from ...graph.text.outline import Outline

LONGEST = 1000
SHORTEST = 400
# Where to cut when no heading is in reach, best first.
BREAKS = (("\n\n",), ("\n",), (". ", "? ", "! ", "。"), (" ",))


class Piece(Struct, frozen=True):
    """A stretch of a body, exactly as written, and the heading in force where it starts."""

    heading: str | None
    text: str
    sections: tuple[tuple[int, int, str | None], ...] = ()
    """The headings inside it: where each starts, where its section's text starts, and its title."""
    day: date | None = None
    """That of the dated heading above it."""


def split(outline: Outline, days: Sequence[date | None] = ()) -> list[Piece]:
    """Cut a body into at least one piece, losing only the white space between pieces.

    Cuts fall on headings where they can, so after an edit they soon fall where they did before. `days` are those
    of the sections, and no piece spans two.
    """
    body, sections = outline.text.rstrip(), outline.sections
    offsets = [0]
    for before, section in pairwise(sections):  # a heading with nothing under it stays with the one that follows
        offsets.append(section.start if not before.level or body[before.body : section.start].strip() else offsets[-1])
    starts = [section.start for section in sections]
    stops = [offsets[at] for at in range(1, len(days)) if days[at] != days[at - 1]] + [len(body)]
    pieces = []
    start = 0
    while start < len(body):
        end = _cut(body, start, stops[bisect_right(stops, start)], offsets)
        if text := body[start:end].lstrip():
            first = end - len(text)
            inside = sections[max(bisect_left(starts, start), 1) : bisect_left(starts, end)]
            marks = tuple((max(section.start - first, 0), section.body - first, section.title) for section in inside)
            under = bisect_right(offsets, first) - 1
            pieces.append(Piece(sections[under].title, text.rstrip(), marks, days[under] if days else None))
        start = end
    return pieces or [Piece(None, "")]


def _cut(body: str, start: int, stop: int, sections: list[int]) -> int:
    """Where the piece that begins at `start` ends: at `stop`, if not before."""
    earliest, latest = start + SHORTEST, start + LONGEST
    if stop <= latest:
        return stop
    beyond = bisect_right(sections, latest)
    if sections[beyond - 1] >= earliest:
        return sections[beyond - 1]
    # Leave enough of the section for a piece of its own, so that the next cut can fall on the next heading.
    latest = min(latest, (sections[beyond] if beyond < len(sections) else len(body)) - SHORTEST)
    for marks in BREAKS:
        if (found := max(body.rfind(mark, earliest, latest) for mark in marks)) >= 0:
            return found + 1
    return latest


_NOISE = re.compile(
    r"""
      (?<=\])\([^()\n]*\)              # a link's target
    | ^[ ]*(?:```|~~~).*               # a fence
    | </?[a-zA-Z][^<>\n]*>             # an HTML tag
    | https?://\S+
    | \b(?:0x)?[0-9a-fA-F]{20,}\b      # a hash, key or address
    | :?[-=]{3,}:?                     # a rule, or the one in a table
    | (?<!\w)\#+
    | [|_\[\]]
    """,
    re.VERBOSE | re.MULTILINE,
)
_EMPHASIS = str.maketrans("", "", "*`")


def passage(title: str, heading: str | None, text: str) -> str:
    """What is embedded for a piece: its words after the note's title, without the markup that wastes tokens."""
    body, context = _plain(text), _plain(title)
    if heading and not body.startswith(section := _plain(heading)) and section != context:
        context = f"{context}: {section}"
    return body if body.startswith(context) else f"{context}\n{body}".strip()


def _plain(markdown: str) -> str:
    return " ".join(_NOISE.sub(" ", markdown).translate(_EMPHASIS).split())
