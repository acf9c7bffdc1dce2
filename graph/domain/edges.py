"""The one table of edge types. Ending an edge, the census, the walks and the analysts' models all follow from it."""

from typing import Literal, NamedTuple, get_args

Meaning = Literal["cause", "link", "relation", "group", "structure"]

Basis = Literal["declared", "stated", "likely"]
"""Why an edge is taken to be causal, the strongest first: a field, a sentence, or the way that it is cited."""


class EdgeType(NamedTuple):
    """`why` and `after` walk a `cause`, and a `link` when asked to. Replay links notes by all but `structure`.

    `attribute` is its name on the source's model. One that `ends` has `valid_from` and `valid_to`.
    """

    name: str
    target: str
    attribute: str
    meaning: Meaning
    source: str = "Note"
    ends: bool = True
    has_basis: bool = False


EDGE_TYPES = (
    EdgeType("HAS_LAYER", "Layer", "layers", "structure", source="AnyNote", ends=False),
    EdgeType("CURRENT", "Layer", "current", "structure", ends=False),
    EdgeType("FOLLOWS", "Note", "follows", "cause", has_basis=True),
    EdgeType("LIKELY_FOLLOWS", "Note", "likely_follows", "cause", has_basis=True),
    EdgeType("SUPERSEDES", "Note", "supersedes", "relation", has_basis=True),
    EdgeType("SUMMARIZES", "Note", "summarizes", "relation"),
    EdgeType("LINKS_TO", "Note", "links_to", "link"),
    EdgeType("AWAITS", "Missing", "awaits", "group"),
    EdgeType("MENTIONS", "Entity", "entities", "group"),
    EdgeType("IN_EPISODE", "Episode", "episodes", "group"),
    EdgeType("IN_CHAIN", "Chain", "chains", "group"),
    EdgeType("IN_PROJECT", "Project", "projects", "group"),
    EdgeType("HAS_TAG", "Tag", "tags", "group"),
    EdgeType("HAS_CHUNK", "Chunk", "chunks", "structure"),
    EdgeType("REPLACES", "Layer", "replaces", "structure", source="Layer", ends=False),
)

GROUP_EDGES = {edge.target.lower(): edge for edge in EDGE_TYPES if edge.meaning == "group"}
"""The edge from a note to each kind of group."""


def meaning(*meanings: Meaning) -> list[str]:
    """The edge types that have one of these meanings."""
    return [edge.name for edge in EDGE_TYPES if edge.meaning in meanings]


def walked(basis: Basis, *others: str) -> dict[str, list[str]]:
    """The parameters by which a query takes causes of this basis or a stronger one, and edges of the `others` types."""
    bases = list(get_args(Basis))
    return {"types": with_past(*meaning("cause"), *others), "refused": bases[bases.index(basis) + 1 :]}


def with_past(*types: str) -> list[str]:
    """Edge types, with the names they take once they end."""
    return [*types, *(f"PAST_{name}" for name in types)]


def stored_types() -> list[str]:
    """Every type that an edge of ours can have."""
    return [name for edge in EDGE_TYPES for name in (with_past(edge.name) if edge.ends else [edge.name])]
