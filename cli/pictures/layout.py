"""Where cards and arrows go. We deal the notes into rows by date; Graphviz orders each row and routes the arrows."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from msgspec import Struct, json
from pygraphviz import AGraph

CARD = (184, 62)
MARGIN = 6  # Graphviz has one gap for cards and arrows alike; cards bring their own so that arrows can run close
ROW_LENGTH = 5
POINTS_PER_INCH = 72

Pair = tuple[int, int]


class Layout(Struct, frozen=True):
    """In pixels from the top left. `corners` are the cards', by note; `curves` are SVG paths from cause to effect."""

    size: Pair
    card: Pair
    rows: list[list[int]]
    corners: list[Pair]
    curves: list[str]


def lay_out(days: Sequence[date | None], arrows: Sequence[Pair]) -> Layout:
    """`days` are the notes', in causal order. `arrows` are (cause, effect) pairs of positions in that order."""
    rows = deal(days, arrows)
    row_of = {note: number for number, row in enumerate(rows) for note in row}
    downward = [(a, b) if row_of[a] <= row_of[b] else (b, a) for a, b in arrows]
    drawn = json.decode(_graph(rows, downward).draw(format="json0", prog="dot"))
    _, _, width, height = (round(float(side)) for side in drawn["bb"].split(","))

    def point(text: str) -> Pair:
        x, y = text.split(",")
        return round(float(x)), height - round(float(y))

    centres = {node["name"]: point(node["pos"]) for node in drawn.get("objects", []) if "pos" in node}
    corners = [(x - CARD[0] // 2, y - CARD[1] // 2) for x, y in (centres[str(note)] for note in range(len(days)))]
    splines = {int(edge["id"]): edge["pos"].split() for edge in drawn.get("edges", []) if edge.get("id")}
    curves = []
    for number, arrow in enumerate(arrows):
        points = ["{},{}".format(*point(text)) for text in splines[number]]
        start, *rest = points if arrow == downward[number] else reversed(points)
        curves.append(f"M{start}C{' '.join(rest)}")
    return Layout((width, height), CARD, rows, corners, curves)


def deal(days: Sequence[date | None], arrows: Sequence[Pair]) -> list[list[int]]:
    """Fill rows oldest first. A row ends when it is full, or when the next note is linked to one in it."""
    linked = defaultdict(set)
    for cause, effect in arrows:
        linked[cause].add(effect)
        linked[effect].add(cause)

    # An undated note goes straight after the latest of its causes.
    when: list[date] = []
    for note, day in enumerate(days):
        when.append(day or max((when[other] for other in linked[note] if other < note), default=date.min))

    rows: list[list[int]] = []
    for note in sorted(range(len(days)), key=when.__getitem__):
        if not rows or len(rows[-1]) == ROW_LENGTH or linked[note].intersection(rows[-1]):
            rows.append([])
        rows[-1].append(note)
    return rows


def _graph(rows: list[list[int]], arrows: list[Pair]) -> AGraph:
    """Only numbers go to Graphviz, never a note's text."""
    # nslimit caps the search for the straightest arrows, which otherwise takes minutes on a few hundred notes.
    graph = AGraph(directed=True, strict=False, nodesep=0.04, ranksep=0.5, nslimit=10)
    width, height = (CARD[0] + 2 * MARGIN) / POINTS_PER_INCH, CARD[1] / POINTS_PER_INCH
    graph.node_attr.update(shape="box", label="", fixedsize=True, width=width, height=height)
    graph.edge_attr.update(dir="none")
    for number, row in enumerate(rows):
        graph.add_nodes_from(row)
        graph.add_subgraph(row, name=f"row{number}", rank="same")
    for above, below in pairwise(rows):
        graph.add_edge(above[len(above) // 2], below[len(below) // 2], style="invis")
    for number, arrow in enumerate(arrows):
        graph.add_edge(*arrow, id=number)
    return graph
