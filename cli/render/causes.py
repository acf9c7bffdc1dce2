"""Walks as trees, routes as lines, and stale notes."""

from collections import defaultdict
from collections.abc import Iterator

from ...graph.results import Edge, Route, Stale, Walk
from ...graph.text.markup import quoted
from .text import cite, clean, dim, flow, lines, listing, marks, path, tint

DEEPEST = 16  # levels of indentation; deeper notes say their depth instead
LONGEST_EVIDENCE, LONGEST_REASON, LONGEST_SNIPPET = 280, 360, 140  # characters


@lines.register
def _walk(walk: Walk) -> Iterator[str]:
    yield from _tree(walk)
    if walk.missing:
        yield tint(f"Causes that name no note: {clean(', '.join(walk.missing))}", "yellow")
    yield from _cycles(walk.cycles)
    if walk.reasons:
        yield from ("", dim("In its own words:"))
        for reason in walk.reasons:
            yield from flow(_quote(reason, LONGEST_REASON), "  ", "   ", " ")
    if links := [link for link in walk.links if link.id not in {note.id for note in walk.related}]:
        said = "Plain links, which are not causes:" if walk.direction == "why" else "Notes that only link to it:"
        yield from ("", dim(said), *listing(links, "  "))
    if walk.related:
        yield from ("", dim(f"Related, but not known to be {'causes' if walk.direction == 'why' else 'effects'}:"))
        for note in walk.related:
            yield from flow(cite(note), "  ", "    ")
            yield from flow(map(dim, _quote(note.snippet, LONGEST_SNIPPET)), "    ", "     ", " ")


def _tree(walk: Walk) -> Iterator[str]:
    """Each note appears once, at its least depth. Its other links are named beside it."""
    notes = {note.path: note for note in walk.notes}
    rank = {name: at for at, name in enumerate(notes)}
    onward: dict[str, list[tuple[str, Edge]]] = defaultdict(list)
    for edge in walk.edges:
        near, far = (edge.from_, edge.to) if walk.direction == "why" else (edge.to, edge.from_)
        onward[near].append((far, edge))
    mixed = _is_mixed(walk.edges)

    placed = {walk.note.path}
    stack: list[tuple[str, int, str, str, Edge | None]] = [(walk.note.path, 0, "", "", None)]
    while stack:
        name, depth, branch, trunk, via = stack.pop()
        reached = sorted(onward[name], key=lambda step: (step[1].basis == "likely", rank.get(step[0], -1)))
        children = {far: edge for far, edge in reached if far not in placed and notes[far].depth == depth + 1}
        placed.update(children)
        under = trunk + ("│ " if children else "  ")
        remarks = [_kind(via, mixed) if via else "", f"(depth {depth})" if depth > DEEPEST else ""]
        yield from flow([*cite(notes.get(name, walk.note)), *map(dim, remarks)], dim(branch), dim(under))
        if via:
            yield from _evidence(via.basis, via.evidence, dim(under), via.evidence_in == via.to)
        others = [(far, edge) for far, edge in reached if far not in children and edge.basis]
        yield from _also("also follows" if walk.direction == "why" else "also led to", others, dim(under))
        for at, (far, edge) in enumerate(reversed(children.items())):
            fork = ("└" if at == 0 else "├") + ("┄ " if edge.basis == "likely" else "─ ")
            stem = "" if depth >= DEEPEST else "   " if at == 0 else "│  "
            stack.append((far, depth + 1, trunk + fork, trunk + stem, edge))


@lines.register
def _route(route: Route) -> Iterator[str]:
    causes: dict[str, list[Edge]] = defaultdict(list)
    for edge in route.edges:
        causes[edge.from_].append(edge)
    previous, mixed = None, _is_mixed(route.edges)
    for note in route.notes:
        own = causes[note.path]
        direct = next((edge for edge in own if edge.to == previous), None)
        if direct and direct.evidence:
            yield from _evidence(direct.basis, direct.evidence, "  ", direct.evidence_in == direct.to, dim("↓ "))
        elif previous:
            yield dim(f"↓ {_kind(direct, mixed)}".strip() if direct else "")
        yield from flow(cite(note), "", "  ")
        others = [(edge.to, edge) for edge in own if edge is not direct]
        yield from _also("also follows" if direct else "follows", others, "  ")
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
            yield from _evidence(cause.basis, cause.evidence, "    ", cause.in_cause)


def _is_mixed(edges: list[Edge]) -> bool:
    return any(edge.evidence for edge in edges)


def _kind(edge: Edge, mixed: bool) -> str:
    """Among causes read from text, one that a field declares says so."""
    return "(linked)" if not edge.basis else "(declared)" if mixed and not edge.evidence else ""


def _evidence(basis: str | None, evidence: str | None, indent: str, in_cause: bool, first: str = "") -> Iterator[str]:
    if basis and evidence:
        label = tint(f"{basis}{' in the cause' * in_cause}:", "green" if basis == "stated" else "magenta")
        yield from flow([label, *_quote(evidence, LONGEST_EVIDENCE)], first or indent, indent, " ")


def _quote(text: str, most: int) -> list[str]:
    return clean(quoted(text, most)).split()


def _also(words: str, others: list[tuple[str, Edge]], indent: str) -> Iterator[str]:
    if names := [f"{name} ({edge.basis})" if edge.evidence else name for name, edge in others]:
        yield from flow(map(dim, [words, *_some(names)]), indent, indent, " ")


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
