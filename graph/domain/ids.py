"""The ids of layers and the keys of groups."""

from typing import Literal

GroupKind = Literal["project", "tag", "entity", "chain", "episode"]


def layer_id(note_id: str, number: int) -> str:
    return f"{note_id}-{number}"


def note_of(layer_id: str) -> str:
    """The id of the note that a layer belongs to. A note's own id gives itself."""
    return layer_id.partition("-")[0]


def group_key(kind: str, slug: str) -> str:
    return f"{kind}:{slug}"
