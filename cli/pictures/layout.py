"""Where cards and arrows go. We deal the notes into rows by date; Graphviz orders and spaces each row."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import chain, groupby, pairwise
from operator import attrgetter

from msgspec import Struct
from pygraphviz import AGraph  # type: ignore[import-untyped]

CARD = (176, 62)
MARGIN = 5
LANE_WIDTH = 4
SCREEN_WIDTH = 900
ROW_GAP = 36
ROW_LENGTH = 4
POINTS_PER_INCH = 72

Pair = tuple[int, int]


class Layout(Struct, frozen=True):
    """In pixels from the top left. `corners` are the cards', by note; `curves` are SVG paths from cause to effect."""

    size: Pair
    card: Pair
    rows: list[list[int]]
    corners: list[Pair]
    curves: list[str]


class _Stop(Struct, frozen=True):
    """A place in a row: a note's card, or else a lane that its arrows "out" or "in" share."""

    row: int
    note: int
    lane: str = ""

    @property
    def width(self) -> int:
        return LANE_WIDTH if self.lane else CARD[0] + 2 * MARGIN


def lay_out(days: Sequence[date | None], arrows: Sequence[Pair]) -> Layout:
    """`days` are the notes', in causal order. `arrows` are (cause, effect) pairs of positions in that order."""
    rows = deal(days, arrows)
    row_of = {note: number for number, row in enumerate(rows) for note in row}
    cards = [_Stop(row_of[note], note) for note in range(len(days))]
    routes = _routes(cards, arrows)
    width, across = _squeeze(_spread(cards, routes))
    corners = [(across[card] - CARD[0] // 2, _top(card.row)) for card in cards]
    return Layout(
        (width, max(_top(len(rows)) - ROW_GAP, 0)), CARD, rows, corners, [_curve(route, across) for route in routes]
    )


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


def _routes(cards: list[_Stop], arrows: Sequence[Pair]) -> list[list[_Stop]]:
    """An arrow stops in every row on its way, in the lane of its busier end. Sharing lanes keeps a hub readable."""
    leaving, arriving = Counter(cause for cause, _ in arrows), Counter(effect for _, effect in arrows)
    routes = []
    for cause, effect in arrows:
        start, end = cards[cause], cards[effect]
        lane = (cause, "out") if leaving[cause] >= arriving[effect] else (effect, "in")
        between = range(start.row, end.row, 1 if start.row < end.row else -1)[1:]
        routes.append([start, *(_Stop(row, *lane) for row in between), end])
    return routes


def _spread(cards: list[_Stop], routes: list[list[_Stop]]) -> dict[_Stop, float]:
    """How far across Graphviz puts each stop. Only numbers go to it, never a note's text."""
    names = {stop: number for number, stop in enumerate(dict.fromkeys(chain(cards, *routes)))}
    # nslimit caps the search for the straightest lanes, which otherwise takes minutes on a few hundred notes.
    graph = AGraph(directed=True, nodesep=0.02, splines="none", nslimit=2, mclimit=0.5)
    graph.node_attr.update(shape="box", label="", fixedsize=True)
    for stop, name in names.items():
        graph.add_node(name, width=stop.width / POINTS_PER_INCH)
    rows = [[names[stop] for stop in row] for row in _by_row(names)]
    for row in rows:
        graph.add_subgraph(row, rank="same")
    for upper, lower in pairwise(rows):
        graph.add_edge(upper[0], lower[0], weight=0)  # holds the rows in order where no arrow does
    for route in routes:
        for above, below in pairwise(sorted(route, key=lambda stop: stop.row)):
            graph.add_edge(names[above], names[below], weight=4 if above.lane and below.lane else 1)
    graph.layout("dot")
    return {stop: float(graph.get_node(name).attr["pos"].split(",")[0]) for stop, name in names.items()}


def _squeeze(spread: dict[_Stop, float]) -> tuple[int, dict[_Stop, int]]:
    """Graphviz spends width freely. Keep its order, but fit a screen, or else the fullest row."""
    rows = _by_row(sorted(spread, key=spread.__getitem__))
    natural = max((round(x + stop.width / 2) for stop, x in spread.items()), default=1)
    width = max([min(natural, SCREEN_WIDTH), *(sum(stop.width for stop in row) for row in rows)])
    across = {}
    for row in rows:
        taken, needed = 0, sum(stop.width for stop in row)
        for stop in row:
            wanted = round(spread[stop] * width / natural - stop.width / 2)
            left = min(max(wanted, taken), width - needed)
            across[stop] = left + stop.width // 2
            taken, needed = left + stop.width, needed - stop.width
    return width, across


def _by_row(stops: Iterable[_Stop]) -> list[list[_Stop]]:
    row = attrgetter("row")
    return [list(members) for _, members in groupby(sorted(stops, key=row), row)]


def _top(row: int) -> int:
    return row * (CARD[1] + ROW_GAP)


def _curve(route: list[_Stop], across: dict[_Stop, int]) -> str:
    """Straight through each row, and bending only in the gaps between rows, so that it never crosses a card."""
    if route[0] == route[-1]:
        x, y = across[route[0]], _top(route[0].row) + CARD[1]
        return f"M{x - 12},{y}C{x - 24},{y + 24} {x + 24},{y + 24} {x + 12},{y}"
    leave, enter = (CARD[1], 0) if route[0].row < route[-1].row else (0, CARD[1])
    bends = []
    for here, there in pairwise(route):
        x, y, next_x, next_y = across[here], _top(here.row) + leave, across[there], _top(there.row) + enter
        middle = (y + next_y) // 2
        bends.append(f"{x},{y}C{x},{middle} {next_x},{middle} {next_x},{next_y}")
    return "M" + "L".join(bends)
