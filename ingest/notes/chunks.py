"""Cuts a note's body into the pieces that are searched, and gives the plain text that stands for each."""

import re
from bisect import bisect_right

from msgspec import Struct

LONGEST = 1000
SHORTEST = 400
# Where to cut when no heading is in reach, best first.
BREAKS = (("\n\n",), ("\n",), (". ", "? ", "! ", "。"), (" ",))
LONGEST_HEADING = 200

_HEADING_OR_FENCE = re.compile(r"\n {0,3}(?:#{1,6}[ \t]([^\n]*)|(`{3,}|~{3,})([^\n]*))")


class Piece(Struct, frozen=True):
    """A stretch of a body, exactly as written, and the heading in force where it starts."""

    heading: str | None
    text: str


def split(body: str) -> list[Piece]:
    """Cut a body into at least one piece, losing only the white space between pieces.

    Cuts fall on headings where they can, so after an edit they soon fall where they did before.
    """
    body = body.rstrip()
    offsets, headings = _outline(body)
    pieces = []
    start = 0
    while start < len(body):
        end = _cut(body, start, offsets)
        if text := body[start:end].lstrip():
            heading = headings[bisect_right(offsets, end - len(text)) - 1]
            pieces.append(Piece(heading, text.rstrip()))
        start = end
    return pieces or [Piece(None, "")]


def _outline(body: str) -> tuple[list[int], list[str | None]]:
    """Where each section starts, and its heading. A `#` line in a code fence is no heading."""
    offsets: list[int] = [0]
    headings: list[str | None] = [None]
    fence, heading_end = None, None
    for match in _HEADING_OR_FENCE.finditer("\n" + body):
        heading, marks, rest = match.groups()
        if fence:
            if marks and marks.startswith(fence) and not rest.strip():
                fence = None
        elif not marks:
            # A heading with nothing under it stays with the one that follows.
            bare = heading_end is not None and not body[heading_end : match.start()].strip()
            offsets.append(offsets[-1] if bare else match.start())
            headings.append(_title(heading))
            heading_end = match.end() - 1
        elif "`" not in rest:
            fence = marks
    return offsets, headings


def _title(heading: str) -> str | None:
    """A heading without its closing marks. The `#` of `C#` is not one."""
    words, _, last = heading.strip().rpartition(" ")
    return (heading if last.strip("#") else words).strip()[:LONGEST_HEADING] or None


def _cut(body: str, start: int, sections: list[int]) -> int:
    """Where the piece that begins at `start` ends."""
    earliest, latest = start + SHORTEST, start + LONGEST
    if len(body) <= latest:
        return len(body)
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
