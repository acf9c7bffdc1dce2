"""The few lines of a passage that show why it matched."""

import re
from bisect import bisect_left
from functools import lru_cache

from ..text.words import UNSPACED, fold
from .query import Query

LENGTH = 280
LEAD = 60
MAX_MATCHES = 200

_WORD = re.compile(rf"{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})[^\W_]|[\u0300-\u036f])+(?:\+\+|#)?")
_PLAIN_WORD = re.compile(r"[a-z0-9]+")
_SYMBOL = re.compile(r"\+\+|#(?<=\w#)")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|ies|es|s|e|y)$")
_BREAK = re.compile(r"\n|[.?!] |。")
_folded = lru_cache(maxsize=10_000)(fold)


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
    found = [(at, word) for at, word in _words(text) if word in stems or word.startswith(prefixes)][:MAX_MATCHES]

    def worth(index: int) -> tuple[int, int]:
        start = found[index][0]
        end = start + LENGTH - LEAD - LEAD // 2
        held = {word for _, word in found[index : bisect_left(found, (end,))]}
        return query.quoted_in(text[start:end]) if query.phrases else 0, sum(map(len, held))

    return found[max(range(len(found)), key=worth)][0] if found else 0


def _words(text: str) -> list[tuple[int, str]]:
    """Each word's offset, and the word folded."""
    if text.isascii() and not _SYMBOL.search(text):
        return [(match.start(), match[0]) for match in _PLAIN_WORD.finditer(text.lower())]
    return [(match.start(), _folded(match[0])) for match in _WORD.finditer(text)]


def _opening(text: str, earliest: int, anchor: int) -> int:
    """The start of a line or sentence between two offsets, else of a word."""
    if found := _BREAK.search(text, earliest, anchor):
        return found.end()
    return text.find(" ", earliest, anchor) + 1 or earliest
