"""Sentences apart from their notes: cutting them out of a stretch of text, and telling when two are the same."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate, groupby
from typing import NamedTuple

from .markup import readable
from .outline import Outline
from .words import fold

MOST_TYPOS = 3
PROBE_WORDS = 6

_BLANK_LINE = re.compile(r"\n[ \t]*+\n\s*?(?=[ \t]*+\S)")
_NEGATING = re.compile(r"(?:un|in|im|ir|il|dis|non|anti|de|a)")
_TURNING = frozenset({"not", "now", "no", "nor", "never", "ever", "none", "must", "most", "won", "want"})


class Part(NamedTuple):
    """A sentence as written; or, if it is not `prose`, a line of anything else."""

    text: str
    prose: bool


def paragraphs(text: str) -> list[str]:
    return _BLANK_LINE.split(text)


@lru_cache(maxsize=4096)  # most paragraphs are in many versions of their note
def parts(paragraph: str) -> list[Part]:
    """All that a paragraph says, in order."""
    outline = Outline(paragraph if not paragraph.lstrip(" \t").startswith(("- ", "* ")) else paragraph.lstrip())
    found, done = [], 0
    for start, end, text in (*outline.sentences(), (len(outline.text), 0, "")):
        found += [Part(line.strip(), False) for line in outline.text[done:start].split("\n") if folded(line)]
        found += [Part(text, True)] if text else []
        done = max(done, end)
    return found


folded = lru_cache(maxsize=16384)(fold)


@lru_cache(maxsize=16384)
def words_of(sentence: str) -> tuple[str, ...]:
    """As a reader sees them, so that formatting and links' addresses do not count."""
    return tuple(fold(readable(sentence)).split())


def is_same(one: str, other: str) -> bool:
    """Whether two sentences differ at most in formatting and typos."""
    a, b = words_of(one), words_of(other)
    if "".join(a) == "".join(b):
        return True
    if len(a) != len(b):
        return _without_repeats(a) == _without_repeats(b)
    changed = [(x, y) for x, y in zip(a, b, strict=True) if x != y]
    return len(changed) <= min(MOST_TYPOS, (len(a) + 1) // 3) and all(_is_typo(*pair) for pair in changed)


def likeness(one: str, other: str) -> float:
    """The share of their words that two sentences have in common."""
    a, b = set(words_of(one)), set(words_of(other))
    return 2 * len(a & b) / (len(a) + len(b) or 1)


def probe(sentence: str) -> list[str]:
    """A few words by which to find the other wordings of a sentence."""
    return sorted(dict.fromkeys(words_of(sentence)), key=lambda word: -len(word))[:PROBE_WORDS]


def holding(pieces: Sequence[str], phrase: str) -> Iterator[slice]:
    """The shortest runs of pieces that hold a folded phrase."""
    each = [f"{words} " if (words := folded(piece)) else "" for piece in pieces]
    text, ends = " " + "".join(each), list(accumulate(map(len, each)))
    at = text.find(f" {phrase} ")
    while at >= 0:
        first, last = bisect_right(ends, at), bisect_right(ends, at + len(phrase))
        yield slice(first, last + 1)
        at = text.find(f" {phrase} ", ends[last] if first == last else at + 1)


def _without_repeats(words: tuple[str, ...]) -> list[str]:
    return [word for word, _ in groupby(words)]


def _is_typo(one: str, other: str) -> bool:
    """A letter or two apart, but not another number, and not the opposite: `able` and `unable`."""
    short, long = sorted((one, other), key=len)
    if not (one + other).isalpha() or not _TURNING.isdisjoint((one, other)) or len(long) > 40:
        return False
    if long.endswith(short) and _NEGATING.fullmatch(long.removesuffix(short)):
        return False
    if sorted(one) == sorted(other):
        return True
    kept = sum(block.size for block in SequenceMatcher(None, one, other).get_matching_blocks())
    return len(long) > 3 and len(long) - kept <= 1
