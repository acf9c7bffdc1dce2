"""Causal order for graphs that may have cycles. Nothing recurses: a chain can be 10,000 deep."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import heapify, heappop, heappush

Pair = tuple[str, str]
"""An effect and its cause."""


def causes_first(nodes: Sequence[str], edges: Iterable[Pair]) -> list[str]:
    """Each node after its causes, and otherwise as early as it stands in `nodes`. A cycle's members stay together."""
    edges = list(edges)
    rank = {node: at for at, node in enumerate(nodes)}
    members = {min(map(rank.__getitem__, knot)): sorted(knot, key=rank.__getitem__) for knot in _knots(nodes, edges)}
    knot_of = {node: first for first, knot in members.items() for node in knot}
    waiting = dict.fromkeys(members, 0)
    effects: dict[int, list[int]] = {first: [] for first in members}
    for effect, cause in edges:
        if knot_of[effect] != knot_of[cause]:
            waiting[knot_of[effect]] += 1
            effects[knot_of[cause]].append(knot_of[effect])
    ready = [first for first, count in waiting.items() if not count]
    heapify(ready)
    order = []
    while ready:
        order += members[first := heappop(ready)]
        for following in effects[first]:
            waiting[following] -= 1
            if not waiting[following]:
                heappush(ready, following)
    return order


def cycles(edges: Iterable[Pair]) -> list[list[str]]:
    """The sets of nodes that all lead to one another, and the nodes that follow themselves."""
    edges = list(edges)
    selfish = {effect for effect, cause in edges if effect == cause}
    knots = _knots([effect for effect, _ in edges], edges)
    return sorted(sorted(knot) for knot in knots if len(knot) > 1 or knot[0] in selfish)


def _knots(nodes: Sequence[str], edges: list[Pair]) -> Iterator[list[str]]:
    """Strongly connected components, by Kosaraju's two passes."""
    forward: dict[str, list[str]] = {}
    backward: dict[str, list[str]] = {}
    for effect, cause in edges:
        forward.setdefault(effect, []).append(cause)
        backward.setdefault(cause, []).append(effect)
    seen: set[str] = set()
    finished = [done for node in nodes for done in _finishing(node, forward, seen)]
    seen = set()
    for node in reversed(finished):
        if knot := list(_finishing(node, backward, seen)):
            yield knot


def _finishing(start: str, neighbours: dict[str, list[str]], seen: set[str]) -> Iterator[str]:
    """The unseen nodes reachable from `start`, as a depth-first search finishes with them."""
    if start in seen:
        return
    seen.add(start)
    stack = [(start, iter(neighbours.get(start, ())))]
    while stack:
        if (step := next((node for node in stack[-1][1] if node not in seen), None)) is None:
            yield stack.pop()[0]
        else:
            seen.add(step)
            stack.append((step, iter(neighbours.get(step, ()))))
