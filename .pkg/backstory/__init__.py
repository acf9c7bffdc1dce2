"""Markdown notes as a Neo4j graph that keeps every version. `Vault` changes the graph; `Graph` asks it."""

from importlib import import_module
from typing import TYPE_CHECKING

from .graph.domain.errors import (
    BackstoryError,
    ConflictError,
    ModelError,
    NotFoundError,
    RefusedError,
    ServerError,
    UsageError,
)

if TYPE_CHECKING:
    from .graph.db.address import Address
    from .graph.results import to_json
    from .ingest.opening import Graph
    from .ingest.vault import Vault

__all__ = [
    "Address",
    "BackstoryError",
    "ConflictError",
    "Graph",
    "ModelError",
    "NotFoundError",
    "RefusedError",
    "ServerError",
    "UsageError",
    "Vault",
    "to_json",
]

# Loaded on first use, so that `backstory --help` does not pay for the driver.
_LAZY = {
    "Address": ".graph.db.address",
    "Graph": ".ingest.opening",
    "Vault": ".ingest.vault",
    "to_json": ".graph.results",
}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)
