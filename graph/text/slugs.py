"""The one spelling under which names and header keys are stored and looked up."""

import re
import unicodedata
import zlib
from functools import lru_cache

MAX_SLUG = 200

# Matched against a name's `_shape`. Marks count only after a letter, and `+` or `#` only at the end of a word.
_WORD = re.compile(r"a[am]*+(?:\+++(?!a))?")
_TAG_WORD = re.compile(r"[as][ams]*+(?:\+++(?!a))?")
_KEY_WORD = re.compile(r"a[am]*")
_SHAPES = {"L": "a", "N": "a", "M": "m"}


@lru_cache(maxsize=8192)
def slug(name: str) -> str:
    """`Born Free` gives `born-free`; `東京`, `c++` and `c#` stay. A name with no letter or digit gives ``."""
    return _shorten("-".join(_words(name, _WORD)))


@lru_cache(maxsize=8192)
def tag_slug(name: str) -> str:
    """A slug that keeps emoji, and the slashes of a nested tag: `#Area/Deep Work` gives `area/deep-work`."""
    return _shorten("/".join(filter(None, ("-".join(_words(part, _TAG_WORD)) for part in name.split("/")))))


@lru_cache(maxsize=8192)
def field_key(key: str) -> str:
    """A header key in lower case with underscores: `Causal-Chain-ID` gives `causal_chain_id`."""
    return _shorten("_".join(_words(key, _KEY_WORD)), "_")


def _words(name: str, word: re.Pattern[str]) -> list[str]:
    name = unicodedata.normalize("NFC", name.lower().replace("\ufe0f", ""))
    shapes = name.translate(_ASCII_SHAPES) if name.isascii() else "".join(map(_shape, name))
    return [name[found.start() : found.end()] for found in word.finditer(shapes)]


def _shape(character: str) -> str:
    # `re` has no class for marks, without which Hindi or Thai words would fall apart.
    category = unicodedata.category(character)
    return "+" if character in "+#" else "s" if category == "So" else _SHAPES.get(category[0], " ")


_ASCII_SHAPES = {code: _shape(chr(code)) for code in range(128)}


def _shorten(name: str, joint: str = "-") -> str:
    """The checksum keeps long names apart that differ only near their ends."""
    if len(name) <= MAX_SLUG:
        return name
    return f"{name[: MAX_SLUG - 9].rstrip('-_/')}{joint}{zlib.crc32(name.encode()):08x}"
