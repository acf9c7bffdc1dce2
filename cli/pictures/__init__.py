"""Answers as pictures: Mermaid or DOT source, or an HTML page that can step through the past."""

from ...graph.domain.edges import Basis
from ...graph.domain.errors import UsageError
from ...graph.results import Ref, Route, Timeline, Walk
from ...ingest.opening import Graph
from . import diagrams


def draw(graph: Graph, answer: Walk | Route | Timeline, format: str, as_of: str | None, basis: Basis = "likely") -> str:
    """The text of a picture of `answer`, which was asked with this `as_of` and `basis`."""
    if format == "html":
        from .page import graph_page, timeline_page  # these load Graphviz

        # `why --then` chooses a moment of its own.
        moment = answer.as_of if isinstance(answer, Walk | Route) else as_of
        if isinstance(answer, Timeline):
            return graph.answer(lambda view: timeline_page(view, answer), as_of=moment).html()
        return graph.answer(lambda view: graph_page(view, answer, _in_causal_order(answer), basis), as_of=moment).html()
    if isinstance(answer, Timeline):
        raise UsageError("A timeline can only be drawn with --format html.")
    write = {"mermaid": diagrams.mermaid, "dot": diagrams.dot}[format]
    return write(_in_causal_order(answer), answer.edges, answer.note if isinstance(answer, Walk) else None)


def _in_causal_order(answer: Walk | Route) -> list[Ref]:
    if isinstance(answer, Route):
        return answer.notes
    return [*answer.notes, answer.note] if answer.direction == "why" else [answer.note, *answer.notes]
