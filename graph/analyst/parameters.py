"""From the parameters that an analyst gives to those that Neo4j needs."""

from collections.abc import Mapping
from datetime import UTC, date, datetime
from typing import Any

from ..embedding import load_model
from ..view.view import View


def embeddings(view: View, phrases: Mapping[str, str]) -> dict[str, list[float]]:
    return {name: load_model(view.vault.model).embed_query(phrase) for name, phrase in phrases.items()}


def bind(view: View, params: Mapping[str, Any]) -> dict[str, Any]:
    """Make `moment` a datetime: compared with anything else, times match no row."""
    values = {name: _in_utc(value) for name, value in params.items()}
    moment = params.get("moment")
    if moment is None:
        return values | {"moment": view.now}
    return values | {"moment": view.instant(moment if isinstance(moment, date) else str(moment), "params")}


def _in_utc(value: Any) -> Any:
    """The vector index tells equal instants apart by their offsets, and the driver cannot send every zone."""
    match value:
        case datetime() if value.tzinfo:
            return value.astimezone(UTC)
        case list() | tuple():
            return [_in_utc(item) for item in value]
        case dict():
            return {key: _in_utc(item) for key, item in value.items()}
    return value
