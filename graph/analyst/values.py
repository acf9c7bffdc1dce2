"""What the driver returns, as plain values that a person can read and JSON can hold."""

from collections.abc import Mapping
from typing import Any

from neo4j.graph import Node, Path, Relationship
from neo4j.time import Duration
from neo4j.vector import Vector

from ..db.values import native

LEFT_OUT = {"embedding", "vector", "words", "digest", "groups", "names", "problems", "stands_in"}
LEFT_OUT |= {"substance", "own_reason", "own_author", "other_names", "series", "sections", "unformatted"}
SHORTEST_VECTOR = 16  # a shorter list is no trouble to read, and more likely the query's own


def plain(value: Any, dimensions: int) -> Any:
    """Nodes lose their vectors and internal properties, and any other vector of `dimensions` becomes a remark."""

    def each(value: Any) -> Any:
        match value:
            case Node():
                shown = {} if "LedgerPage" in value.labels else _public(dict(value))
                return {"id": value.element_id, "labels": sorted(value.labels), "properties": each(shown)}
            case Relationship():
                start, end = (node.element_id for node in value.nodes if node is not None)
                return {"type": value.type, "start": start, "end": end, "properties": each(dict(value))}
            case Path():
                return {"nodes": each(value.nodes), "relationships": each(value.relationships)}
            case dict():
                # With `note_id` it is a layer or a chunk, by way of properties(n) or n {.*}.
                return {key: each(item) for key, item in (_public(value) if "note_id" in value else value).items()}
            case Duration():
                return value.iso_format()
            case Vector():
                return f"<vector of {len(value)}>"
            case list() if len(value) == dimensions >= SHORTEST_VECTOR and all(type(item) is float for item in value):
                return f"<vector of {len(value)}>"
            case list() | tuple():
                return [each(item) for item in value]
            case bytes() | bytearray():
                return f"<{len(value):,} bytes>"
        return native(value)

    return each(value)


def _public(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {key: properties[key] for key in sorted(properties) if key not in LEFT_OUT}
