"""`Graph`: opens a vault's graph for questions, with the help that only a writer can give."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from ..graph.db.address import Address, outside_address
from ..graph.db.connection import Connection
from ..graph.db.vault_info import VaultInfo, read_info
from ..graph.domain.progress import Progress, silent
from ..graph.graph import GraphReader
from ..graph.homes.home import Home, find_home, home_around, named_folder
from ..graph.server import LocalServer


class Graph(GraphReader):
    """One vault's graph. A `limit` of None means no limit. It may be shared between threads."""

    def __init__(self, connection: Connection, home: Home | None = None, progress: Progress = silent) -> None:
        super().__init__(connection, home)
        self._progress = progress

    @classmethod
    def open(cls, vault: str | os.PathLike[str] | Address | None = None, *, progress: Progress = silent) -> Self:
        """The graph of a vault's folder, or at a server's address; with neither, the one that the CLI would choose."""
        if isinstance(vault, Address):
            return cls(Connection(vault))
        if outside := outside_address():
            return cls(Connection(outside), home_around(named_folder(vault) or Path.cwd()))
        home = find_home(vault)
        return cls(connect(home, progress), home, progress)

    def _await_graph(self) -> VaultInfo | None:
        """A local graph that is missing, outdated or half-built is derived now, or its writer is waited for."""
        if not (self.home and self.connection.local):
            return super()._await_graph()
        self.home.require_indexed()
        if not self.home.id:  # asking would start the server that a first run may be starting
            self.home = self.home.reloaded()
        if self.home.id and (info := read_info(self.connection)) and info.ready:
            return info
        from .operations.session import recover
        from .store.store import Store

        recover(Store(self.home, self.connection, self._progress))
        return read_info(self.connection)


def connect(home: Home, progress: Progress) -> Connection:
    """To the server that the environment names, else to the vault's own."""
    return Connection(outside_address() or LocalServer(home.server.folder, _rehearsal), progress)


def _rehearsal() -> Sequence[str]:
    from .rehearsal import COMMAND  # slow to import, and seldom needed

    return COMMAND
