"""One HTML file that needs nothing else. page.js draws the `Page` that is written into it."""

import base64
import hashlib
import html
from pathlib import Path
from string import Template

from msgspec import Struct, json

from ...graph.analyst.past import former_neighbours
from ...graph.domain.edges import Basis
from ...graph.domain.errors import UsageError
from ...graph.results import Ref, Route, Timeline, Walk
from ...graph.view.view import View
from ..render.text import clean
from .frames import Frames, frames_of
from .layout import Layout, lay_out

FOLDER = Path(__file__).parent
LARGEST_GRAPH = 300
LARGEST_TIMELINE = 5_000
MOST_FORMER_NOTES = 20


class Page(Struct, frozen=True):
    """A graph has a `layout`, and a timeline has `periods`. Both name notes by their positions in the frames."""

    title: str
    notices: list[str]
    frames: Frames
    focus: int | None = None
    layout: Layout | None = None
    periods: list[tuple[str, list[int]]] | None = None

    def html(self) -> str:
        parts = {kind: (FOLDER / f"page.{kind}").read_text(encoding="utf-8") for kind in ("html", "css", "js")}
        return Template(parts["html"]).substitute(
            title=html.escape(clean(self.title)),
            style=parts["css"],
            script=parts["js"],
            script_hash=base64.b64encode(hashlib.sha256(parts["js"].encode()).digest()).decode(),
            data=json.encode(self).decode().replace("<", r"\u003c"),  # so that no text can end its script element
        )


def graph_page(view: View, answer: Walk | Route, notes: list[Ref], basis: Basis) -> Page:
    """`notes` are all those of the answer, in causal order."""
    ids = [note.id for note in notes]
    _require_at_most(LARGEST_GRAPH, ids, "draw fewer, or use --format dot")
    former: list[str] = []
    if isinstance(answer, Walk):
        causes = answer.direction == "why"
        title = f"What led to “{answer.note.title}”" if causes else f"What came of “{answer.note.title}”"
        former = former_neighbours(view, ids, basis, causes=causes, limit=MOST_FORMER_NOTES)
        ids = former + ids if causes else ids + former
        focus = ids.index(answer.note.id)
    else:
        title = f"From “{notes[0].title}” to “{notes[-1].title}”" if notes else "No notes"
        focus = None

    frames = frames_of(view, ids, former, basis, *{edge.type for edge in answer.edges if not edge.basis})
    days = [note.versions[-1].day for note in frames.notes]
    layout = lay_out(days, [(arrow.cause, arrow.effect) for arrow in frames.arrows])
    legend = (
        "Time runs down the page, and arrows run from cause to effect. A dashed one is only likely; click a note for "
        "the evidence. Yellow marks what changed at the moment shown."
    )
    return Page(_dated(title, view), [legend, *answer.notices], frames, focus, layout)


def timeline_page(view: View, answer: Timeline) -> Page:
    ids = list(dict.fromkeys(note.id for period in answer.periods for note in period.notes))
    _require_at_most(LARGEST_TIMELINE, ids, "narrow the timeline with filters")
    position = {id: number for number, id in enumerate(ids)}
    periods = [(period.label, [position[note.id] for note in period.notes]) for period in answer.periods]
    legend = "Yellow marks what changed at the moment shown."
    frames = frames_of(view, ids, [], "likely")
    return Page(_dated("Timeline", view), [legend, *answer.notices], frames, periods=periods)


def _dated(title: str, view: View) -> str:
    return f"{title}, as of {view.as_of.astimezone(view.vault.calendar.zone):%Y-%m-%d}" if view.as_of else title


def _require_at_most(most: int, ids: list[str], cure: str) -> None:
    if len(ids) > most:
        raise UsageError(f"A page holds {most:,} notes, and this answer has {len(ids):,}; {cure}.")
