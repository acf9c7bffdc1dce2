"""Keeps a vault's index current in a thread, for as long as it is being served."""

import threading
from collections.abc import Callable
from contextlib import suppress

from ...graph.domain.errors import BackstoryError
from ...graph.domain.messages import Wording
from ...graph.system.caller import caller, working_for
from ...ingest.results import Indexed
from ...ingest.vault import Vault

SECONDS_BEFORE_RETRY = 5
CATCH_UP_SECONDS = 45  # under the minute after which MCP clients give up on a call


class Watcher:
    """Its notices are given once, but one of a failure for as long as the index is behind."""

    def __init__(self, vault: Vault, wording: Wording, on_run: Callable[[Indexed], None] = lambda _: None) -> None:
        self._vault = vault
        self._on_run = on_run
        self._stop, self._caught_up = threading.Event(), threading.Event()
        self.trouble: list[str] = []
        self._news: list[str] = []
        owner = caller()._replace(cancelled=self._stop)

        def run() -> None:
            with wording.in_use(), working_for(owner), suppress(KeyboardInterrupt):
                self._watch()

        self._thread = threading.Thread(target=run, daemon=True)
        self._thread.start()

    def catch_up(self) -> None:
        if not self._caught_up.wait(CATCH_UP_SECONDS):
            raise BackstoryError("The vault is still being indexed; ask again in a minute.")

    def notices(self, *, news: bool = True) -> list[str]:
        told, self._news = (self._news, []) if news else ([], self._news)
        return self.trouble + told

    def close(self) -> None:
        self._stop.set()
        self._thread.join(2)

    def _watch(self) -> None:
        told: set[str] = set()
        while not self._stop.is_set():
            try:
                for run in self._vault.watch(self._stop):
                    self.trouble = run.notices if run.failed else []
                    self._news += [notice for notice in run.notices if not run.failed and notice not in told]
                    told.update(run.notices)
                    self._on_run(run)
                    self._caught_up.set()
            except (BackstoryError, OSError) as error:
                self.trouble = [f"The index may be behind the files: {error}"]
                self._on_run(Indexed(notes=0, pending=0, failed=True, notices=self.trouble))
                self._caught_up.set()
                self._stop.wait(SECONDS_BEFORE_RETRY)
