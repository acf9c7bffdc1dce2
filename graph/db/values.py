"""Values as the graph stores them, read back as Python's own."""

from datetime import UTC, datetime
from typing import Any

from msgspec import json

from .connection import Row


def native(value: Any) -> Any:
    """A Neo4j date or time as Python's own type; anything else as it is."""
    if not hasattr(value, "to_native"):
        return value
    value = value.to_native()
    return value.astimezone(UTC) if isinstance(value, datetime) else value


def natives(row: Row) -> Row:
    return {key: native(value) for key, value in row.items()}


def fields_of(stored: str | None) -> dict[str, Any]:
    """A layer's `fields` or `frontmatter`."""
    return json.decode(stored or "{}", type=dict[str, Any])
