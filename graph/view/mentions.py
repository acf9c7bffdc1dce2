"""Finds the layers whose text names an entity, whether or not their header declares it."""

from ..db.connection import Ask
from ..text.words import UNINDEXED, fold

_IN_A_WORD = r"[\p{L}\p{M}\p{N}&&[^\p{IsHan}\p{IsHiragana}\p{IsKatakana}]]"  # these scripts put no space around one


def layers_naming(ask: Ask, names: list[str]) -> list[str]:
    return [layer for name in names if (words := fold(name).split()) for layer in _naming(ask, name, words)]


def _naming(ask: Ask, name: str, words: list[str]) -> list[str]:
    """The keyword index finds candidates. It stems, so a pattern then keeps those with the very words."""
    if UNINDEXED.issuperset(words):  # `IT` or `Will`: only its capitals tell it from the common word
        phrase, where, words = None, "body", name.split() if name.replace(" ", "").isalpha() else words
    else:
        phrase, where = f'words:"{" ".join(words)}"', "words"
    spelled = r"\s+".join(words)
    pattern = f"(?s).*?(?<!{_IN_A_WORD}){spelled}(?!{_IN_A_WORD}).*"
    return list(ask("read/mentions", phrase=phrase, property=where, pattern=pattern)[0]["ids"])
