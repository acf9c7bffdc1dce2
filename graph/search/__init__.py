"""Search by meaning and by keyword, in the vault as it stood at a view's moment."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import structs

from ..domain.errors import UsageError
from ..domain.messages import Command, Message, Option
from ..embedding import DEFAULT_MODEL, NO_MODEL, load_model
from ..embedding.given import checked_vector
from ..results import GroupHit, Hit, Ref, Search
from ..view.criteria import require_choice
from ..view.view import View
from .hits import chunk_hits, group_hits, in_order, note_hits, ranked_notes
from .passages import read_passages
from .query import MAX_LENGTH, parse
from .ranking import Candidate, Passage, Ranker
from .salience import Said, ranked, sentences_in
from .scope import Scope
from .successors import with_successors
from .weak import is_weak

Mode = Literal["hybrid", "semantic", "keyword"]
Level = Literal["note", "chunk", "episode", "project"]
SearchOrder = Literal["score", "date", "date-asc", "path"]

EMBEDDED = 32  # sentences, for a briefing
SENTENCE_WEIGHT = 2.5
CONSIDERED = 40  # notes, for a briefing


def search(
    view: View,
    query: str,
    *,
    mode: Mode = "hybrid",
    level: Level = "note",
    order: SearchOrder = "score",
    limit: int | None = 10,
    all_time: bool = False,
    rerank: bool = False,
    vector: Sequence[float] | None = None,
) -> Search:
    """The best `limit` notes, chunks or groups for a query, put in `order`."""
    require_choice("mode", mode, Mode)
    require_choice("level", level, Level)
    require_choice("order", order, SearchOrder)

    ranker, pending = _prepare(view, query, mode, all_time, vector)
    results: list[Hit] | list[GroupHit]
    if ranker.scope.empty:
        results = []
    elif level in ("episode", "project"):
        results = group_hits(ranker, level, limit, rerank)
    else:
        results = (chunk_hits if level == "chunk" else note_hits)(ranker, limit, rerank)
    if not results and not ranker.scope.empty:
        _explain_empty(ranker)
    if (weak := not results or is_weak(ranker, pending)) and results:
        view.notice("No note seems to be about that; these are only the nearest.")
    in_order(results, order)
    return Search(
        query=ranker.query.text, as_of=view.as_of, pending=pending, results=results, weak=weak, notices=view.notices
    )


class Found(NamedTuple):
    """What matches in one note, best first. One that `succeeds` another may owe its place to that alone."""

    passages: list[str]
    sentences: list[Said]
    succeeds: bool = False


def best_note(view: View, query: str) -> list[str]:
    """The id of the note that matches best, if any does."""
    ranker, _ = _prepare(view, query, "hybrid", False, None)
    if not (ranker.scope.empty or ranker.rank(1)):
        _explain_empty(ranker)
    return [candidate.note for candidate in ranker.candidates[:1]]


def best_notes(view: View, query: str, limit: int) -> tuple[dict[str, Found], bool]:
    """By id, best first, and whether they are weak. A note gains by its best sentence, so an outcome rises."""
    ranker, pending = _prepare(view, query, "hybrid", False, None)
    if ranker.scope.empty:
        return {}, True
    if not (candidates := ranked_notes(ranker, CONSIDERED, _has_tokens(ranker))[:CONSIDERED]):
        _explain_empty(ranker)
    read_passages(ranker, candidates)
    if is_weak(ranker, pending):
        return {it.note: Found([], []) for it in candidates[:limit]}, True
    found = {it.note: Found([passage.text for passage in it.passages if passage.text], []) for it in candidates}
    for said in _sentences(ranker, candidates, EMBEDDED):
        found[said.source].sentences.append(said)
    for candidate in candidates:
        candidate.score += sum(SENTENCE_WEIGHT * said.score for said in found[candidate.note].sentences[:1])
    candidates.sort(key=lambda candidate: -candidate.score)
    own = {candidate.note for candidate in candidates[:limit]}
    return {
        it.note: found.get(it.note, Found([], []))._replace(succeeds=it.note not in own)
        for it in with_successors(ranker, candidates, view.refs(Ref, own))
        if it.note in own or it.succeeds
    }, False


def best_sentences(
    view: View, query: str, mode: Mode, *, notes: int, embed: int, all_time: bool = False, rerank: bool = False
) -> list[Said]:
    """The sentences of the best `notes` that say most about a query, best first. Each `source` is a note's id."""
    require_choice("mode", mode, Mode)
    ranker, _ = _prepare(view, query, mode, all_time, None)
    candidates = [] if ranker.scope.empty else ranked_notes(ranker, notes, rerank and _has_tokens(ranker))
    return _sentences(ranker, candidates[:notes], embed)


