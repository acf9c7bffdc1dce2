"""What led to this, and what came of it: `why`, `after`, `path` and `chain`."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from typing import Literal

from msgspec import structs

from ..db.values import native
from ..domain.edges import Basis, meaning, walked, with_past
from ..domain.errors import NotFoundError
from ..domain.messages import Command, Option
from ..domain.times import TICK
from ..results import Edge, Ref, Route, Step, Walk
from ..search import best_note
from ..search.related import related
from ..text.outline import Outline
from ..view.lookup import note_or_words
from ..view.view import View
from .ordering import causes_first, cycles
from .reasons import reasons

WALK_LIMIT = 200

Direction = Literal["why", "after"]


def walk(
    view: View,
    direction: Direction,
    note: str,
    *,
    depth: int | None = None,
    links: bool = False,
    limit: int | None = WALK_LIMIT,
    then: bool = False,
    basis: Basis = "likely",
) -> Walk:
    start, matched_by = _enter(view, note)
    present = view.moment
    if then:
        [gained] = view.ask("walk/then", id=start, **walked(basis))
        view.rewind(native(gained["moment"]))
        view.warn_if_pruned(view.moment - TICK)  # a link may only seem to begin where the pruned layers end
    [reach] = view.ask(f"walk/{direction}", ids=[start], **_walked(basis, links), depth=depth, limit=limit)
    depths = {start: {"depth": 0}} | {id: {"depth": steps} for id, steps in reach["found"]}
    found = view.refs(Step, depths, depths)
    if then:
        found = _with_changes(view, found, present)
    route = _route(view, found, basis, links)
    notes = [step for step in route.notes if isinstance(step, Step) and step.id != start]
    missing = [row["name"] for row in view.ask("walk/missing", ids=list(depths))] if direction == "why" else []

    outline = Outline(view.texts([found[0].layer_id])[found[0].layer_id].body)
    nearby = related(view, found[0], outline, earlier=direction == "why", known=depths)

    plain_links = []
    if not notes and not links:
        [near] = view.ask("read/links", id=start, types=with_past(*meaning("link")))
        plain_links = view.refs(Ref, (id for id, _ in near["links" if direction == "why" else "backlinks"][:limit]))
    if not notes and not missing:
        _explain_dead_end(view, found[0].path, direction, linked=bool(plain_links))
    view.cut_short(len(notes), reach["total"])
    return Walk(
        note=Ref(**{name: getattr(found[0], name) for name in Ref.__struct_fields__}),
        direction=direction,
        as_of=view.as_of,
        matched_by=matched_by,
        notes=notes,
        edges=route.edges,
        cycles=route.cycles,
        missing=missing,
        truncated=len(notes) < reach["total"],
        links=plain_links,
        reasons=reasons(outline) if direction == "why" else [],
        related=nearby,
        notices=view.notices,
    )


def path(view: View, first: str, second: str, *, links: bool, basis: Basis) -> Route:
    ends = [_enter(view, first)[0], _enter(view, second)[0]]
    if ends[0] == ends[1]:
        return Route(as_of=view.as_of, notes=view.refs(Ref, ends[:1]), edges=[], cycles=[], notices=view.notices)
    routes = [
        row["ids"]
        for effect, cause in (ends, ends[::-1])
        for row in view.ask("walk/path", effect=effect, cause=cause, **_walked(basis, links))
    ]
    if not routes:
        cure = (Command("why"), " shows what each rests on") if links else ("try ", Option("links", True))
        view.notice("Neither note leads to the other; ", cure, ".")
    notes = view.refs(Ref, reversed(min(routes, key=len, default=[])))
    steps = {(effect.path, cause.path) for cause, effect in pairwise(notes)}
    edges = [edge for edge in edges_among(view, notes, basis, links=links) if (edge.from_, edge.to) in steps]
    return Route(as_of=view.as_of, notes=notes, edges=edges, cycles=[], notices=view.notices)


def chain(view: View, basis: Basis) -> Route:
    return _route(view, view.refs(Ref, view.select()[1]), basis, links=False)


def _enter(view: View, text: str) -> tuple[str, Literal["name", "search"]]:
    """The id of the note that `text` names or, if it is words that name none, of the best search hit."""
    if found := note_or_words(view, text):
        return found.id, "name"
    if not (hits := view.refs(Ref, best_note(view, text))):
        raise NotFoundError(f"No note is called or mentions {text[:200]!r}; try other words.")
    view.notice(f"Starting from {hits[0].path}, the best match for {text[:200]!r}.")
    return hits[0].id, "search"


def _route(view: View, notes: Sequence[Ref], basis: Basis, links: bool) -> Route:
    """By the author's causes, then by likely ones and any plain links, then by date, then by path."""
    edges = edges_among(view, notes, basis, links=links)
    causal = [(edge.from_, edge.to) for edge in edges if edge.type == "FOLLOWS"]
    by_path = {note.path: note for note in notes}
    paths = {note.layer_id: note.path for note in notes}
    [dated] = view.ask("read/page", ids=list(paths), order="date-asc", offset=0, limit=None)
    order = [paths[id] for id in dated["ids"]]
    if len(causal) < len(edges):
        order = causes_first(order, ((edge.from_, edge.to) for edge in edges))
    ordered = [by_path[path] for path in causes_first(order, causal)]
    return Route(as_of=view.as_of, notes=ordered, edges=edges, cycles=cycles(causal), notices=view.notices)


def _explain_dead_end(view: View, path: str, direction: Direction, *, linked: bool) -> None:
    cure = (
        (Option("links", True), " walks its plain links")
        if linked
        else "a `follows:` field in a note's header names its causes"
    )
    said = f"{path} follows nothing that it names" if direction == "why" else f"Nothing follows {path} by name"
    view.notice(f"{said}; ", cure, ".")


def edges_among(view: View, notes: Sequence[Ref], basis: Basis, *, links: bool = False) -> list[Edge]:
    """One edge a pair: a plain link beside a causal one adds nothing."""
    paths = {note.id: note.path for note in notes}
    [row] = view.ask("walk/edges", ids=list(paths), **_walked(basis, links))
    edges = {}
    for effect, cause, type, said in sorted(row["edges"], key=lambda edge: edge[2] != "LINKS_TO"):
        said["evidence_in"] = {"effect": paths[effect], "cause": paths[cause]}.get(said["evidence_in"])
        edges[paths[effect], paths[cause]] = Edge(from_=paths[effect], to=paths[cause], type=type, **said)
    return [edges[pair] for pair in sorted(edges)]


def _with_changes(view: View, steps: list[Step], present: datetime) -> list[Step]:
    [row] = view.ask("walk/unchanged", ids=[step.layer_id for step in steps], moment=present)
    unchanged = set(row["ids"])
    return [structs.replace(step, changed_since=step.layer_id not in unchanged) for step in steps]


def _walked(basis: Basis, links: bool) -> dict[str, list[str]]:
    return walked(basis, *(meaning("link") if links else ()))
