"""Causal order for graphs that may have cycles. Nothing recurses: a chain can be 10,000 deep."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import heapify, heappop, heappush

Pair = tuple[str, str]
"""An effect and its cause."""


def causes_first(nodes: Sequence[str], edges: Iterable[Pair]) -> list[str]:
    """Each node after its causes, and otherwise as early as it stands in `nodes`. A cycle's members stay together."""
    edges = list(edges)
    rank = {node: at for at, node in enumerate(nodes)}
    members = {
        min(map(rank.__getitem__, component)): sorted(component, key=rank.__getitem__)
        for component in _components(nodes, edges)
    }
    component_of = {node: first for first, component in members.items() for node in component}
    waiting = dict.fromkeys(members, 0)
    effects: dict[int, list[int]] = {first: [] for first in members}
    for effect, cause in edges:
        if component_of[effect] != component_of[cause]:
            waiting[component_of[effect]] += 1
            effects[component_of[cause]].append(component_of[effect])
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
    self_loops = {effect for effect, cause in edges if effect == cause}
    components = _components([effect for effect, _ in edges], edges)
    return sorted(sorted(component) for component in components if len(component) > 1 or component[0] in self_loops)


def _components(nodes: Sequence[str], edges: list[Pair]) -> Iterator[list[str]]:
    """Strongly connected components, by Kosaraju's two passes."""
    forward: dict[str, list[str]] = {}
    backward: dict[str, list[str]] = {}
    for effect, cause in edges:
        forward.setdefault(effect, []).append(cause)
        backward.setdefault(cause, []).append(effect)
    seen: set[str] = set()
    finished = [done for node in nodes for done in _postorder(node, forward, seen)]
    seen = set()
    for node in reversed(finished):
        if component := list(_postorder(node, backward, seen)):
            yield component


def _postorder(start: str, neighbours: dict[str, list[str]], seen: set[str]) -> Iterator[str]:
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
