"""Turns ranked notes into the results of each level: notes, chunks, episodes or projects."""

import re
from collections.abc import Iterable
from datetime import date, datetime
from typing import TypeVar

from msgspec import json
from msgspec.structs import asdict

from ..db.texts import Text
from ..domain.ids import note_of
from ..domain.messages import Option
from ..results import GroupHit, Hit, Ref
from ..text.markup import without_encoded
from ..text.outline import Outline
from ..view.view import View
from .ranking import Candidate, Passage, Ranker
from .snippets import best_sentence, headed_snippet
from .written import Placed, written

T = TypeVar("T")

RERANKED_NOTES = 10
RERANKED_PASSAGES = 2
RERANK_WEIGHT = 0.2
NOTES_IN_A_GROUP = 5
DIGITS = 6

# The cross-encoder was trained on a few sentences at a time, and judges a whole chunk worse.
_STRETCH = re.compile(r".{1,380}\Z|.{150,380}\n|.{150,380}[.?!] |.{150,380} |.{380}", re.DOTALL)


def note_hits(ranker: Ranker, limit: int | None, rerank: bool) -> list[Hit]:
    """Each note once, with its best passage."""
    candidates = _best(ranker, _ranked(ranker, limit, rerank), limit)
    read_passages(ranker, candidates, 1)
    return _hits(ranker, [(candidate, _shown(candidate), candidate.score) for candidate in candidates])


def chunk_hits(ranker: Ranker, limit: int | None, rerank: bool) -> list[Hit]:
    """Passages, of which a note may have several. Each falls short of its note's score as it does of its best."""
    candidates = _best(ranker, _ranked(ranker, limit, rerank), limit)
    read_passages(ranker, candidates, limit and limit + 1)
    rows: list[tuple[Candidate, Passage | None, float]] = []
    for candidate in candidates:
        first = _shown(candidate)
        rows.append((candidate, first, candidate.score))
        rows += [
            (candidate, passage, candidate.score - abs(candidate.passages[0].score - passage.score))
            for passage in candidate.passages[1:]
            if first and passage.text and (not ranker.query.phrases or ranker.query.quoted_in(passage.text))
        ]
    return _hits(ranker, _best(ranker, sorted(rows, key=lambda row: -row[2]), limit))


def group_hits(ranker: Ranker, kind: str, limit: int | None, rerank: bool) -> list[GroupHit]:
    """Episodes or projects. Each scores as its best note does, and lists its best few."""
    view = ranker.scope.view
    slugs = ranker.scope.grouped(kind)
    ranker.scope = ranker.scope.narrowed(slugs)
    if ranker.scope.empty:
        view.notice(f"None of these notes is in any {kind}; try ", Option("level", "note"), ".")
        return []
    slugs |= {note_of(layer): its for layer, its in slugs.items()}

    def gather(candidates: list[Candidate]) -> dict[str, list[Candidate]]:
        groups: dict[str, list[Candidate]] = {}
        for candidate in candidates:
            for slug in slugs.get(candidate.source, ()):
                groups.setdefault(slug, []).append(candidate)
        return groups

    existing = len({slug for its in slugs.values() for slug in its})
    candidates = ranker.rank(min(limit or existing, existing), lambda found: len(gather(found)))
    groups = _best(ranker, list(gather(_reranked(ranker, candidates) if rerank else candidates).items()), limit)
    refs = _refs(view, (member.source for _, members in groups for member in members[:NOTES_IN_A_GROUP]))
    return [
        GroupHit(
            slug=slug,
            score=round(members[0].score, DIGITS),
            notes=[refs[member.source] for member in members[:NOTES_IN_A_GROUP] if member.source in refs],
        )
        for slug, members in groups
    ]


def in_order(results: list[Hit] | list[GroupHit], order: str) -> None:
    """Sort results in place. A group has its best note's date; undated ones go last, and ties go by path."""

    def key(result: Hit | GroupHit) -> tuple[float, str]:
        name, day = (result.path, result.date) if isinstance(result, Hit) else (result.slug, result.notes[0].date)
        if order in ("score", "path"):
            return -result.score if order == "score" else 0, name
        if day is None:
            return float("inf"), name
        moment = datetime.fromisoformat(day if "T" in day else f"{day}T00:00Z").timestamp()
        return -moment if order == "date" else moment, name

    results.sort(key=key)


