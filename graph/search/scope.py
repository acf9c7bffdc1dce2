"""The part of the graph that a search looks in, and the ways to look."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from typing import Any, NamedTuple

from msgspec import Struct, structs

from ...cypher import load
from ..db.connection import Row
from ..domain.ids import note_of
from ..domain.times import EARLIEST
from ..text.words import fold
from ..view.view import View
from .dates import NamedDate
from .query import MAX_PAIRS, Query

# Up to this many notes, Lucene skips to their documents faster than we can filter all of its matches.
SMALL_SCOPE = 200
# From this many layers on, it is quicker to test what the indexes find than to hand them a list.
BROAD_SCOPE = 1000
# A broad scope is searched this many times deeper than is wanted, up to the point where listing it is quicker.
LEAST_WIDENING, MOST_WIDENING = 2, 10


class Match(Struct, gc=False):
    """A chunk or a layer that one index found."""

    id: str
    note: str
    score: float
    day: str | None = None
    """A chunk's, if it is under a dated heading. A layer has one if any of its chunks does."""
    unembedded: bool = False
    exact: int = 0
    """How many of the query's very words it has."""


class Matches(NamedTuple):
    """What the three indexes found, each best first: chunks by meaning, and chunks and layers by their words."""

    near: list[Match]
    chunks: list[Match]
    layers: list[Match]


