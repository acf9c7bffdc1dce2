"""The text that the keyword indexes hold. Notes and queries are folded alike, so that they meet."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from itertools import filterfalse

_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
# Each starts with a literal, which the regex engine finds many times faster than a class.
_PLUS_PLUS = re.compile(rb"\+\+(?<=\b[A-Za-z]\+\+)")
_SHARP = re.compile(rb"#(?<=\b[A-Za-z]#)")

# What people leave out when they type: accents, the vowel points of Hebrew, Arabic and Syriac, the Indic nukta, and
# marks that are not seen.
_OPTIONAL = re.compile(
    "[\u00ad\u0300-\u036f\u0483-\u0487\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u0640"
    "\u064b-\u065f\u0670\u06d6-\u06ed\u0730-\u074a\u093c\u09bc\u0a3c\u0abc\u0b3c\u0cbc\u1ab0-\u1aff\u1dc0-\u1dff"
    "\u200c\u200d\u20d0-\u20ff\ufe00-\ufe0f\ufe20-\ufe2f]"
)
_TYPED_AS = str.maketrans(
    {
        "ð": "d",
        "þ": "th",
        "ı": "i",
        "æ": "ae",
        "œ": "oe",
        "ŋ": "n",
        "ґ": "г",
        "ٱ": "ا",
        "ى": "ي",
        "ی": "ي",
        "ک": "ك",
        "ة": "ه",
    }
)
_MARKED_LETTER = re.compile(r"(\w+ SMALL LETTER \w+) WITH .*")  # a stroke or a hook, which Unicode does not split off
_VERSION = re.compile(rb" v(?=[0-9])")
_KEEP_CASE = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_LOWER_CASE_WORDS = _KEEP_CASE.lower()
_PART = re.compile(r"[A-Z]{2,}s\b|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul do not put a space after each word, so each character counts as one.
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af\U00020000-\U000323af]")

# Lucene's English analyzer leaves these out of the indexes.
_UNINDEXED = "a an and are as at be but by for if in into is it no not of on or such that the their then there these"
UNINDEXED = frozenset(f"{_UNINDEXED} they this to was will with".split())


def fold(text: str) -> str:
    """Lower-case words without accents, one space apart: `Müller, gas_limit, C++` is `muller gas limit cplusplus`."""
    if not text.isascii():
        text = _BEYOND_ASCII.sub(_fold_run, text)
    named = _SHARP.sub(b"sharp ", _PLUS_PLUS.sub(b"plusplus ", text.encode()))
    return b" ".join(_VERSION.sub(b" v ", b" " + named.translate(_LOWER_CASE_WORDS)).split()).decode()


def chunk_words(title: str, heading: str | None, text: str) -> str:
    """What the keyword index holds for a chunk. The title counts twice, and `tideCharts` is also `tide charts`."""
    text = f"{title} {title} {heading or ''} {text}"
    mixed = filterfalse(bytes.istitle, filterfalse(bytes.islower, text.encode().translate(_KEEP_CASE).split()))
    return " ".join([fold(text), *filter(None, map(_parts, dict.fromkeys(mixed)))])


@lru_cache(maxsize=16384)
def _parts(word: bytes) -> str:
    parts = _PART.findall(word.decode()) if word.isascii() and len(word) < 60 else []
    return " ".join(parts).lower() if 1 < len(parts) < len(word) / 2 else ""


def layer_words(title: str, values: Iterable[str], body: str) -> str:
    """What the keyword index holds for a whole version of a note. `values` are its header's values and its aliases."""
    return fold(" ".join((title, *values, body)))


def _fold_run(run: re.Match[str]) -> str:
    return "".join(map(_fold_character, unicodedata.normalize("NFC", run[0])))


@cache
def _fold_character(character: str) -> str:
    kind = unicodedata.category(character)
    if kind == "So" and not "\u2500" <= character <= "\u259f":  # an emoji is a word, but not a line of a box
        return f" {character} "
    bare = _OPTIONAL.sub("", unicodedata.normalize("NFKD", character).casefold())
    if bare and kind[0] not in "LMN":
        return " "
    if len(bare) == 1 and (marked := _MARKED_LETTER.fullmatch(unicodedata.name(bare, ""))):
        with suppress(KeyError):
            bare = unicodedata.lookup(marked[1])
    return UNSPACED.sub(r" \g<0> ", unicodedata.normalize("NFC", bare).translate(_TYPED_AS))
