"""The few lines of a passage that show why it matched."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from ..text.sentences import folded, paragraphs, parts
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


def sections_of(text: str, heading: str | None, sections: Sections) -> list[tuple[int, int, str | None]]:
    """Where the text under each heading starts and ends, with the heading. The text starts under `heading`."""
    ends = [*(start for start, _, _ in sections), len(text)]
    starts = [(0, heading), *((body, title) for _, body, title in sections)]
    return [(start, end, title) for (start, title), end in zip(starts, ends, strict=True)]


def headed_snippet(text: str, heading: str | None, sections: Sections, query: Query) -> tuple[str, str | None]:
    """A snippet from within one section of `text`, and that section's heading."""
    all_ = sections_of(text, heading, sections)
    anchor = _densest(text, query) if sections else 0
    filled = [part for part in all_ if text[part[0] : part[1]].strip()]
    if not filled:
        return text.strip(), all_[-1][2]
    start, end, title = next((part for part in filled if anchor < part[1]), filled[-1])
    return snippet(text[start:end], query), title


def stem(word: str) -> str:
    """What the forms of a word start with."""
    return _ENDING.sub("", word)


def best_sentence(text: str, shown: str, query: Query) -> str:
    """Of the sentences of `text` that a snippet shows, the one that has most of the query."""
    stems = set(map(stem, query.terms))
    found = [part.text for paragraph in paragraphs(text) for part in parts(paragraph) if part.prose]
    return max(
        [it for it in found if it[:30] in shown or it[-30:] in shown or shown in it] or found or [shown],
        key=lambda it: (query.quoted_in(it), sum(len(stem) for stem in stems if f" {stem}" in f" {folded(it)}")),
    )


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
    stems = set(map(stem, words)) | {phrase.partition(" ")[0] for phrase in query.phrases}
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
    return [(match.start(), folded(match[0])) for match in _WORD.finditer(text)] + _humps(text)


def _humps(text: str) -> list[tuple[int, str]]:
    """The later words of each name such as `tideCharts`."""
    return [(match.start(), match[0].lower()) for match in _HUMP.finditer(text)]


def _opening(text: str, earliest: int, anchor: int) -> int:
    """The start of a line or sentence between two offsets, else of a word."""
    if found := _BREAK.search(text, earliest, anchor):
        return found.end()
    return text.find(" ", earliest, anchor) + 1 or earliest
