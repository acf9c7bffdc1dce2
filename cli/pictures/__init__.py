"""Answers as pictures: Mermaid or DOT source, or an HTML page that can step through the past."""

from ...graph.analyst.past import missing_causes
from ...graph.domain.edges import Basis
from ...graph.domain.errors import UsageError
from ...graph.results import Ref, Route, Timeline, Walk
from ...ingest.opening import Graph
from . import diagrams


def draw(graph: Graph, answer: Walk | Route | Timeline, format: str, as_of: str | None, basis: Basis = "likely") -> str:
    """The text of a picture of `answer`, which was asked with this `as_of` and `basis`."""
    notes = _in_order(answer)
    moment = as_of if isinstance(answer, Timeline) else answer.as_of  # `why --then` chooses a moment of its own
    if format == "html":
        from .page import page

        return graph.answer(lambda view: page(view, answer, notes, basis), as_of=moment)
    if isinstance(answer, Timeline):
        raise UsageError("A timeline can only be drawn with --format html.")
    write = {"mermaid": diagrams.mermaid, "dot": diagrams.dot}[format]
    if isinstance(answer, Route):
        return write(notes, answer.edges, None, [])
    ids = [note.id for note in notes]
    missing = graph.answer(lambda view: missing_causes(view, ids), as_of=moment) if answer.missing else []
    return write(notes, answer.edges, answer.note, missing)


def _in_order(answer: Walk | Route | Timeline) -> list[Ref]:
    """Causes before effects, or a timeline's oldest first."""
    if isinstance(answer, Timeline):
        return [note for period in answer.periods for note in period.notes]
    if isinstance(answer, Route):
        return answer.notes
    return [*answer.notes, answer.note] if answer.direction == "why" else [answer.note, *answer.notes]
