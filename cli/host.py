"""The process in which a command runs, which gives it a terminal and opens its vault."""

import os
from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING, Any

import click

from ..graph.domain.errors import BackstoryError
from ..graph.domain.progress import Progress
from .client import run_command
from .client.channel import Declined
from .startup import import_driver
from .terminal import Terminal

if TYPE_CHECKING:
    from ..graph.homes.home import Home
    from ..ingest.opening import Graph
    from ..ingest.vault import Vault

# These, and these options, use the caller's files, terminal or environment, or gain nothing from a resident process.
ALONE = {"demo", "browser", "eval", "export", "import", "prune", "forget", "vault", "server", "mcp", "serve", "token"}
ALONE_WITH = ("file", "listing", "command", "model", "rebuild", "new", "join")


class Host:
    """The command's own process. Given its arguments to `hand_over`, it starts a resident process for them."""

    def __init__(self, terminal: Terminal | None = None, hand_over: list[str] | None = None) -> None:
        self.terminal = terminal or Terminal()
        self._hand_over = hand_over

    def graph(self, folder: str | None, progress: Progress) -> AbstractContextManager[Graph]:
        self._prepare(folder)
        from ..ingest.opening import Graph

        return _remote() or Graph.open(folder, progress=progress)

    def vault(self, folder: str | None, progress: Progress, *, new: bool = False) -> AbstractContextManager[Vault]:
        self._prepare(folder)
        from ..graph.homes.home import named_folder
        from ..ingest.vault import Vault

        return _remote() or Vault(named_folder(folder), new=new, progress=progress)

    def failed(self, error: Exception) -> None:
        """Called before a failure is printed."""

    def _prepare(self, folder: str | None) -> None:
        if self._hand_over and command_name() != "status":  # it starts no server, which the process would end with
            with suppress(Declined):
                resident_home(folder)
                raise click.exceptions.Exit(run_command(self._hand_over, start=True))
        import_driver()


def current_host() -> Host:
    return click.get_current_context().ensure_object(Host)


def command_name() -> str:
    return click.get_current_context().find_root().invoked_subcommand or ""


def resident_home(folder: str | None) -> Home:
    """The vault of the current command. Raises `Declined` if that must run alone."""
    given = click.get_current_context().params
    if command_name() in ALONE or any(map(given.get, ALONE_WITH)):
        raise Declined
    return indexed_home(folder)


def indexed_home(folder: str | None) -> Home:
    """Raises `Declined` unless the vault has been indexed before, and any `folder` is its very own."""
    from ..graph.homes.home import find_home, named_folder

    try:
        home = find_home(folder)
    except BackstoryError:
        raise Declined from None
    if not home.id or named_folder(folder) not in (None, home.source):
        raise Declined
    return home


def _remote() -> Any:
    if not os.environ.get("BACKSTORY_URL"):
        return None
    from .api.remote import Remote

    return Remote(command_name())
