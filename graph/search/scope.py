"""The part of the graph that a search looks in, and the ways to look."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from msgspec import Struct

from ...cypher import load
from ..connection import Row
from ..reading import Reading
from ..vocabulary import DAWN, note_of
from .dates import NamedDate
from .query import Query
from .words import fold

# Up to this many notes, Lucene skips to their documents faster than we can filter all of its matches.
SMALL_SCOPE = 200


class Match(Struct, gc=False):
    """A chunk or a layer that one index found."""

    id: str
    note: str
    score: float
    unembedded: bool = False


class Scope(Struct, frozen=True):
    """Some notes, or with `notes` None all of them. Across all time, `layers` says which of their versions count."""

    reading: Reading
    all_time: bool
    notes: list[str] | None = None
    layers: list[str] | None = None

    @classmethod
    def of(cls, reading: Reading, query: Query, all_time: bool) -> "Scope":
        """What passes the filters and holds the query's quoted phrases."""
        scope = cls(reading, all_time)
        if reading.filtered:
            scope = scope.narrowed(reading.select(all_time=all_time)[1])
        if query.phrases and not scope.empty:
            needles = [f" {phrase} " for phrase in query.phrases]
            holding = scope._containing(needles, len(needles), "words", query.lucene_for_phrases())
            scope = scope.narrowed(match.id for match in holding)
            if scope.empty:
                reading.notice("No note has the quoted words in that order; try without the quotes.")
        return scope

    @property
    def empty(self) -> bool:
        return self.notes == []

    def narrowed(self, layers: Iterable[str]) -> "Scope":
        """Only these layers, which are some of its own."""
        layers = list(layers)
        notes = list(dict.fromkeys(map(note_of, layers)))
        return Scope(self.reading, self.all_time, notes, layers if self.all_time else None)

    def by_meaning(self, vector: Sequence[float], depth: int) -> list[Match]:
        return _matches(self._ask("by_meaning", vector=vector, depth=depth)[0]["chunks"])

    def by_words(self, query: Query, depth: int) -> tuple[list[Match], list[Match]]:
        """The best `depth` chunks, and half as many layers."""
        if not query.terms:
            return [], self._by_reading(query.text)[: depth // 2]
        parts = query.lucene()
        if self.notes and len(self.notes) <= SMALL_SCOPE:
            parts = [f"+{part} +note_id:({' '.join(self.notes)})^0" for part in parts]
        rows = [self._ask("by_words", lucene=part, depth=depth)[0] for part in parts]
        return _summed(rows, "chunks")[:depth], _summed(rows, "layers")[: depth // 2]

    def pending(self) -> int:
        return int(self._ask("pending")[0]["pending"]) if self.reading.vault.pending else 0

    def dated(self, dates: list[NamedDate]) -> dict[str, float]:
        """The layers dated near any of the dates, and how near."""
        days = [day for named in dates for day in named.reach()]
        years = None if any(named.every_year for named in dates) else list({day.year for day in days})
        [row] = self._ask("dated", months=list({day.month for day in days}), years=years)
        near = {id: max(named.nearness(date.fromisoformat(day)) for named in dates) for id, day in row["layers"]}
        return {id: nearness for id, nearness in near.items() if nearness}

    def grouped(self, kind: str) -> dict[str, list[str]]:
        """The slugs of the projects, or episodes, of each layer that has one."""
        return dict(self._ask("grouped", property="episodes" if kind == "episode" else kind)[0]["layers"])

    def versions(self, chunks: list[str]) -> dict[str, str]:
        """The last layer in scope that held each chunk."""
        return {row["id"]: row["layer"] for row in self._ask("versions", chunks=chunks)}

    def _by_reading(self, text: str) -> list[Match]:
        """The index holds no stop words and no punctuation, so a query of nothing else reads the layers through."""
        if words := fold(text):
            return self._containing(list({f" {needle} " for needle in (words, *words.split())}), 1, "words")
        return self._containing([text.strip()], 1, "body") if text.strip() else []

    def _containing(self, needles: list[str], least: int, where: str, lucene: str | None = None) -> list[Match]:
        return _matches(
            self._ask("containing", needles=needles, least=least, property=where, lucene=lucene)[0]["layers"]
        )

    def _ask(self, name: str, **parameters: object) -> list[Row]:
        name = f"search/{name}"
        own = {"notes": self.notes, "layers": self.layers, "floor": DAWN if self.all_time else self.reading.moment}
        return self.reading.ask(name, **{key: own[key] for key in own.keys() & load(name).parameters}, **parameters)


def _matches(rows: list[list[Any]]) -> list[Match]:
    return [Match(*row) for row in rows]


def _summed(rows: list[Row], column: str) -> list[Match]:
    total: dict[str, Match] = {}
    for match in (match for row in rows for match in _matches(row[column])):
        if total.setdefault(match.id, match) is not match:
            total[match.id].score += match.score
    return sorted(total.values(), key=lambda match: -match.score)
