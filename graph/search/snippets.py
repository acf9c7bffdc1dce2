"""The few lines of a passage that show why it matched."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

from ..text.words import UNSPACED, fold
from .query import Query

Sections = Sequence[tuple[int, int, str | None]]
"""For each heading in a text: where it starts, where its section's text starts, and its title."""

LENGTH = 280
LEAD = 60
MAX_MATCHES = 200

_WORD = re.compile(rf"{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})[^\W_]|[\u0300-\u036f])+(?:\+\+|#)?")
_PLAIN_WORD = re.compile(r"[a-z0-9]+")
_HUMP = re.compile(r"[A-Z](?<=\w.)[a-z]+")
_SYMBOL = re.compile(r"\+\+|#(?<=\w#)")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|ies|es|s|e|y)$")
_BREAK = re.compile(r"\n|[.?!] |。")
_folded = lru_cache(maxsize=10_000)(fold)


def headed_snippet(text: str, heading: str | None, sections: Sections, query: Query) -> tuple[str, str | None]:
    """A snippet from within one section of `text`, and that section's heading. The text starts under `heading`."""
    starts = [*(start for start, _, _ in sections), len(text)]
    parts = [(0, 0, starts[0], heading)]
    parts += [(start, body, end, title) for (start, body, title), end in zip(sections, starts[1:], strict=True)]
    anchor = _densest(text, query) if sections else 0
    filled = [part for part in parts if text[part[1] : part[2]].strip()]
    if not filled:
        return text.strip(), parts[-1][3]
    _, body, end, title = next((part for part in filled if anchor < part[2]), filled[-1])
    return snippet(text[body:end], query), title


def snippet(text: str, query: Query) -> str:
    """The stretch of `text`, exactly as written, that holds the most of the query's words."""
    if len(text) <= LENGTH:
        return text.strip()
    anchor = _densest(text, query)
    earliest = max(0, min(anchor - LEAD, len(text) - LENGTH))
    start = earliest and _opening(text, earliest, anchor)
    end = start + LENGTH
    if end < len(text) and (space := text.rfind(" ", end - LEAD // 2, end)) > 0:
        end = space
    return text[start:end].strip()


def _densest(text: str, query: Query) -> int:
    """The offset of the match that has the most others just after it. A quoted phrase outweighs them all."""
    words = query.terms or fold(query.text).split()
    if not words:
        return max(0, text.find(query.text.strip()))
    stems = {_ENDING.sub("", word) for word in words} | {phrase.partition(" ")[0] for phrase in query.phrases}
    prefixes = tuple(stem for stem in stems if len(stem) > 2)
    found = sorted((at, word) for at, word in _words(text) if word in stems or word.startswith(prefixes))[:MAX_MATCHES]

    def worth(index: int) -> tuple[int, int]:
        start = found[index][0]
        end = start + LENGTH - LEAD - LEAD // 2
        held = {word for _, word in found[index : bisect_left(found, (end,))]}
        return query.quoted_in(text[start:end]) if query.phrases else 0, sum(map(len, held))

    return found[max(range(len(found)), key=worth)][0] if found else 0


def _words(text: str) -> list[tuple[int, str]]:
    """Each word's offset, and the word folded."""
    if text.isascii() and not _SYMBOL.search(text):
        return [(match.start(), match[0]) for match in _PLAIN_WORD.finditer(text.lower())] + _humps(text)
    return [(match.start(), _folded(match[0])) for match in _WORD.finditer(text)] + _humps(text)


def _humps(text: str) -> list[tuple[int, str]]:
    """The later words of each name such as `tideCharts`."""
    return [(match.start(), match[0].lower()) for match in _HUMP.finditer(text)]


def _opening(text: str, earliest: int, anchor: int) -> int:
    """The start of a line or sentence between two offsets, else of a word."""
    if found := _BREAK.search(text, earliest, anchor):
        return found.end()
    return text.find(" ", earliest, anchor) + 1 or earliest
