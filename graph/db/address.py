"""Where a Neo4j server listens, and how to log in to it."""

import os

from msgspec import Struct


class Address(Struct, frozen=True):
    """One database on one server. `http` is where Neo4j Browser is served, if we know."""

    uri: str
    user: str
    password: str
    database: str | None = None
    http: str | None = None

    def __repr__(self) -> str:
        return f"Address({self.uri!r}, user={self.user!r})"  # tracebacks and logs never get the password


def outside_address() -> Address | None:
    """The server that the environment names, if it names one."""
    if not (uri := os.environ.get("BACKSTORY_NEO4J_URI")):
        return None
    return Address(
        uri,
        os.environ.get("BACKSTORY_NEO4J_USER") or "neo4j",
        os.environ.get("BACKSTORY_NEO4J_PASSWORD", ""),
        os.environ.get("BACKSTORY_NEO4J_DATABASE") or None,
    )
