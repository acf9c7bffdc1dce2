"""Walks as trees, routes as lines, and stale notes."""

from collections import defaultdict
from collections.abc import Iterator

from ...graph.results import Edge, Route, Stale, Walk
from .text import cite, clean, dim, flow, lines, listing, marks, path, tint

DEEPEST = 16  # levels of indentation; deeper notes say their depth instead


@lines.register
def _walk(walk: Walk) -> Iterator[str]:
    """Each note appears once, at its least depth. Its other links are named beside it."""
    notes = {note.path: note for note in walk.notes}
    rank = {name: at for at, name in enumerate(notes)}
    onward: dict[str, list[tuple[str, Edge]]] = defaultdict(list)
    for edge in walk.edges:
        near, far = (edge.from_, edge.to) if walk.direction == "why" else (edge.to, edge.from_)
        onward[near].append((far, edge))

    placed = {walk.note.path}
    stack = [(walk.note.path, 0, "", "", "")]
    while stack:
        name, depth, branch, trunk, via = stack.pop()
        reached = sorted(onward[name], key=lambda step: rank.get(step[0], -1))
        children = {far: edge for far, edge in reached if far not in placed and notes[far].depth == depth + 1}
        placed.update(children)
        under = trunk + ("│ " if children else "  ")
        yield from flow([*cite(notes.get(name, walk.note)), via], dim(branch), dim(under))
        if others := [far for far, edge in reached if far not in children and edge.type == "FOLLOWS"]:
            words = ["also follows" if walk.direction == "why" else "also led to", *_some(others)]
            yield from flow(map(dim, words), dim(under), dim(under), " ")
        for at, (far, edge) in enumerate(reversed(children.items())):
            fork, stem = ("└─ ", "   ") if at == 0 else ("├─ ", "│  ")
            via = dim("(linked)" if edge.type == "LINKS_TO" else "") + dim(
                f"(depth {depth + 1})" if depth >= DEEPEST else ""
            )
            stack.append((far, depth + 1, trunk + fork, trunk + stem if depth < DEEPEST else trunk, via))

    if walk.links:
        yield dim("Plain links, which are not causes:" if walk.direction == "why" else "Notes that only link to it:")
        yield from listing(walk.links, "  ")
    if walk.missing:
        yield tint(f"Causes that name no note: {clean(', '.join(walk.missing))}", "yellow")
    yield from _cycles(walk.cycles)


@lines.register
def _route(route: Route) -> Iterator[str]:
    causes: dict[str, list[Edge]] = defaultdict(list)
    for edge in route.edges:
        causes[edge.from_].append(edge)
    previous = None
    for note in route.notes:
        own = causes[note.path]
        direct = next((edge for edge in own if edge.to == previous), None)
        if previous:
            yield dim("" if not direct else "↓" if direct.type == "FOLLOWS" else "↓ (linked)")
        yield from flow(cite(note), "", "  ")
        if others := [edge.to for edge in own if edge is not direct]:
            yield from flow(map(dim, ["also follows" if direct else "follows", *_some(others)]), "  ", "  ", " ")
        previous = note.path
    yield from _cycles(route.cycles)


@lines.register
def _stale(stale: Stale) -> Iterator[str]:
    for note in stale.notes:
        yield from flow(cite(note), "", "    ")
        for cause in note.because:
            how = f"rewritten ({max(cause.size, 0.01):.0%})" if cause.how == "rewritten" else cause.how
            said = marks(cause) if cause.how == "superseded" else tint(how, "yellow") + " " + marks(cause)
            yield from flow([path(cause.path), said], dim("  rests on "), "    ")


def _cycles(cycles: list[list[str]]) -> Iterator[str]:
    for cycle in cycles:
        yield tint(f"A cycle of causes: {' '.join(_some(cycle))}", "yellow")


def _some(paths: list[str], most: int = 6) -> list[str]:
    """Paths with commas between them."""
    shown = [clean(name) for name in paths[:most]]
    return [
        *(f"{name}," for name in shown[:-1]),
        shown[-1],
        *([f"and {len(paths) - most} more"] if paths[most:] else []),
    ]
