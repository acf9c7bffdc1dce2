"""The text that the keyword indexes hold. Notes and queries are folded alike, so that they meet."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
# Each starts with a literal, which the regex engine finds many times faster than a class.
_PLUS_PLUS = re.compile(rb"\+\+(?<=\b[A-Za-z]\+\+)")
_SHARP = re.compile(rb"#(?<=\b[A-Za-z]#)")
_LOWER_CASE_WORDS = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256)).lower()

# Accents, Hebrew and Arabic vowel points, and marks that are not seen.
_OPTIONAL = re.compile("[\u00ad\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u0652\u200c\u200d\ufe00-\ufe0f]")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"})
# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul do not put a space after each word, so each character counts as one.
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af\U00020000-\U000323af]")

# Lucene's English analyzer leaves these out of the index.
_UNINDEXED = "a an and are as at be but by for if in into is it no not of on or such that the their then there these"
UNINDEXED = frozenset(f"{_UNINDEXED} they this to was will with".split())


def fold(text: str) -> str:
    """Lower-case words without accents, one space apart: `Müller, gas_limit, C++` is `muller gas limit cplusplus`."""
    if not text.isascii():
        text = _BEYOND_ASCII.sub(_fold_run, text)
    named = _SHARP.sub(b"sharp ", _PLUS_PLUS.sub(b"plusplus ", text.encode()))
    return b" ".join(named.translate(_LOWER_CASE_WORDS).split()).decode()


def chunk_words(title: str, heading: str | None, text: str) -> str:
    """What the keyword index holds for a chunk. The title counts twice."""
    return fold(f"{title} {title} {heading or ''} {text}")


def layer_words(title: str, values: Iterable[str], body: str) -> str:
    """What the keyword index holds for a whole version of a note. `values` are its header's values and its aliases."""
    return fold(" ".join((title, *values, body)))


def _fold_run(run: re.Match[str]) -> str:
    return "".join(map(_fold_character, unicodedata.normalize("NFC", run[0])))


@cache
def _fold_character(character: str) -> str:
    kind = unicodedata.category(character)
    if kind == "So":  # an emoji is a word
        return f" {character} "
    bare = _OPTIONAL.sub("", unicodedata.normalize("NFKD", character).casefold())
    if bare and kind[0] not in "LMN":
        return " "
    return UNSPACED.sub(r" \g<0> ", unicodedata.normalize("NFC", bare).translate(_STROKED))
