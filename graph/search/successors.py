"""What holds now comes first: a superseded note brings its current successors, and ranks just below them."""

import re
from collections.abc import Iterable

from ..domain.ids import note_of
from ..results import Ref
from ..text.names import file_name, number_of
from ..text.references import SERIES
from ..text.words import fold
from ..view.view import View
from .ranking import NAME_WEIGHT, Candidate, Ranker

LEAD = 1e-5  # enough to show in a rounded score

_NUMBERED = re.compile(rf"\b{SERIES}[-_ #]*(\d{{1,9}})\b")


def current_successors(view: View, notes: list[str]) -> dict[str, list[str]]:
    """For those of some notes that are superseded, the layers at the ends of their chains of successors."""
    found: dict[str, list[str]] = {}
    for note, layer in view.ask("walk/successors", ids=notes)[0]["pairs"]:
        found.setdefault(note, []).append(layer)
    return found


def with_successors(ranker: Ranker, candidates: list[Candidate], best: Iterable[Ref]) -> list[Candidate]:
    """`best` are those of the candidates that will be shown. A successor must pass the filters and hold the phrases."""
    scope, query, by_note = ranker.scope, ranker.query.text, {it.note: it for it in candidates}
    superseded = {ref.id: ref for ref in best if ref.superseded_by and by_note[ref.id].boost != NAME_WEIGHT}
    asked = [id for id, ref in superseded.items() if not _is_named(ref, query)]
    if not (asked and (successors := current_successors(scope.view, asked))):
        return candidates
    layers = {layer for its in successors.values() for layer in its}
    if scope.has_phrases:
        layers = {layer for layer in layers if note_of(layer) in (scope.notes or ())}
    if scope.view.filtered:
        layers = set(scope.passing(layers))
    for note in sorted(successors, key=lambda note: -by_note[note].score):
        old, allowed = by_note[note], [layer for layer in successors[note] if layer in layers]
        if fold(superseded[note].title) == fold(query) and not _share_title(scope.view, allowed, query):
            continue
        for layer in allowed:
            newer = by_note.setdefault(note_of(layer), Candidate(note_of(layer), layer=layer))
            if newer.score < old.score + LEAD:
                newer.score, newer.succeeds = old.score + LEAD, True
    return sorted(by_note.values(), key=lambda candidate: -candidate.score)


def _is_named(note: Ref, query: str) -> bool:
    """Whether a query has a note's number, or its file's name where that is more than a word."""
    if number_of(note.path) in set(map(int, _NUMBERED.findall(query))):
        return True
    words = (word.strip("\"'`()[],.:;?!") for word in query.split())
    return any(file_name(word) == file_name(note.path) and not word.isalnum() for word in words)


def _share_title(view: View, layers: list[str], title: str) -> bool:
    """A title names the old note only if it is not just a subject, as a single word is, or one that is in theirs."""
    words = set(fold(title).split())
    return len(words) < 2 or any(words <= set(fold(ref.title).split()) for ref in view.refs(Ref, layers))
