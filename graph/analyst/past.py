"""Every state that a few notes have been in up to a view's moment, for pages that step through time."""

from collections import defaultdict
from datetime import UTC, datetime
from typing import Any, Literal

from msgspec import structs

from ..db.connection import Row
from ..db.values import native
from ..domain.edges import Basis, walked
from ..domain.ids import layer_id
from ..results import Result
from ..text.markup import readable
from ..view.view import View


class Span(Result, frozen=True, kw_only=True):
    """Two `stamp`s. What holds at the view's moment has no end, so that nothing later can be told from it."""

    valid_from: str
    valid_to: str | None


class PastLayer(Span, frozen=True, kw_only=True):
    """`recorded_at` is None if that was after the view's moment, so that the layer is only assumed."""

    note: str
    number: int
    recorded_at: str | None
    change: Literal["added", "changed", "renamed", "deleted"]
    formatting: bool
    pruned: bool
    path: str
    title: str
    date: str | None
    tags: list[str]
    episodes: list[str]
    reason: str | None
    author: str | None

    @property
    def id(self) -> str:
        return layer_id(self.note, self.number)


class PastLink(Span, frozen=True, kw_only=True):
    """`evidence` is without its markup. It is the effect's sentence, unless `in_cause`."""

    cause: str
    effect: str
    type: Literal["FOLLOWS", "LIKELY_FOLLOWS", "LINKS_TO", "SUPERSEDES"]
    basis: Basis | None
    evidence: str | None
    in_cause: bool


class MissingCause(Span, frozen=True, kw_only=True):
    """A name that the note `effect` gave as a cause, and that no note had."""

    effect: str
    name: str


def stamp(moment: Any) -> str:
    """A moment as text that sorts in time order, and that `as_of` reads as that very instant."""
    instant: datetime = native(moment)
    return instant.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def past_layers(view: View, ids: list[str]) -> dict[str, list[PastLayer]]:
    """Each note's layers, oldest first."""
    rows = {layer_id(row["note"], row["number"]): _stamped(view, row) for row in view.ask("pictures/layers", ids=ids)}
    known = view.attributions(id for id, row in rows.items() if row["recorded_at"])
    layers = defaultdict(list)
    for id, row in rows.items():
        said = known.get(id, {})
        layers[row["note"]].append(PastLayer(**row, reason=said.get("reason"), author=said.get("author")))
    return layers


def past_links(view: View, ids: list[str], basis: Basis, *others: str) -> list[PastLink]:
    """The causes among the notes, their links of `others` types, and every link that supersedes one of them."""
    links = [PastLink(**_stamped(view, row)) for row in view.ask("pictures/links", ids=ids, **walked(basis, *others))]
    return [structs.replace(link, evidence=link.evidence and readable(link.evidence)) for link in links]


def past_missing(view: View, ids: list[str]) -> list[MissingCause]:
    """The causes that the notes have named in vain."""
    return [MissingCause(**_stamped(view, row)) for row in view.ask("pictures/missing", ids=ids)]


def missing_causes(view: View, ids: list[str]) -> list[MissingCause]:
    """Those that they name in vain at the view's moment."""
    return [cause for cause in past_missing(view, ids) if not cause.valid_to]


def ever_reached(
    view: View, start: str, basis: Basis, *others: str, causes: bool, depth: int | None, limit: int
) -> dict[str, str] | None:
    """The notes that a walk from `start` reached at any moment, the nearest first, each with the first such moment.

    None if `limit` notes or more would have to be looked at.
    """
    rows = view.ask("pictures/former", id=start, causes=causes, limit=limit, **walked(basis, *others))
    if len(rows) == limit:
        return None
    candidates = list(dict.fromkeys([start, *(row["id"] for row in rows)]))
    links = [link for link in past_links(view, candidates, basis, *others) if link.type != "SUPERSEDES"]
    moments = sorted({end for link in links for end in (link.valid_from, link.valid_to) if end})
    bit: dict[str | None, int] = {moment: 1 << number for number, moment in enumerate(moments)}
    bit[None] = 1 << len(moments)

    # A set of moments is an integer with a bit for each, so that one walk stands for the walks at all of them.
    onward = defaultdict(list)
    for link in links:
        near, far = (link.effect, link.cause) if causes else (link.cause, link.effect)
        onward[near].append((far, bit[link.valid_to] - bit[link.valid_from]))
    reached = {start: bit[None] - 1}
    newly = dict(reached)
    for _ in range(depth or len(candidates)):
        frontier, newly = newly, defaultdict(int)
        for near, when in frontier.items():
            for far, held in onward[near]:
                if gained := when & held & ~reached.get(far, 0):
                    reached[far] = reached.get(far, 0) | gained
                    newly[far] |= gained
    return {id: moments[(when & -when).bit_length() - 1] for id, when in reached.items() if id != start}


def _stamped(view: View, row: Row) -> Row:
    times = {key: native(row[key]) for key in ("valid_from", "valid_to", "recorded_at") if key in row}
    return row | {key: stamp(time) if time <= view.moment else None for key, time in times.items()}