def phrase_layers(view: View, text: str) -> list[str]:
    """Every layer so far that has a query's quoted phrases. One such as `"status: accepted"` may be in a header."""
    query = parse(text[:MAX_LENGTH])
    layers = Scope(view, all_time=True).holding(query)
    if len(query.phrases) == 1 and (":" in text or "=" in text or not layers):
        pattern = r"(?isU)(?:.*?[\W_])?" + r"[\W_]++".join(query.phrases[0].split()[:50]) + r"(?![^\W_]).*"
        layers = list(dict.fromkeys(layers + view.ask("search/in_headers", pattern=pattern)[0]["ids"]))
    return view.select(among=layers)[1] if view.filtered and layers else layers


def _has_tokens(ranker: Ranker) -> bool:
    """Whether the model that reranks is in use already. A vault that chose otherwise is not given it unasked."""
    return ranker.vector is not None and ranker.scope.view.vault.model == DEFAULT_MODEL


def _sentences(ranker: Ranker, candidates: list[Candidate], embed: int) -> list[Said]:
    read_passages(ranker, candidates)

    def nearness(note: Candidate, passage: Passage) -> float:
        return passage.score * (1 + note.closer / max(note.score - note.closer, 1))

    best = max((nearness(found, passage) for found in candidates for passage in found.passages), default=0) or 1
    sentences = [
        said
        for found in candidates
        for it in found.passages
        for said in sentences_in(
            it.text or "",
            it.heading,
            it.sections,
            found.note,
            it.title,
            day=it.day,
            nearness=nearness(found, it) / best,
        )
    ]
    if phrases := ranker.query.phrases:
        sentences = [said for said in sentences if ranker.query.quoted_in(said.text) == len(phrases)]
    model = load_model(ranker.scope.view.vault.model) if ranker.vector is not None else None
    return ranked(sentences, ranker.query.terms, ranker.vector, model, embed)


def _prepare(view: View, text: str, mode: Mode, all_time: bool, vector: Sequence[float] | None) -> tuple[Ranker, int]:
    """What ranks this query, and how many of the vectors that it needs are missing."""
    if not text.strip() and (vector is None or mode == "keyword"):
        raise UsageError("The query is empty; give some words to search for.")
    if len(text) > MAX_LENGTH:
        view.notice(f"Only the first {MAX_LENGTH:,} characters of the query were used.")
    query = parse(text[:MAX_LENGTH].encode(errors="replace").decode())
    scope = Scope.of(view, query, all_time)
    if not scope.has_phrases:
        query = structs.replace(query, phrases=[])
    if mode == "keyword" or scope.empty:
        return Ranker(scope, query, None, words=True), 0

    model, dimensions = view.vault.model, view.vault.dimensions
    pending = 0 if model == NO_MODEL else scope.pending()
    if pending:
        view.notice(
            f"{pending:,} passages have no vector yet and are ranked by keyword; ", Command("index"), " adds them."
        )
    if vector is not None:
        vector = checked_vector(vector, dimensions)
    elif mode == "semantic" if model == NO_MODEL else dimensions:
        vector = load_model(model).embed_query(query.text)
    return Ranker(scope, query, vector if dimensions else None, words=mode == "hybrid" or pending > 0), pending


def _explain_empty(ranker: Ranker) -> None:
    view = ranker.scope.view
    if not view.select(stop_at=1, all_time=ranker.scope.all_time)[0]:
        return  # selecting nothing gives its own reason
    cures: list[Message] = []
    if ranker.vector is None and view.vault.dimensions and view.vault.model != NO_MODEL:
        cures.append(Option("mode", "hybrid"))
    if view.filtered:
        cures.append("fewer filters")
    if not ranker.scope.all_time:
        cures.append((Option("all_time", True), " to look in earlier versions"))
    view.notice("Nothing matches; try other words", *((", or ", cure) for cure in cures), ".")
