"""Scores the graph's answers against a set of questions whose right answers are known."""

from collections.abc import Callable, Mapping
from statistics import fmean
from typing import Any

from ..domain.errors import NotFoundError, UsageError
from ..domain.filters import Filters
from ..domain.ids import group_key
from ..domain.messages import Command, Option, some
from ..domain.progress import Progress
from ..questions.causes import walk
from ..questions.context import context
from ..questions.state import state
from ..results import Answer, Ref, Result
from ..search import search
from ..text.names import plain
from ..text.slugs import slug
from ..view.criteria import vault_path
from ..view.view import View
from . import metrics
from .cases import Case

WALKS = ("why", "after")


class Miss(Result, frozen=True, kw_only=True):
    """A case that fell short. `missing` are expected paths not among the first K; `rank` is the best of any of them."""

    case: str
    command: str
    query: str
    rank: int | None
    missing: list[str]
    found: list[str]
    reason: str


class Evaluation(Answer, frozen=True, kw_only=True):
    """A metric is None where no case measures it. `misses` has the worst first."""

    cases: int
    metrics: dict[str, float | None]
    misses: list[Miss]

    def below(self, minimums: Mapping[str, float]) -> list[str]:
        """A line for each metric that does not reach its minimum."""
        return [
            f"no case measures {name}" if value is None else f"{name} is {value:.4f}, below {least:g}"
            for name, least in minimums.items()
            if (value := self.metrics[name]) is None or value < least
        ]


def metric_names(k: int) -> list[str]:
    return [*metrics.ranking_names(k), "chain_accuracy", "causal_order"]


def evaluate(
    view_of: Callable[..., View],
    cases: list[Case],
    k: int,
    options: dict[str, Any],
    filters: Filters,
    progress: Progress,
) -> Evaluation:
    """`options` are those of `search`. They and `filters` apply where a case does not give its own."""
    if k < 1:
        raise UsageError(Option("k"), " must be 1 or more.")
    view = view_of()
    samples: dict[str, list[float]] = {name: [] for name in metric_names(k)}
    misses = []
    for done, case in enumerate(cases, 1):
        try:
            refs, remarks = _ask(view_of, case, max(k, metrics.NDCG_DEPTH), options, case.filtered_by(filters))
        except NotFoundError as error:
            refs, remarks = [], [str(error)]
        except UsageError as error:
            raise UsageError(f"Eval set, {case.place}: ", error.message) from error
        scores, miss = _score(view, case, refs, k, remarks)
        for name, values in scores.items():
            samples[name] += values
        if miss:
            misses.append(miss)
        progress("Asking", done, len(cases))

    _warn(view, misses, options.get("mode"))
    return Evaluation(
        cases=len(cases),
        metrics={name: fmean(values) if values else None for name, values in samples.items()},
        misses=sorted(misses, key=lambda miss: (miss.rank is not None, -(miss.rank or 0), -len(miss.missing))),
        notices=view.notices,
    )


def _ask(
    view_of: Callable[..., View], case: Case, limit: int, options: dict[str, Any], filters: Filters
) -> tuple[list[Ref], list[str]]:
    """The notes that answer a case, in the command's own order, and the command's notices."""
    if case.command in ("why", "after"):
        view = view_of(as_of=filters.get("as_of"))
        return list(walk(view, case.command, case.query).notes), view.notices
    view = view_of(**filters)
    if case.command == "state":
        present = state(view)
        return [*present.snapshots, *present.notes], view.notices
    if case.command == "context":
        return list(context(view, case.query or None).notes), view.notices
    if case.all_time is not None:
        options = {**options, "all_time": case.all_time}
    found = search(view, case.query, limit=limit, **options)
    return [ref for hit in found.results for ref in ([hit] if isinstance(hit, Ref) else hit.notes)], view.notices


def _score(
    view: View, case: Case, refs: list[Ref], k: int, remarks: list[str]
) -> tuple[dict[str, list[float]], Miss | None]:
    """What a case adds to each metric, and its miss if it fell short."""
    found = {_key(view, ref.path): ref.path for ref in refs}
    expected = {_key(view, path): path for path in case.expected_paths}
    scores: dict[str, list[float]] = {}
    faults = []
    if expected:
        scores = {name: [value] for name, value in metrics.ranking(list(found), list(expected), k).items()}
    if missing := [path for key, path in expected.items() if key not in list(found)[:k]]:
        faults.append(f"{len(missing)} of {len(expected)} expected not in the first {k}.")
    if case.command in WALKS:
        scores["causal_order"] = list(metrics.pairs_in_order(list(found), list(expected)))
        if not all(scores["causal_order"]) and not missing:
            faults.append("The expected notes came in another order.")
    if case.expected_chain_id:
        scores["chain_accuracy"] = [in_chain := bool(refs) and _in_chain(view, refs[0], case.expected_chain_id)]
        if not in_chain:
            faults.append(f"The first result is not in the chain {case.expected_chain_id}.")
    if not faults:
        return scores, None
    return scores, Miss(
        case=case.place,
        command=case.command,
        query=case.query,
        rank=next((rank for rank, key in enumerate(found, 1) if key in expected), None),
        missing=missing,
        found=list(found.values())[:k],
        reason=" ".join(faults if refs else remarks or faults),
    )


def _key(view: View, path: str) -> str:
    """Equal for the ways that people write one path."""
    return plain(vault_path(path.strip(), view.vault.source))


def _in_chain(view: View, ref: Ref, chain: str) -> bool:
    return group_key("chain", slug(chain)) in (view.layers([ref.layer_id], "groups")[ref.layer_id]["groups"] or ())


def _warn(view: View, misses: list[Miss], mode: str | None) -> None:
    """Say what lowers the scores without being a fault of ranking."""
    if mode != "keyword" and (pending := view.ask("search/pending", notes=None, floor=view.moment)[0]["pending"]):
        view.notice(f"{pending:,} passages have no vector yet, which lowers these scores; run ", Command("index"), ".")
    if missing := [path for miss in misses for path in miss.missing]:
        known = {_key(view, path) for path in view.ask("search/paths")[0]["paths"]}
        if unknown := list(dict.fromkeys(path for path in missing if _key(view, path) not in known)):
            view.notice(f"No note was ever at {some(unknown)}; give paths from the vault's root.")
