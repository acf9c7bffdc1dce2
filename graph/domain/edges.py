"""Edge types."""

from typing import NamedTuple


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


def ever(*types: str) -> list[str]:
    """Edge types, with the names they take once they end."""
    return [*types, *(f"PAST_{name}" for name in types)]
