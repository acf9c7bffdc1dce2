"""The one spelling under which names and header keys are stored and looked up."""

import re
import unicodedata
import zlib
from functools import lru_cache

MAX_SLUG = 200

# Matched against a name's `_shape`. Marks count only after a letter, and `+` or `#` only at the end of a word.
_WORD = re.compile(r"a[am]*+(?:\+++(?!a))?")
_KEY_WORD = re.compile(r"a[am]*")
_SHAPES = {"L": "a", "N": "a", "M": "m"}


@lru_cache(maxsize=8192)
def slug(name: str) -> str:
    """`Born Free` gives `born-free`; `東京`, `c++` and `c#` stay. A name with no letter or digit gives ``."""
    return _shorten("-".join(_words(name, _WORD)))


def tag_slug(name: str) -> str:
    """A slug that keeps the slashes of a nested tag: `#Area/Deep Work` gives `area/deep-work`."""
    return _shorten("/".join(filter(None, map(slug, name.split("/")))))


@lru_cache(maxsize=8192)
def field_key(key: str) -> str:
    """A header key in lower case with underscores: `Causal-Chain-ID` gives `causal_chain_id`."""
    return _shorten("_".join(_words(key, _KEY_WORD)), "_")


def _words(name: str, word: re.Pattern[str]) -> list[str]:
    name = unicodedata.normalize("NFC", name.lower())
    return [name[found.start() : found.end()] for found in word.finditer("".join(map(_shape, name)))]


def _shape(character: str) -> str:
    # `re` has no class for marks, without which Hindi or Thai words would fall apart.
    return "+" if character in "+#" else _SHAPES.get(unicodedata.category(character)[0], " ")


def _shorten(name: str, joint: str = "-") -> str:
    """The checksum keeps long names apart that differ only near their ends."""
    if len(name) <= MAX_SLUG:
        return name
    return f"{name[: MAX_SLUG - 9].rstrip('-_/')}{joint}{zlib.crc32(name.encode()):08x}"
