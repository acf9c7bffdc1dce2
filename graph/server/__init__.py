"""The Neo4j that Backstory downloads, starts and stops by itself: one for each vault."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..db.address import Address
from ..domain.errors import ServerError
from ..domain.progress import Progress, silent
from .files import DamagedStoreError, Running, ServerFiles, answers_bolt

if TYPE_CHECKING:
    from .launch import CacheJob, Starting

__all__ = ["DamagedStoreError", "LocalServer", "Running"]

SECONDS_TO_ANSWER = 30  # a busy server is slow to answer; only one that is silent for this long is replaced


class LocalServer:
    """The server whose files are in `folder`. It outlives this process, and stops when it has had no client.

    If it starts with no start-up cache, its keeper runs `cache_job` once the first clients have gone.
    """

    def __init__(self, folder: Path, cache_job: CacheJob | None = None) -> None:
        self._cache_job = cache_job
        self.folder = folder.absolute()
        self._files = ServerFiles(self.folder)
        self._begun: Starting | None = None

    def start(self, progress: Progress = silent) -> Address:
        """Return the address of a server that answers queries, starting one if need be.

        Raises DamagedStoreError if Neo4j cannot open its files; `erase` then makes way for new ones.
        """
        with _explaining():
            return (self._files.keeper.pid() and self._visit(timeout=1)) or self._start_locked(progress)

    def begin_if_new(self, progress: Progress = silent) -> bool:
        """If there is no store yet, begin to start a server, which `start` will wait for, and return True."""
        if self._files.data.exists():
            return False
        from .launch import spawn

        with _explaining(), self._lock():
            if self._files.data.exists():
                return False
            self._files.halt(timeout=0)
            self._begun = spawn(self._files, progress, self._cache_job)
        return True

    def abandon(self) -> None:
        """End a server that was begun and never waited for, since nothing else would know that it runs."""
        begun, self._begun = self._begun, None
        if begun:
            begun.process.kill()
            begun.process.wait()

    def running(self) -> Running | None:
        """The server, if it is up. Starts nothing."""
        files = self._files
        if files.ready.exists() and (pid := files.jvm.pid()) and (ports := files.ports()):
            return Running(pid, ports.bolt_uri, ports.http_url)
        return None

    def address(self) -> Address | None:
        """How to log in, if the server is up. Starts nothing."""
        return self._files.address(ports) if self.running() and (ports := self._files.ports()) else None

    def stop(self) -> bool:
        """Stop the server, and say whether there was one."""
        if not self.folder.exists():
            return False
        with self._files.turn():
            return self._files.halt()

    def erase(self) -> None:
        """Stop the server, and delete its store, transaction logs and logs."""
        if self.folder.exists():
            with self._files.turn():
                self._files.halt(timeout=0)
                self._files.erase()

    def _visit(self, timeout: float) -> Address | None:
        """The address of a server that answers now. The visit restarts its idle time."""
        files = self._files
        with suppress(FileNotFoundError):
            os.utime(files.ready)
            if files.jvm.pid() and (ports := files.ports()) and answers_bolt(ports.bolt, timeout):
                return None if files.is_unusable() else files.address(ports)
        return None

    def _start_locked(self, progress: Progress) -> Address:
        """Start a server, unless another command did while we waited, or it was only busy or without its keeper."""
        from .launch import ensure_keeper, launch

        begun, self._begun = self._begun, None
        with self._lock():
            if begun and begun.process.poll() is None:
                return launch(self._files, progress, self._cache_job, begun)
            if (server := self.running()) and (address := self._visit(SECONDS_TO_ANSWER)):
                ensure_keeper(self._files, server.pid)
                return address
            self._files.halt(timeout=5)
            return launch(self._files, progress, self._cache_job)

    def _lock(self) -> AbstractContextManager[object]:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self._files.turn()


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ServerError(f"Could not start Neo4j ({error}). Put that right and run again.") from error
