"""From a note's citations of another to a verdict: a stated cause, a likely one, or neither."""

import math
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple, Protocol

from ...graph.domain.edges import Basis
from ...graph.text.names import Naming, number_of
from ...graph.text.words import UNINDEXED, fold
from .citations import Citation, strength
from .statements import Relation
from .weights import LEAST_LIKELY, MOST_LIKELY, STATED, WEIGHTS


class Cited(Protocol):
    path: str
    naming: Naming
    day: date | None


class Verdict(NamedTuple):
    relation: Relation
    basis: Basis
    confidence: float
    evidence: str


def judge(citations: Sequence[Citation], note: Cited, cited: Cited, notes_cited: int) -> Verdict | None:
    """The odds of all the places that cite it add up, so to cite often counts."""
    best = max(citations, key=lambda citation: strength(citation.relation, citation.worth))
    if best.relation:
        return Verdict(best.relation, "stated", STATED, best.quote)
    features = pair_features(note, cited, notes_cited)
    if features["later"] and _is_dated_later(cited, note) and not any(citation.specified for citation in citations):
        return None
    odds = sum(citation.odds for citation in citations)
    odds *= math.exp(sum(WEIGHTS[name] * value for name, value in features.items()))
    chance = odds / (1 + odds)
    return (
        Verdict("follows", "likely", round(min(chance, MOST_LIKELY), 2), best.quote) if chance >= LEAST_LIKELY else None
    )


def pair_features(note: Cited, cited: Cited, notes_cited: int) -> dict[str, float]:
    return {
        "any": 1,
        "shared_title_word": not _stems(note.naming.title).isdisjoint(_stems(cited.naming.title)),
        "later": _is_later(cited, note),
        "log_of_notes_cited": math.log(notes_cited),
    }


def _is_later(one: Cited, other: Cited) -> bool:
    if one.naming.series and other.naming.series:
        return (number_of(one.path) or 0) > (number_of(other.path) or 0)
    return _is_dated_later(one, other)


def _is_dated_later(one: Cited, other: Cited) -> bool:
    return bool(one.day and other.day and one.day > other.day)


@lru_cache(maxsize=4096)
def _stems(title: str) -> frozenset[str]:
    words = (word for word in fold(title).split() if len(word) > 2 and not word.isdecimal())
    return frozenset(word[:6] for word in words if word not in UNINDEXED)
