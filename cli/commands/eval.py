from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from ...graph.domain.errors import BackstoryError
from .. import options
from ..output import Output
from .search import search

if TYPE_CHECKING:
    from ...graph.evals import Evaluation
    from ...ingest.opening import Graph

WORST = 5
SEARCH_OPTIONS = [option for option in search.params if option.name in ("mode", "level", "all_time", "rerank")]


@click.command("eval", params=SEARCH_OPTIONS)
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
@click.option("--k", type=click.IntRange(1, 10_000), default=5, metavar="K", help="Count the first K results (5).")
@click.option("--min", "minimums", multiple=True, metavar="METRIC=X", help="Exit with 1 if a metric is below X.")
@click.option("--all", is_flag=True, help="Show every miss, not only the worst.")
@options.filters
@options.pass_graph
def evaluate(
    graph: Graph, output: Output, file: str, k: int, minimums: tuple[str, ...], all: bool, **asked: Any
) -> None:
    """Score the answers to a FILE of questions whose right answers you know.

    Each line is a case: {"query": "...", "expected_paths": ["a.md"]}. A case's own filters replace those given here.
    """
    least = dict(_minimum(text, k) for text in minimums)
    scored = graph.eval(file, k=k, progress=output.progress, **asked)
    output.show(scored, lines=_lines(scored, None if all else WORST))
    if shortfalls := scored.below(least):
        raise BackstoryError(f"Short of --min: {'; '.join(shortfalls)}. See the misses.")


def _minimum(text: str, k: int) -> tuple[str, float]:
    from ...graph.evals import metric_names

    name, _, value = text.lower().replace(" ", "").partition("=")
    if name not in metric_names(k):
        raise click.UsageError(f"--min takes METRIC=X; with --k {k} the metrics are {', '.join(metric_names(k))}.")
    try:
        if 0 <= (least := float(value)) <= 1:
            return name, least
    except ValueError:
        pass
    raise click.UsageError(f"--min {name} needs a number from 0 to 1, as in {name}=0.9.")


def _lines(scored: Evaluation, most: int | None) -> Iterator[str]:
    from ..render.text import bold, clean, count, dim, path, table

    yield bold(f"{count(scored.cases, 'case')}, {len(scored.misses):,} with a miss")
    yield from table([(name, f"{value:.3f}") for name, value in scored.metrics.items() if value is not None], "  ")
    for miss in scored.misses[:most]:
        yield f"\n{dim(miss.case)}  {miss.command} {bold(clean(miss.query))}"
        yield f"  {clean(miss.reason)}"
        for label, paths in (("missing", miss.missing), ("found  ", miss.found)):
            if paths:
                yield f"  {label} {', '.join(map(path, paths))}"
    if most and len(scored.misses) > most:
        yield dim(f"\nThese are the {most} worst; --all shows the rest.")
