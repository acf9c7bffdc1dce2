"""Notes on the same subject as one note, by its stored vectors and its own words. No model is loaded."""

import math
from collections import Counter
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import asdict

from ..results import Ref, Related
from ..text.markup import URL
from ..text.names import number_of
from ..text.outline import Outline
from ..text.sections import purpose_of
from ..text.words import UNINDEXED, UNSPACED, fold
from ..view.view import View
from .query import ASKING
from .snippets import LENGTH

MOST = 5
READ = 30_000  # characters of a note
OPENING = 1_000
TERMS = 60
DEPTH = 250
# A match is weak if its share of the note's score for its own words, plus its cosine's lead over chance, is less.
LEAST, CHANCE_COSINE = 0.15, 0.4
MEANING_WEIGHT = 1.5
TITLE_WEIGHT = 0.3


class _Match(NamedTuple):
    note: str
    path: str
    title: str
    date: int | None
    score: float


def related(view: View, note: Ref, outline: Outline, *, earlier: bool, known: Collection[str]) -> list[Related]:
    """The best few that are not `known`. One that is neither dated nor numbered may be earlier or later."""
    if not (terms := _terms(note.title, outline)):
        return []
    with ThreadPoolExecutor(1) as pool:  # the server runs the two side by side
        lucene = " ".join(f'"{term}"^{weight:.2f}' for term, weight in terms.items())
        searching = pool.submit(_ask, view, "words", lucene=f"words:({lucene})")
        near = _ask(view, "meaning", id=note.id, opening=outline.text[:OPENING]) if view.vault.dimensions else []
        worded = searching.result()
    if not (own := next((match for match in (*worded, *near) if match.note == note.id), None)):
        return []
    shares = {match.note: match.score / worded[0].score for match in worded}
    cosines = {match.note: match.score for match in near}
    floor = min(cosines.values(), default=0)
    scores = {
        id: shares.get(id, 0) * (1 + TITLE_WEIGHT * _worth(match.title, terms))
        + MEANING_WEIGHT * (cosines.get(id, floor) - floor)
        for match in (*worded, *near)
        if (id := match.note) != note.id and id not in known and _order(match, own) != (1 if earlier else -1)
        if shares.get(id, 0) + max(cosines.get(id, 0) - CHANCE_COSINE, 0) >= LEAST
    }
    refs = view.refs(Ref, sorted(scores, key=lambda id: (-scores[id], id))[:MOST])
    texts = view.texts((ref.layer_id for ref in refs), characters=READ // 5)
    return [Related(**asdict(ref), snippet=_snippet(Outline(texts[ref.layer_id].body), terms)) for ref in refs]


def _ask(view: View, by: str, **parameters: object) -> list[_Match]:
    [row] = view.ask(f"search/related_by_{by}", depth=DEPTH, **parameters)
    return [_Match(*match) for match in row["notes"]]


def _terms(title: str, outline: Outline) -> dict[str, float]:
    """The words that a note leans on, weighted. The index then favours those that are rare in the vault."""
    text = URL.sub(" ", outline.text[:READ])
    words = fold(f"{title} {title} {title} {text[:OPENING]} {text}").split()
    counts = Counter(word for word in words if len(word) > 2 and not word.isdecimal())
    counts.update(f"{a} {b}" for a, b in pairwise(words) if len(a) == 1 == len(b) and UNSPACED.match(a))
    for word in UNINDEXED | ASKING:
        del counts[word]
    best = sorted(counts, key=lambda word: -counts[word] * min(len(word), 8))[:TERMS]
    most = 1 + math.log(max(counts.values(), default=1))
    return {word: (1 + math.log(counts[word])) / most for word in best}


def _worth(text: str, terms: dict[str, float]) -> float:
    return sum(terms.get(word, 0) for word in sorted(set(fold(text).split())))


def _order(one: _Match, other: _Match) -> int:
    """-1 if `one` came first, 1 if it came second, and 0 if nothing says."""
    for a, b in ((one.date, other.date), (number_of(one.path), number_of(other.path))):
        if a is not None and b is not None and a != b:
            return -1 if a < b else 1
    return 0


def _snippet(outline: Outline, terms: dict[str, float]) -> str:
    """The note's summary of itself, or else the sentence that has most of the terms."""
    best, most = outline.text.strip(), -1.0
    for sentence in outline.sentences():
        if purpose_of(outline.section_at(sentence.start).title) == "summary" and len(sentence.text) > 20:
            best = sentence.text
            break
        if (worth := _worth(URL.sub("", sentence.text), terms)) > most:
            best, most = sentence.text, worth
    return best if len(best) <= 2 * LENGTH else best[: 2 * LENGTH].rsplit(" ", 1)[0]
