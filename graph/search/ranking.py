"""Turns what the indexes found into one order of notes. docs/evals.md has the measurements behind the weights."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date

from msgspec import Struct, field

from ..domain.ids import note_of
from ..view.lookup import note_identified
from .dates import named_dates
from .query import Query
from .scope import Match, Matches, Scope
from .snippets import Sections

DEPTH = 100
MEANING_WEIGHT = 2.5
EXACT_WEIGHT = 2.0  # for one word, as much as both keyword indexes can give
DATE_WEIGHT = 1.5
NAME_WEIGHT = 6.0  # as much as all else together
# What an index found below its cut gains nothing. This much of its own score still keeps it in order.
TIE_BREAK = 1e-4


class Passage(Struct, gc=False):
    """A chunk and what it gained. `source` is its note's id, or across all time a layer's. Its text is read last."""

    id: str
    source: str
    cosine: float = 0
    meaning: float = 0
    words: float = 0
    title: str = ""
    heading: str | None = None
    text: str | None = None
    sections: Sections = ()
    day: date | None = None

    @property
    def score(self) -> float:
        return self.meaning + self.words


class Candidate(Struct, gc=False):
    """A note, its passages best first, and what it gained as a whole: by its `layer`'s words, its date or name."""

    note: str
    passages: list[Passage] = field(default_factory=list)
    layer: str | None = None
    words: float = 0
    boost: float = 0
    score: float = 0
    closer: float = 0
    """The part of its score that it gained by reranking."""
    succeeds: bool = False
    """Whether it owes its place to a note that it supersedes."""

    @property
    def source(self) -> str:
        """The version that matched. If no passage has the words, they were in that layer's header."""
        if self.layer and not any(passage.words for passage in self.passages):
            return self.layer
        return self.passages[0].source


class Ranker:
    """Ranks one query in one scope, by meaning if it has a `vector` and by keyword if it uses `words`."""

    def __init__(
        self, scope: Scope, query: Query, vector: Sequence[float] | None, words: bool, *, boosts: bool = True
    ) -> None:
        self.scope = scope
        self.query = query
        self.vector = vector
        self.words = words
        self._boosts = _boosts(scope, query) if boosts and words and not scope.empty else {}
        self.candidates: list[Candidate] = []
        """As `rank` last gave them."""
        self._searched: set[str] = set()

    def rank(self, wanted: int | None, count: Callable[[list[Candidate]], int] = len) -> list[Candidate]:
        """Notes, best first. One long note can fill a list of chunks, so look deeper until `count` has enough."""
        depth = DEPTH * 64 if wanted is None else max(DEPTH, 4 * min(wanted, DEPTH * 16))
        while True:
            self.candidates, more = self._rank(depth)
            if not more or (wanted is not None and count(self.candidates) >= wanted):
                return self.candidates
            depth *= 8

    def find_passages(self, candidates: list[Candidate]) -> None:
        """Look again inside notes that matched as a whole, but none of whose chunks made the cut."""
        lacking = {c.note: c for c in candidates if c.layer and not any(passage.words for passage in c.passages)}
        lacking = {note: candidate for note, candidate in lacking.items() if note not in self._searched}
        self._searched.update(lacking)
        if lacking and self.query.terms:
            scope = self.scope.narrowed(candidate.source for candidate in lacking.values())
            for match in reversed(scope.in_period(scope.look(self.query, None, DEPTH * 2)).chunks):
                candidate = lacking[match.note]
                if source := scope.sources([match]).get(match.id):
                    others = [passage for passage in candidate.passages if passage.id != match.id]
                    candidate.passages = [Passage(match.id, source, words=TIE_BREAK * match.score), *others]

    def _rank(self, depth: int) -> tuple[list[Candidate], bool]:
        """The notes found within a depth, and whether there may be more below it."""
        near, chunks, layers = self._look(self.scope, depth)
        more = depth in (len(near), len(chunks), 2 * len(layers))
        meaning = _meaning_gain(near) if self.words else float
        chunk_gain, layer_gain = _words_gain(chunks, depth), _words_gain(layers, depth // 2)
        if more and self._boosts:
            also = self._look(self.scope.narrowed(self._boosts), depth)
            near, chunks, layers = near + also.near, chunks + also.chunks, layers + also.layers

        near, chunks, layers = self.scope.in_period(Matches(near, chunks, layers))
        sources = self.scope.sources([*near, *chunks])
        passages = {id: Passage(id, source) for id, source in sources.items()}
        for match in near:
            if match.id in passages:
                passages[match.id].cosine, passages[match.id].meaning = match.score, meaning(match.score)
        best_meaning = max((passage.meaning for passage in passages.values()), default=0)
        for match in chunks:
            if passage := passages.get(match.id):
                passage.words = chunk_gain(match.score) + EXACT_WEIGHT * match.exact / len(self.query.terms) ** 2
                # A guess at the missing gain. Without the root, such notes get far less than their share of the top.
                if match.unembedded:
                    passage.meaning = best_meaning * passage.words**0.5
        return self._gather(passages.values(), layers, layer_gain), more

    def _look(self, scope: Scope, depth: int) -> Matches:
        return scope.look(self.query if self.words else None, self.vector, depth)

    def _gather(
        self, passages: Iterable[Passage], layers: list[Match], gain: Callable[[float], float]
    ) -> list[Candidate]:
        notes: dict[str, Candidate] = {}
        for passage in sorted(passages, key=lambda passage: -passage.score):
            note = note_of(passage.source)
            notes.setdefault(note, Candidate(note)).passages.append(passage)
        for match in layers:
            candidate = notes.setdefault(match.note, Candidate(match.note))
            if not candidate.layer:
                candidate.layer, candidate.words = match.id, gain(match.score)
        for layer, boost in self._boosts.items():
            if boost == NAME_WEIGHT:  # it need not hold a word of its own name
                notes.setdefault(note_of(layer), Candidate(note_of(layer), layer=layer))
            if boosted := notes.get(note_of(layer)):
                boosted.boost = max(boosted.boost, boost)
        for candidate in notes.values():
            meaning = max((passage.meaning for passage in candidate.passages), default=0)
            words = max((passage.words for passage in candidate.passages), default=0)
            candidate.score = meaning + words + candidate.words + candidate.boost
        return sorted(notes.values(), key=lambda candidate: -candidate.score)


def _boosts(scope: Scope, query: Query) -> dict[str, float]:
    """What layers gain for being dated near a date in the query, or for being the note that it names."""
    view = scope.view
    dates = named_dates(query.text, view.vault.calendar)
    gains = {layer: DATE_WEIGHT * nearness for layer, nearness in scope.dated(dates).items()} if dates else {}
    if note := note_identified(view, query.text):
        gains |= dict.fromkeys(scope.passing([note]), NAME_WEIGHT)
    return gains


def _meaning_gain(matches: list[Match]) -> Callable[[float], float]:
    """How far a cosine has come from the last one found towards 1, which suits models of any spread."""
    last = min((match.score for match in matches), default=0)
    return lambda cosine: MEANING_WEIGHT * max(0, cosine - last) / max(1 - last, TIE_BREAK) + TIE_BREAK * cosine


def _words_gain(matches: list[Match], depth: int) -> Callable[[float], float]:
    """A score's lead over the cut, as a share of the best score. Where all score alike, words decide little."""
    best = matches[0].score if matches else 1
    cut = matches[-1].score if len(matches) == depth else 0
    return lambda score: (max(0, score - cut) + TIE_BREAK * score) / best
