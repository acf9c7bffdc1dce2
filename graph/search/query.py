"""What was typed, as words, quoted phrases and Lucene queries. None of it is ever read as Lucene's syntax."""

import re
from itertools import pairwise

from msgspec import Struct

from ..text.words import UNINDEXED, UNSPACED, fold

MAX_LENGTH = 50_000
# A query longer than this was pasted, and its quotation marks are someone else's.
PASTE_LENGTH = 2_000
# Lucene takes 1,024 clauses. They are shared with the ids of a small scope.
MAX_CLAUSES = 500
MAX_PAIRS = 24
NEAR = "~4^0.3"

_ASKING = """what when where which who whom whose why how do does did done has have had having were been being am can
    could would should might shall i we you he she me us him her them my our your his its about from any some"""
ASKING = frozenset(_ASKING.split())

_QUOTED = re.compile(r"(?<![A-Za-z0-9])[\"“]([^\"“”]+)[\"”]")
_CONTRACTION = re.compile(r"(?<=\w)(?:n['’]t|['’](?:s|d|m|ll|re|ve))\b")
_ACRONYM = re.compile(r"\b[A-Z]{2,}\b")


class Query(Struct, frozen=True):
    """`terms` are the folded words worth looking up, in order. `phrases` must appear, and are folded too."""

    text: str
    terms: list[str]
    phrases: list[str]

    def lucene(self) -> list[str]:
        """Queries whose scores add up: any of the terms, and more for neighbours found near each other."""
        pairs = list(pairwise(self.terms))
        # One character of a script without spaces says too little, so there the pairs are the words.
        joined = dict.fromkeys((a, b) for a, b in pairs if UNSPACED.match(a) and UNSPACED.match(b))
        characters = {character for pair in joined for character in pair}
        clauses = [
            *(term for term in self.terms if term not in characters),
            *(f'"{a} {b}"' for a, b in joined),
            *(f'"{a} {b}"{NEAR}' for a, b in pairs[:MAX_PAIRS] if a != b and (a, b) not in joined),
            *self._phrase_clauses(),
        ]
        clauses = list(dict.fromkeys(clauses))
        return [f"words:({' '.join(clauses[i : i + MAX_CLAUSES])})" for i in range(0, len(clauses), MAX_CLAUSES)]

    def lucene_for_phrases(self) -> str | None:
        """Finds every text with the phrases, and others besides, since the index stems. None if it cannot help."""
        return " ".join(f"+words:{clause}" for clause in self._phrase_clauses()) or None

    @property
    def only_phrases(self) -> bool:
        return not fold(_QUOTED.sub("", self.text))

    def quoted_in(self, text: str) -> int:
        """How many of the phrases a text holds."""
        words = f" {fold(text)} "
        return sum(f" {phrase} " in words for phrase in self.phrases)

    def _phrase_clauses(self) -> list[str]:
        openings = (phrase.split()[:MAX_PAIRS] for phrase in self.phrases[:MAX_PAIRS])
        return [f'"{" ".join(words)}"' for words in openings if not UNINDEXED.issuperset(words)]


def parse(text: str) -> Query:
    """Words that only make a question are dropped, unless they are in capitals or there is nothing else."""
    words = [word for word in fold(_CONTRACTION.sub("", text)).split() if word not in UNINDEXED]
    dropped = ASKING if text.isupper() else ASKING.difference(map(str.lower, _ACRONYM.findall(text)))
    terms = [word for word in words if word not in dropped] or words
    quoted = _QUOTED.findall(text) if len(text) <= PASTE_LENGTH or _QUOTED.fullmatch(text.strip()) else []
    return Query(text, terms, list(dict.fromkeys(filter(None, map(fold, quoted)))))
