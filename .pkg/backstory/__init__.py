"""Markdown notes as a Neo4j graph that keeps every version. `Vault` changes the graph; `Graph` asks it."""

TYPE_CHECKING = False  # every command imports this file, and most need not import `typing`
if TYPE_CHECKING:
    from .graph.db.address import Address
    from .graph.domain.errors import (
        BackstoryError,
        ConflictError,
        ModelError,
        NotFoundError,
        RefusedError,
        ServerError,
        UsageError,
    )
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

# Each is loaded on first use.
_LAZY = {name: ".graph.domain.errors" for name in __all__ if name.endswith("Error")} | {
    "Address": ".graph.db.address",
    "Graph": ".ingest.opening",
    "Vault": ".ingest.vault",
    "to_json": ".graph.results",
}


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)