def read_passages(ranker: Ranker, candidates: list[Candidate], each: int | None = None) -> None:
    """Fill in the text of each note's best passages. Those that hold a quoted phrase come first."""
    ranker.find_passages(candidates)
    query = ranker.query
    unread = {
        passage.id: passage
        for candidate in candidates
        for passage in candidate.passages[: None if query.phrases else each]
        if passage.text is None
    }
    if unread:
        asked = [[id, note_of(passage.source)] for id, passage in unread.items()]
        for id, *properties, sections, day in ranker.scope.view.ask("search/passages", chunks=asked)[0]["chunks"]:
            unread[id].title, unread[id].heading, unread[id].text = properties
            unread[id].sections = json.decode(sections) if sections else ()
            unread[id].day = day and date.fromisoformat(day)
    if query.phrases:
        for candidate in candidates:
            candidate.passages.sort(key=lambda passage: -query.quoted_in(passage.text or ""))


def _best(ranker: Ranker, ranked: list[T], limit: int | None) -> list[T]:
    if limit and len(ranked) > limit:
        ranker.scope.view.notice(f"Showing the best {limit:,}; ", Option("limit", None), " lifts the limit.")
    return ranked[:limit]


def _ranked(ranker: Ranker, limit: int | None, rerank: bool) -> list[Candidate]:
    candidates = ranker.rank(limit)
    return _reranked(ranker, candidates) if rerank else candidates


def _reranked(ranker: Ranker, candidates: list[Candidate]) -> list[Candidate]:
    """The best notes gain by what a cross-encoder makes of their best passages. The least of them gains nothing."""
    from ..embedding.pytorch import relevance

    best = candidates[:RERANKED_NOTES]
    read_passages(ranker, best, RERANKED_PASSAGES)
    read = [
        (candidate, f"{passage.title}\n{stretch}")
        for candidate in best
        for passage in candidate.passages[:RERANKED_PASSAGES]
        for stretch in _STRETCH.findall(passage.text or " ")
    ]
    scores = relevance(ranker.query.text, [text for _, text in read])
    gains: dict[str, float] = {}
    for (candidate, _), score in zip(read, scores, strict=True):
        gains[candidate.note] = max(gains.get(candidate.note, 0), score - min(scores))
    for candidate in best:
        candidate.score += RERANK_WEIGHT * gains.get(candidate.note, 0)
    return sorted(candidates, key=lambda candidate: -candidate.score)


def _shown(candidate: Candidate) -> Passage | None:
    """The passage to show for a note, or None if the words are in no passage."""
    best = candidate.passages[0] if candidate.passages else None
    return best if best and best.source == candidate.source else None


def _hits(ranker: Ranker, rows: list[tuple[Candidate, Passage | None, float]]) -> list[Hit]:
    view = ranker.scope.view
    refs = _refs(view, (passage.source if passage else candidate.source for candidate, passage, _ in rows))
    texts = view.texts(candidate.source for candidate, passage, _ in rows if not passage)
    hits, placed = [], []
    for candidate, passage, score in rows:
        if ref := refs.get(passage.source if passage else candidate.source):
            shown = passage or _whole(texts[candidate.source])
            snippet, heading = headed_snippet(shown.text or "", shown.heading, shown.sections, ranker.query)
            hits.append({**asdict(ref), "score": round(score, DIGITS), "snippet": snippet, "heading": heading})
            sentence = best_sentence(shown.text or "", snippet, ranker.query) if passage and ref.layer > 1 else ""
            placed.append(Placed(ref, sentence, shown.day))
    return [Hit(**hit, written=day) for hit, day in zip(hits, written(view, placed), strict=True)]


def _whole(text: Text) -> Passage:
    """A note as one passage, for a match that is in none of its chunks."""
    outline, header = Outline(text.body), without_encoded(text.header)
    sections = [(len(header) + it.start, len(header) + it.body, it.title) for it in outline.sections[1:]]
    return Passage("", "", text=header + outline.text, sections=sections)


def _refs(view: View, sources: Iterable[str]) -> dict[str, Ref]:
    """Each ref under both its note's id and its layer's."""
    return {id: ref for ref in view.refs(Ref, set(sources)) for id in (ref.id, ref.layer_id)}