class Scope(Struct, frozen=True):
    """Some notes, or with `notes` None all of them. Across all time, `layers` says which of their versions count.

    A `broad` scope is filtered but not listed: its queries see every note, and what they find is tested afterwards.
    """

    view: View
    all_time: bool
    notes: list[str] | None = None
    layers: list[str] | None = None
    broad: bool = False
    has_phrases: bool = False

    @classmethod
    def of(cls, view: View, query: Query, all_time: bool) -> Scope:
        """What passes the filters and holds the query's quoted phrases, if any note does."""
        scope = cls(view, all_time)
        view.criteria["sections"] = view.has_dates
        if view.filtered:
            count, layers = view.select(all_time=all_time, stop_at=BROAD_SCOPE)
            scope = scope.narrowed(layers) if count < BROAD_SCOPE else cls(view, all_time, broad=True)
        if query.phrases and not scope.empty:
            holding = scope.holding(query)
            if holding or query.only_phrases:
                scope = structs.replace(scope.narrowed(holding), has_phrases=True)
            if not holding:
                cure = "try without the quotes" if query.only_phrases else "these are the best matches without them"
                view.notice(f"No note has the quoted words in that order; {cure}.")
        return scope

    @property
    def empty(self) -> bool:
        return self.notes == []

    def holding(self, query: Query) -> list[str]:
        """The layers that have all of a query's quoted phrases."""
        needles = [f" {phrase} " for phrase in query.phrases]
        return [match.id for match in self._containing(needles, len(needles), "words", query.lucene_for_phrases())]

    def narrowed(self, found: Iterable[str]) -> Scope:
        """Only these layers, which its own queries found. A broad scope also takes notes, for all their layers."""
        layers = self._own(found)
        notes = list(dict.fromkeys(map(note_of, layers)))
        return Scope(self.view, self.all_time, notes, layers if self.all_time else None)

    def look(self, query: Query | None, vector: Sequence[float] | None, depth: int) -> Matches:
        """The best `depth` chunks for the vector and for the query's words, and half as many layers."""
        if not self.broad:
            return self._look(query, vector, depth)
        deeper = depth * LEAST_WIDENING
        while deeper <= depth * MOST_WIDENING:
            found = self._look(query, vector, deeper)
            kept = self._filtered(found)
            # Of the lists that were cut, the one that lost most says how deep to go.
            share = min(
                (len(kept[at]) / cut for at, cut in enumerate(_cuts(deeper)) if len(found[at]) == cut), default=1
            )
            if share * deeper >= depth:
                return Matches(*(matches[:cut] for matches, cut in zip(kept, _cuts(depth), strict=True)))
            deeper = int(depth * LEAST_WIDENING / max(share, 1 / deeper))
        return self._listed().look(query, vector, depth)

    def in_period(self, found: Matches) -> Matches:
        """Tests each dated section by its own day, and the rest of its note by the note's."""
        if not self.view.has_dates:
            return found
        notes = list({match.note for matches in found for match in matches})
        passing = set(map(note_of, self.view.select(all_time=self.all_time, among=notes, sections=False)[1]))
        near, chunks = (
            [m for m in some if (self.view.in_period(date.fromisoformat(m.day)) if m.day else m.note in passing)]
            for some in (found.near, found.chunks)
        )
        worded = {match.note for match in chunks}
        return Matches(near, chunks, [match for match in found.layers if not match.day or match.note in worded])

    def pending(self) -> int:
        return int(self._listed()._ask("pending")[0]["pending"]) if self.view.vault.pending else 0

    def dated(self, dates: list[NamedDate]) -> dict[str, float]:
        """The layers dated near any of the dates, and how near."""
        days = [day for named in dates for day in named.reach()]
        years = None if any(named.every_year for named in dates) else list({day.year for day in days})
        [row] = self._ask("dated", months=list({day.month for day in days}), years=years)
        near = {id: max(named.nearness(date.fromisoformat(day)) for named in dates) for id, day in row["layers"]}
        return {id: near[id] for id in self._own(id for id in near if near[id])}

    def grouped(self, kind: str) -> dict[str, list[str]]:
        """The slugs of the projects, or episodes, of each layer that has one."""
        return dict(self._ask("grouped", property="episodes" if kind == "episode" else kind)[0]["layers"])

    def sources(self, chunks: list[Match]) -> dict[str, str]:
        """Each chunk's note or, across all time, the last layer in scope that held it."""
        if not self.all_time:
            return {match.id: match.note for match in chunks}
        scope = self.narrowed({match.note for match in chunks}) if self.broad else self
        return dict(scope._ask("versions", chunks=[match.id for match in chunks])[0]["pairs"])

    def passing(self, ids: Iterable[str]) -> list[str]:
        """Of some layers, or of some notes' layers, those that pass the filters."""
        return self.view.select(all_time=self.all_time, among=list(ids))[1]

    def _filtered(self, found: Matches) -> Matches:
        layers = self.passing({*(m.note for m in (*found.near, *found.chunks)), *(m.id for m in found.layers)})
        passing = {*layers, *map(note_of, layers)}
        near, chunks = ([match for match in some if match.note in passing] for some in (found.near, found.chunks))
        return Matches(near, chunks, [match for match in found.layers if match.id in passing])

    def _own(self, found: Iterable[str]) -> list[str]:
        return self.passing(found) if self.broad else list(found)

    def _listed(self) -> Scope:
        if not self.broad:
            return self
        return Scope(self.view, self.all_time).narrowed(self.view.select(all_time=self.all_time)[1])

    def _look(self, query: Query | None, vector: Sequence[float] | None, depth: int) -> Matches:
        if vector is None or query is None:
            return Matches(self._by_meaning(vector, depth), *self._by_words(query, depth))
        with ThreadPoolExecutor(1) as pool:  # the server runs the two side by side
            words = pool.submit(self._by_words, query, depth)
            return Matches(self._by_meaning(vector, depth), *words.result())

    def _by_meaning(self, vector: Sequence[float] | None, depth: int) -> list[Match]:
        return [] if vector is None else _matches(self._ask("by_meaning", vector=vector, depth=depth)[0]["chunks"])

    def _by_words(self, query: Query | None, depth: int) -> tuple[list[Match], list[Match]]:
        if query is None:
            return [], []
        if not query.terms:
            return [], self._by_scanning(query)[: depth // 2]
        parts = query.lucene()
        if self.notes and len(self.notes) <= SMALL_SCOPE:
            parts = [f"+{part} +note_id:({' '.join(self.notes)})^0" for part in parts]
        words = [f" {term} " for term in query.terms[:MAX_PAIRS]]
        rows = [self._ask("by_words", lucene=part, words=words, depth=depth)[0] for part in parts]
        return _summed(rows, "chunks")[:depth], _summed(rows, "layers")[: depth // 2]

    def _by_scanning(self, query: Query) -> list[Match]:
        """Scans every layer: for stop words and punctuation, which no index holds."""
        text = query.text
        if words := fold(text):
            return self._containing(list({f" {needle} " for needle in (words, *words.split())}), 1, "words")
        return self._containing([text.strip()], 1, "body") if text.strip() else []

    def _containing(self, needles: list[str], least: int, where: str, lucene: str | None = None) -> list[Match]:
        return _matches(
            self._ask("containing", needles=needles, least=least, property=where, lucene=lucene)[0]["layers"]
        )

    def _ask(self, name: str, **parameters: object) -> list[Row]:
        name = f"search/{name}"
        own = {"notes": self.notes, "layers": self.layers, "floor": EARLIEST if self.all_time else self.view.moment}
        return self.view.ask(name, **{key: own[key] for key in own.keys() & load(name).parameters}, **parameters)


def _cuts(depth: int) -> tuple[int, int, int]:
    return depth, depth, depth // 2


def _matches(rows: list[list[Any]]) -> list[Match]:
    return [Match(*row) for row in rows]


def _summed(rows: list[Row], column: str) -> list[Match]:
    total: dict[str, Match] = {}
    for match in (match for row in rows for match in _matches(row[column])):
        if total.setdefault(match.id, match) is not match:
            total[match.id].score += match.score
    return sorted(total.values(), key=lambda match: -match.score)
