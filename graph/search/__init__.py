"""Search by meaning and by keyword, in the vault as it stood at a view's moment."""

from collections.abc import Sequence
from typing import Literal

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
from .ranking import Ranker
from .scope import Scope

Mode = Literal["hybrid", "semantic", "keyword"]
Level = Literal["note", "chunk", "episode", "project"]
SearchOrder = Literal["score", "date", "date-asc", "path"]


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


def best_passages(view: View, query: str, limit: int) -> dict[str, list[str]]:
    """The ids of the best notes, best first, each with its matching chunks, best first."""
    ranker, _ = _prepare(view, query, "hybrid", False, None)
    if ranker.scope.empty:
        return {}
    candidates = ranker.rank(limit)[:limit]
    if not candidates:
        _explain_empty(ranker)
    read_passages(ranker, candidates)
    return {found.note: [passage.text for passage in found.passages if passage.text] for found in candidates}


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
