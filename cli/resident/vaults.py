"""The vaults that the resident process has open."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from msgspec import DecodeError, json

from ...graph.db.connection import Connection
from ...graph.domain.errors import BackstoryError
from ...graph.domain.progress import Progress, silent
from ...graph.embedding import DEFAULT_MODEL, load_model
from ...graph.graph import GraphReader
from ...graph.homes.home import Home
from ...graph.system.caller import Caller, working_for
from ...ingest.log.journal import Journal
from ...ingest.vault import Vault
from ..mcp.toolbox import Toolbox

SECONDS_CONNECTED = 5  # after its last use; a server is idle only once nobody is connected to it

_progress: ContextVar[Progress] = ContextVar("progress", default=silent)


class _Open:
    def __init__(self, home: Home) -> None:
        self.vault = Vault(home.source, progress=lambda *step: _progress.get()(*step))
        self.users = 0
        self.used_at = time.monotonic()
        self.toolboxes: dict[bool, Toolbox] = {}
        self.dropped = threading.Event()
        threading.Thread(target=_warm_up, args=(home, self.dropped), daemon=True).start()


class OpenVaults:
    def __init__(self) -> None:
        self._open: dict[Home, _Open] = {}
        self._lock = threading.Lock()

    @contextmanager
    def lend(self, home: Home, progress: Progress = silent) -> Iterator[Vault]:
        with self._lock:
            if home not in self._open:
                self._open[home] = _Open(home)
            (opened := self._open[home]).users += 1
        _progress.set(progress)
        try:
            yield opened.vault
        finally:
            with self._lock:
                opened.users -= 1
                opened.used_at = time.monotonic()

    @contextmanager
    def toolbox(self, home: Home, *, allow_write: bool) -> Iterator[Toolbox]:
        """Agents share one, which watches the folder while any of them is there."""
        with self.lend(home) as vault:
            with self._lock:
                if allow_write not in (toolboxes := self._open[home].toolboxes):
                    toolboxes[allow_write] = Toolbox.watching(vault, allow_write=allow_write)
            yield toolboxes[allow_write]

    def homes(self) -> list[Home]:
        with self._lock:
            return list(self._open)

    def notes(self) -> int:
        """How many they hold in all."""
        total = 0
        for home in self.homes():
            with suppress(OSError, DecodeError):
                total += json.decode(home.totals.read_bytes())["notes"]
        return total

    def tidy(self) -> bool:
        """Disconnect from vaults that are not in use, and drop those whose server has stopped. Say if any is left."""
        with self._lock:
            for home, opened in list(self._open.items()):
                if opened.users:
                    continue
                while opened.toolboxes:
                    opened.toolboxes.popitem()[1].close()
                if not home.server.running():
                    self._open.pop(home).dropped.set()
                if opened.dropped.is_set() or time.monotonic() - opened.used_at > SECONDS_CONNECTED:
                    opened.vault.close()
            return bool(self._open)


def _warm_up(home: Home, dropped: threading.Event) -> None:
    """Load the model while Neo4j starts, and then have the common queries planned. This never starts a server."""
    with suppress(BackstoryError, OSError, KeyboardInterrupt), working_for(Caller(dropped)):
        header = Journal(home.journal).header()
        if has_model := bool(header and header.model == DEFAULT_MODEL and home.vectors.exists()):
            load_model(DEFAULT_MODEL)
        while not (address := home.server.address()):
            if dropped.wait(0.05):
                return
        with GraphReader(Connection(address)) as graph:
            for note in graph.list_notes(limit=1).notes:
                graph.search(note.title, mode="hybrid" if has_model else "keyword")
                for question in (graph.why, graph.get_note, graph.history, graph.after):
                    question(note.path)
