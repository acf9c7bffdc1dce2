"""A vault that holds a git-ignored note is not served."""

import threading

from ...graph.domain.errors import RefusedError
from ...ingest.operations.privacy import require_servable
from ...ingest.vault import Vault
from ..api.operations import discreetly
from .errors import Refusal


class PrivacyCheck:
    """Looks again whenever the journal has grown, whoever wrote to it, and after each run of the watcher."""

    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._lock = threading.Lock()
        self._passed: tuple[int, int] | None = None

    def again(self) -> None:
        """Raises the reason, which names the notes, for whoever runs the service."""
        with self._lock:
            self._passed = None
            self._look()

    def __call__(self) -> None:
        with discreetly(), self._lock:
            try:
                self._look()
            except RefusedError:
                raise Refusal("withheld", "The vault is withheld; whoever runs the service can see why.") from None

    def _look(self) -> None:
        graph = self._vault.graph
        assert graph.home
        journal = graph.home.journal.stat()
        if self._passed != (state := (journal.st_size, journal.st_mtime_ns)):
            self._passed = None
            if require_servable(graph, self._vault.folder):
                self._passed = state
