"""Waiting for a graph that is being built, and saying why one cannot be asked."""

import time

from ..db.connection import Connection
from ..db.vault_info import VaultInfo, read_info
from ..domain.errors import BackstoryError, NotFoundError
from ..domain.messages import Command

LONGEST_WAIT = 45  # seconds; under the minute after which MCP clients give up on a call
LONGEST_STALL = 10


class NotReadyError(BackstoryError):
    """The graph is being built, or must be built again."""

    code = "not_ready"


def wait_for_build(connection: Connection, info: VaultInfo | None) -> VaultInfo | None:
    """Watch another machine's build for as long as it makes progress."""
    began = progressed = time.monotonic()
    while info and info.building and time.monotonic() < min(began + LONGEST_WAIT, progressed + LONGEST_STALL):
        time.sleep(0.1)
        rev, info = info.rev, read_info(connection)
        if info and info.rev != rev:
            progressed = time.monotonic()
    return info


def empty_graph() -> NotFoundError:
    return NotFoundError("The graph is empty; ", Command("index"), " builds it, or restores it from the journal.")


def require_ready(info: VaultInfo | None) -> VaultInfo:
    if not info:
        raise empty_graph()
    writer = "whoever indexes ", info.source, " must run ", Command("index")
    if info.building:
        raise NotReadyError("The graph is still being built; ask again soon. If the build was stopped, ", writer, ".")
    if info.outdated:
        raise NotReadyError("The graph was made by an older release; ", writer, " with this one.")
    return info
