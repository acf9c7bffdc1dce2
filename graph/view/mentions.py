"""Finds the layers whose text names an entity, whether or not their header declares it."""

import re

from ..db.connection import Ask
from ..text.words import fold


def layers_naming(ask: Ask, names: list[str]) -> list[str]:
    """The keyword index finds candidates. It stems, so a pattern then keeps those with the very words."""
    spellings = [words for name in names if (words := re.findall(r"\w+", fold(name).lower()))]
    if not spellings:
        return []
    phrases = " ".join(f'"{" ".join(words)}"' for words in spellings)
    either = "|".join(r"[^\p{L}\p{N}]+".join(words) for words in spellings)
    edge = r"[\p{L}\p{N}&&[^\p{IsHan}\p{IsHiragana}\p{IsKatakana}]]"  # these scripts put no space around a word
    [row] = ask(
        "read/mentions",
        phrases=f"words:({phrases})",
        pattern=f"(?isu).*?(?<!{edge})({either})(?!{edge}).*",
    )
    return list(row["ids"])
