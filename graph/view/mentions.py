"""Finds the layers whose text names an entity, whether or not their header declares it."""

from ..db.connection import Ask
from ..text.words import UNINDEXED, fold


def layers_naming(ask: Ask, names: list[str]) -> list[str]:
    return [layer for name in names if (words := fold(name).split()) for layer in _naming(ask, name, words)]


def _naming(ask: Ask, name: str, words: list[str]) -> list[str]:
    """The keyword index finds the very words. Only capitals tell `IT` or `Will` from the common word."""
    pattern = None
    if UNINDEXED.issuperset(words) and name.replace(" ", "").isalpha():
        pattern = r"(?sU).*?\b" + r"\s+".join(name.split()) + r"\b.*"
    return list(ask("read/mentions", phrase=f'words:"{" ".join(words)}"', pattern=pattern)[0]["ids"])
