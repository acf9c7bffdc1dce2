"""Turns ranked notes into the results of each level: notes, chunks, episodes or projects."""

from collections.abc import Iterable

from msgspec.structs import asdict

from ..db.texts import Text
from ..domain.ids import note_of
from ..domain.messages import Option
from ..results import Checked, GroupHit, Hit, Ref
from ..text.markup import without_encoded
from ..text.outline import Outline
from ..view.view import View
from .passages import read_passages
from .ranking import Candidate, Passage, Ranker
from .snippets import best_sentence, headed_snippet
from .successors import with_successors
from .written import Placed, written

Refs = dict[str, Checked]

NOTES_IN_A_GROUP = 5
DIGITS = 6


def note_hits(ranker: Ranker, limit: int | None, rerank: bool) -> list[Hit]:
    """Each note once, with its best passage."""
    candidates, refs = _current(ranker, limit, rerank)
    read_passages(ranker, candidates, 1)
    return _hits(ranker, [(candidate, _shown(candidate), candidate.score) for candidate in candidates], refs)


def chunk_hits(ranker: Ranker, limit: int | None, rerank: bool) -> list[Hit]:
    """Passages, of which a note may have several. Each falls short of its note's score as it does of its best."""
    candidates, refs = _current(ranker, limit, rerank)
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
    return _hits(ranker, _best(ranker, sorted(rows, key=lambda row: -row[2]), limit), refs)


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
    refs = _refs(view, Ref, (member.source for _, members in groups for member in members[:NOTES_IN_A_GROUP]))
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
        name, note = (result.path, result) if isinstance(result, Hit) else (result.slug, result.notes[0])
        if order in ("score", "path"):
            return -result.score if order == "score" else 0, name
        return -note.began() if order == "date" and note.date else note.began(), name

    results.sort(key=key)


def _best[T](ranker: Ranker, found: list[T], limit: int | None) -> list[T]:
    if limit and len(found) > limit:
        ranker.scope.view.notice(f"Showing the best {limit:,}; ", Option("limit", None), " lifts the limit.")
    return found[:limit]


def ranked_notes(ranker: Ranker, limit: int | None, rerank: bool) -> list[Candidate]:
    candidates = ranker.rank(limit)
    return _reranked(ranker, candidates) if rerank else candidates


def _reranked(ranker: Ranker, candidates: list[Candidate]) -> list[Candidate]:
    from .rerank import reranked  # it loads the model's libraries

    return reranked(ranker, candidates)


def _current(ranker: Ranker, limit: int | None, rerank: bool) -> tuple[list[Candidate], Refs]:
    """The best notes once their successors are among them, and the refs that were read to find that out."""
    candidates = ranked_notes(ranker, limit, rerank)
    refs = _refs(ranker.scope.view, Checked, (candidate.source for candidate in candidates[:limit]))
    return _best(ranker, with_successors(ranker, candidates, refs.values()), limit), refs


def _shown(candidate: Candidate) -> Passage | None:
    """The passage to show for a note, or None if the words are in no passage."""
    best = candidate.passages[0] if candidate.passages else None
    return best if best and best.source == candidate.source else None


def _hits(ranker: Ranker, rows: list[tuple[Candidate, Passage | None, float]], refs: Refs) -> list[Hit]:
    view = ranker.scope.view
    sources = {passage.source if passage else candidate.source for candidate, passage, _ in rows}
    refs = refs | _refs(view, Checked, sources - refs.keys())
    texts = view.texts(candidate.source for candidate, passage, _ in rows if not passage)
    hits, placed = [], []
    for candidate, passage, score in rows:
        if ref := refs.get(passage.source if passage else candidate.source):
            shown = passage or _whole(texts[candidate.source], with_header=not candidate.succeeds)
            snippet, heading = headed_snippet(shown.text or "", shown.heading, shown.sections, ranker.query)
            hits.append({**asdict(ref), "score": round(score, DIGITS), "snippet": snippet, "heading": heading})
            sentence = best_sentence(shown.text or "", snippet, ranker.query) if passage and ref.layer > 1 else ""
            placed.append(Placed(ref, sentence, shown.day))
    return [Hit(**hit, written=day) for hit, day in zip(hits, written(view, placed), strict=True)]


def _whole(text: Text, *, with_header: bool) -> Passage:
    """A note as one passage, for a match that is in none of its chunks."""
    outline, header = Outline(text.body), without_encoded(text.header) if with_header else ""
    sections = [(len(header) + it.start, len(header) + it.body, it.title) for it in outline.sections[1:]]
    return Passage("", "", text=header + outline.text, sections=sections)


def _refs[R: Ref](view: View, kind: type[R], sources: Iterable[str]) -> dict[str, R]:
    """Each ref under both its note's id and its layer's."""
    return {id: ref for ref in view.refs(kind, set(sources)) for id in (ref.id, ref.layer_id)}
