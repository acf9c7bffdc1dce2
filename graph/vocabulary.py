"""Constants of the stored format that both readers and the writer need, without the weight of neomodel."""

from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

FORMAT_VERSION = 1

DAWN = datetime(1, 1, 2, tzinfo=UTC)
FOREVER = datetime(9999, 12, 31, tzinfo=UTC)
TICK = timedelta(microseconds=1)

GroupKind = Literal["project", "tag", "entity", "chain", "episode"]


class Grouping(NamedTuple):
    """The label of a kind of group, and the type of the edge from a note to it."""

    label: str
    edge: str


GROUPINGS = {
    "project": Grouping("Project", "IN_PROJECT"),
    "tag": Grouping("Tag", "HAS_TAG"),
    "entity": Grouping("Entity", "MENTIONS"),
    "chain": Grouping("Chain", "IN_CHAIN"),
    "episode": Grouping("Episode", "IN_EPISODE"),
    "missing": Grouping("Missing", "AWAITS"),
}


def layer_id(note_id: str, number: int) -> str:
    return f"{note_id}-{number}"


def note_of(layer_id: str) -> str:
    """The id of the note that a layer belongs to. A note's own id gives itself."""
    return layer_id.partition("-")[0]


def group_key(kind: str, slug: str) -> str:
    return f"{kind}:{slug}"


def ever(*types: str) -> list[str]:
    """Edge types, with the names they take once they end."""
    return [*types, *(f"PAST_{name}" for name in types)]
