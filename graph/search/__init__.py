"""Search by meaning and by keyword, in the vault as it stood at a view's moment."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import structs

from ..domain.errors import UsageError
from ..domain.messages import Command, Message, Option
from ..embedding import NO_MODEL, load_model
from ..embedding.given import checked_vector
from ..results import GroupHit, Hit, Search
from ..view.criteria import require_choice
from ..view.view import View
from .hits import chunk_hits, group_hits, in_order, note_hits, read_passages
from .query import MAX_LENGTH, parse
from .ranking import Candidate, Ranker
from .salience import Said, ranked, sentences_in
from .scope import Scope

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
    in_order(results, order)
    return Search(query=ranker.query.text, as_of=view.as_of, pending=pending, results=results, notices=view.notices)


class Found(NamedTuple):
    """What matches in one note, best first."""

    passages: list[str]
    sentences: list[Said]


def best_notes(view: View, query: str, limit: int, *, sentences: bool = False) -> dict[str, Found]:
    """By id, best first. With `sentences`, a note gains by the best of those, so one that tells an outcome rises."""
    ranker, _ = _prepare(view, query, "hybrid", False, None)
    if ranker.scope.empty:
        return {}
    wanted = CONSIDERED if sentences else limit
    if not (candidates := ranker.rank(wanted)[:wanted]):
        _explain_empty(ranker)
    read_passages(ranker, candidates)
    found = {it.note: Found([passage.text for passage in it.passages if passage.text], []) for it in candidates}
    for said in _sentences(ranker, candidates, EMBEDDED) if sentences else ():
        found[said.source].sentences.append(said)

    def worth(candidate: Candidate) -> float:
        own = found[candidate.note].sentences
        return candidate.score + SENTENCE_WEIGHT * (own[0].score if own else 0)

    return {it.note: found[it.note] for it in sorted(candidates, key=worth, reverse=True)[:limit]}


def best_sentences(view: View, query: str, mode: Mode, *, notes: int, embed: int, all_time: bool = False) -> list[Said]:
    """The sentences of the best `notes` that say most about a query, best first. Each `source` is a note's id."""
    require_choice("mode", mode, Mode)
    ranker, _ = _prepare(view, query, mode, all_time, None)
    return _sentences(ranker, [] if ranker.scope.empty else ranker.rank(notes)[:notes], embed)


def phrase_layers(view: View, text: str) -> list[str]:
    """Every layer so far that has a query's quoted phrases. One such as `"status: accepted"` may be in a header."""
    query = parse(text[:MAX_LENGTH])
    layers = Scope(view, all_time=True).holding(query)
    if len(query.phrases) == 1 and (":" in text or "=" in text or not layers):
        pattern = r"(?isU)(?:.*?[\W_])?" + r"[\W_]++".join(query.phrases[0].split()[:50]) + r"(?![^\W_]).*"
        layers = list(dict.fromkeys(layers + view.ask("search/in_headers", pattern=pattern)[0]["ids"]))
    return view.select(among=layers)[1] if view.filtered and layers else layers


def _sentences(ranker: Ranker, candidates: list[Candidate], embed: int) -> list[Said]:
    read_passages(ranker, candidates)
    best = max((passage.score for found in candidates for passage in found.passages), default=0) or 1
    sentences = [
        said
        for found in candidates
        for it in found.passages
        for said in sentences_in(
            it.text or "", it.heading, it.sections, found.note, it.title, day=it.day, nearness=it.score / best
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
