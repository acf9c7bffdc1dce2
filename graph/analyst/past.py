"""Every state that a few notes have been in up to a view's moment, for pictures that step through time."""

from datetime import date, datetime
from typing import Literal

from ..db.values import natives
from ..domain.edges import Basis, walked
from ..domain.ids import layer_id
from ..results import Result
from ..view.view import View


class Span(Result, frozen=True, kw_only=True):
    """`valid_to` is as stored, so it can be later than the moment asked about."""

    valid_from: datetime
    valid_to: datetime


class PastLayer(Span, frozen=True, kw_only=True):
    """`text` is the start of the file, and all of it if `whole`."""

    note: str
    number: int
    assumed: bool
    path: str
    title: str
    day: date | None
    reason: str | None
    text: str
    whole: bool


class PastLink(Span, frozen=True, kw_only=True):
    cause: str
    effect: str
    type: Literal["FOLLOWS", "LIKELY_FOLLOWS", "LINKS_TO", "SUPERSEDES"]
    basis: Basis | None
    evidence: str | None


def past_layers(view: View, ids: list[str], *, newest: int, characters: int) -> list[PastLayer]:
    """Each note's layers, oldest first. Only its `newest` come with text, and with no more than `characters`."""
    rows = view.ask("pictures/layers", ids=ids)
    latest = {row["note"]: row["number"] for row in rows}
    layers = {layer_id(row["note"], row["number"]): row for row in rows}
    wanted = (id for id, row in layers.items() if row["number"] > latest[row["note"]] - newest)
    texts = view.texts(wanted, characters=characters + 1)
    known = view.attributions(id for id, row in layers.items() if row.pop("recorded"))
    return [
        PastLayer(
            **natives(row),
            reason=known.get(id, {}).get("reason"),
            text=texts[id].whole[:characters],
            whole=id in texts and len(texts[id].whole) <= characters,
        )
        for id, row in layers.items()
    ]


def past_links(view: View, ids: list[str], basis: Basis, *others: str) -> list[PastLink]:
    """The causes among the notes, their links of `others` types, and every link that supersedes one of them."""
    return [PastLink(**natives(row)) for row in view.ask("pictures/links", ids=ids, **walked(basis, *others))]


def former_neighbours(view: View, ids: list[str], basis: Basis, *, causes: bool, limit: int) -> list[str]:
    """The ids of other notes that were once direct causes of these, or else direct effects."""
    return [row["id"] for row in view.ask("pictures/former", ids=ids, causes=causes, limit=limit, **walked(basis))]
