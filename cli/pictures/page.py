"""The web page as one file that needs nothing else. web/assets/file.js answers from the `File` written into it."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any, cast

from msgspec import Struct

from ...graph.analyst.past import MissingCause, PastLayer, PastLink, ever_reached, past_layers, past_links, past_missing
from ...graph.domain.edges import Basis, walked
from ...graph.domain.errors import UsageError
from ...graph.domain.times import EARLIEST
from ...graph.questions.notes import By, period_label
from ...graph.questions.ordering import causes_first
from ...graph.results import Ref, Related, Route, Timeline, Walk
from ...graph.view.view import View
from ..render.text import clean
from ..web.document import document
from ..web.links import Links
from ..web.markdown import Element
from ..web.questions import readable_walk
from .texts import Texts

LARGEST_GRAPH = 300
LARGEST_TIMELINE = 5_000
MOST_FORMER_NOTES = 300
MOST_CANDIDATES = 3_000


class Note(Struct, frozen=True):
    """`links` are ids, by the names that its versions use."""

    id: str
    versions: list[PastLayer]
    links: dict[str, str]


class Walked(Struct, frozen=True, tag="walk"):
    """`notes` are those of the last moment. Up to `partial_from`, the file has all that the walk then reached."""

    start: str
    direction: str
    notes: list[str]
    depth: int | None
    partial_from: str | None
    reasons: list[str]
    related: list[Related]


class Routed(Struct, frozen=True, tag="route"):
    """`edges` are those of the last moment, as pairs of ids: the effect, then the cause."""

    edges: list[tuple[str, str]]


class Periods(Struct, frozen=True, tag="timeline"):
    """`labels` are the periods that each layer is in, by its id. `notes` are in the last moment's order."""

    notes: list[str]
    labels: dict[str, list[str]]
    dated: bool


class File(Struct, frozen=True):
    """`texts`, `fields` and `pieces` are as in `Texts`."""

    title: str
    vault: str
    timezone: str
    notices: list[str]
    answer: Walked | Routed | Periods
    notes: list[Note]
    links: list[PastLink]
    missing: list[MissingCause]
    texts: dict[str, list[int]]
    fields: list[dict[str, Any]]
    pieces: list[list[Element | str]]


def page(view: View, answer: Walk | Route | Timeline, notes: list[Ref], basis: Basis) -> str:
    """`notes` are all those of the answer, in its order."""
    ids = list(dict.fromkeys(note.id for note in notes))
    if isinstance(answer, Timeline):
        _require_at_most(LARGEST_TIMELINE, ids, "narrow the timeline with filters")
        layers, links = past_layers(view, ids), past_links(view, ids, basis)
        return _write(view, "Timeline", answer, _periods(answer, ids, layers), _in_order(layers, links), layers, links)

    _require_at_most(LARGEST_GRAPH, ids, "draw fewer, or use --format dot")
    others = {edge.type for edge in answer.edges if not edge.basis}
    if isinstance(answer, Route):
        title = f"From “{notes[0].title}” to “{notes[-1].title}”" if notes else "No notes"
        id_of = {note.path: note.id for note in notes}
        route = Routed([(id_of[edge.from_], id_of[edge.to]) for edge in answer.edges])
        return _write(view, title, answer, route, ids, past_layers(view, ids), past_links(view, ids, basis, *others))

    title = f"What {'led to' if answer.direction == 'why' else 'came of'} “{answer.note.title}”"
    walk, former = _walked(view, answer, ids, basis, *others)
    layers, links = past_layers(view, ids + former), past_links(view, ids + former, basis, *others)
    return _write(view, title, answer, walk, _in_order(layers, links) if former else ids, layers, links)


def _write(
    view: View,
    title: str,
    answer: Walk | Route | Timeline,
    shape: Walked | Routed | Periods,
    ids: list[str],
    layers: dict[str, list[PastLayer]],
    links: list[PastLink],
) -> str:
    if view.as_of:
        title += f", as of {view.as_of.astimezone(view.vault.calendar.zone):%Y-%m-%d}"
    texts, linked = Texts(view, (layers[id] for id in ids)), Links(view, ids, EARLIEST)
    notes = []
    for id in ids:
        targets = linked.resolve(id, layers[id][-1].path, texts.link_names(layers[id]))
        notes.append(Note(id, layers[id], {name: to.id for name, to in targets.items() if to.id in layers}))
    file = File(
        title=title,
        vault=PurePath(view.vault.source).name,
        timezone=view.vault.calendar.timezone,
        notices=answer.notices,
        answer=shape,
        notes=notes,
        links=links,
        missing=past_missing(view, ids),
        texts=texts.versions,
        fields=texts.fields,
        pieces=texts.pieces,
    )
    return document("file", clean(title), file)


def _walked(view: View, answer: Walk, ids: list[str], basis: Basis, *others: str) -> tuple[Walked, list[str]]:
    """The walk, and the notes that it reached only at earlier moments."""
    start, direction = answer.note.id, answer.direction
    [whole] = view.ask(f"walk/{direction}", ids=[start], depth=None, limit=None, **walked(basis, *others))
    left_out = {id for id, _ in whole["found"]}.difference(ids)
    # An answer does not say what depth was asked for, but one that stops short of the whole walk shows it.
    depth = max(step.depth for step in answer.notes) if left_out and not answer.truncated else None
    reached = ever_reached(view, start, basis, *others, causes=direction == "why", depth=depth, limit=MOST_CANDIDATES)
    former = [id for id in reached or () if id not in ids and not (answer.truncated and id in left_out)]
    former = former[: len(ids) if answer.truncated else MOST_FORMER_NOTES]
    held = {*ids, *former}
    partial_from = "" if reached is None else min((at for id, at in reached.items() if id not in held), default=None)
    quoted = readable_walk(answer)
    return Walked(start, direction, ids, depth, partial_from, quoted.reasons, quoted.related), former


def _in_order(layers: dict[str, list[PastLayer]], links: Sequence[PastLink]) -> list[str]:
    """One order for all earlier moments, so that notes keep their places: causes first, and then by date."""
    by_date = sorted(layers, key=lambda id: (max(it.date or "" for it in layers[id]) or "undated", layers[id][-1].path))
    return causes_first(by_date, ((link.effect, link.cause) for link in links if link.type != "SUPERSEDES"))


def _periods(answer: Timeline, ids: list[str], layers: dict[str, list[PastLayer]]) -> Periods:
    """An answer does not say what its periods are, but its labels show it."""
    placed = [(period.label, note) for period in answer.periods for note in period.notes]
    kinds: tuple[By, ...] = ("month", "day", "week")
    by = next((by for by in kinds if all(period_label(note, by) == label for label, note in placed)), None)
    labels = {
        layer.id: [period_label(cast(Ref, layer), by)] if by else layer.episodes or ["no episode"]
        for versions in layers.values()
        for layer in versions
    }
    return Periods(ids, labels, dated=by is not None)


def _require_at_most(most: int, ids: list[str], cure: str) -> None:
    if len(ids) > most:
        raise UsageError(f"A page holds {most:,} notes, and this answer has {len(ids):,}; {cure}.")
