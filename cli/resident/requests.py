"""What can be asked of the resident process."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from ...graph.domain.errors import ModelError
from ...graph.domain.progress import Progress
from ...ingest.opening import Graph
from ...ingest.vault import Vault
from ..api.operations import WRITING
from ..client.channel import Declined
from ..host import ALONE, Host, command_name, indexed_home, resident_home
from ..run import run
from ..terminal import Terminal
from .vaults import OpenVaults
from .visit import RelayedTerminal, Visit


class ResidentHost(Host):
    """Lends a command an open vault. Whatever fails before that, such as its arguments, is left to the caller."""

    def __init__(self, terminal: Terminal, visit: Visit, vaults: OpenVaults) -> None:
        super().__init__(terminal)
        self.began = False
        self._visit = visit
        self._vaults = vaults

    @contextmanager
    def graph(self, folder: str | None, progress: Progress) -> Iterator[Graph]:
        with self.vault(folder, progress) as vault:
            yield vault.graph

    def vault(self, folder: str | None, progress: Progress, *, new: bool = False) -> AbstractContextManager[Vault]:
        home = resident_home(folder)
        self.began = True
        if command_name() in WRITING:
            self._visit.ask("commit")
        elif command_name() == "watch":
            self._visit.last()
        return self._vaults.lend(home, progress)

    def failed(self, error: Exception) -> None:
        """The caller may have a way to the network, or to a file, that this process lacks."""
        if not self.began or (self._visit.repeatable and isinstance(error, ModelError | OSError)):
            raise Declined


def command(visit: Visit, vaults: OpenVaults, arguments: list[str], widths: tuple[int | None, int | None]) -> int:
    if arguments[0] in ALONE or "--list" in arguments:
        raise Declined
    host = ResidentHost(RelayedTerminal(visit, widths), visit, vaults)
    try:
        status = run(arguments, host)
    except Exception:  # a bug shows its traceback, as it would alone
        if visit.repeatable:
            raise Declined from None
        host.terminal.echo(traceback.format_exc(), err=True, nl=False)
        return 1
    if not host.began:  # as for `--help`, which click printed nowhere
        raise Declined
    return status


def hold(visit: Visit, vaults: OpenVaults, folder: str, allow_write: bool) -> None:
    """Keep a vault's index current until the caller goes."""
    with vaults.toolbox(indexed_home(folder), allow_write=allow_write):
        visit.last()
        visit.cancelled.wait()


def list_tools(visit: Visit, vaults: OpenVaults, folder: str, allow_write: bool) -> list[dict[str, Any]]:
    with vaults.toolbox(indexed_home(folder), allow_write=allow_write) as toolbox:
        return toolbox.list_tools()


def call_tool(
    visit: Visit, vaults: OpenVaults, folder: str, allow_write: bool, name: str, arguments: dict[str, Any], author: str
) -> dict[str, Any]:
    with vaults.toolbox(indexed_home(folder), allow_write=allow_write) as toolbox:
        if name in WRITING:
            visit.ask("commit")
        return toolbox.call_tool(name, arguments, author)


HANDLERS: dict[str, Callable[..., object]] = {it.__name__: it for it in (command, hold, list_tools, call_tool)}
