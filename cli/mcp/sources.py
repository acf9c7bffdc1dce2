"""Where `mcp` gets its tools: from a service, from the resident process, or else from a vault of its own."""

import os
import threading
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

from ...graph.domain.errors import ServerError, UsageError
from ...graph.system.caller import caller
from ..client import Request
from ..client.channel import Absent, Declined
from ..host import indexed_home
from .protocol import Tools, failure

ATTEMPTS = 3
SECONDS_BEFORE_RETRY = 1


def open_tools(folder: str | None, allow_write: bool, stack: ExitStack) -> Tools:
    if os.environ.get("BACKSTORY_URL"):
        return stack.enter_context(closing(ServiceTools(allow_write)))
    with suppress(Declined):
        return stack.enter_context(closing(ResidentTools(str(indexed_home(folder).source), allow_write)))

    from ...graph.db.address import outside_address
    from ...graph.homes.home import home_around, named_folder
    from ...ingest.opening import Graph
    from ...ingest.vault import Vault
    from .toolbox import Toolbox

    named = named_folder(folder)
    if outside_address() and not allow_write:  # a reader must not change a shared graph, so it indexes nothing
        return Toolbox(stack.enter_context(Graph.open(named)), allow_write=False)
    if outside_address() and not named and not home_around(Path.cwd()):
        raise UsageError("Writing needs the notes' folder; name it with --vault.")
    return stack.enter_context(closing(Toolbox.watching(stack.enter_context(Vault(named)), allow_write=allow_write)))


class ResidentTools:
    """It holds the vault open in the resident process, and starts another if that one ends."""

    def __init__(self, folder: str, allow_write: bool) -> None:
        self._vault = folder, allow_write
        self._closed = threading.Event()
        self._holding = Request("hold", *self._vault, start=True)
        threading.Thread(target=self._hold, daemon=True).start()

    def list_tools(self) -> Any:
        return self._ask("list_tools")

    def call_tool(self, name: str, arguments: dict[str, Any], author: str | None) -> Any:
        return self._ask("call_tool", name, arguments, author)

    def close(self) -> None:
        self._closed.set()
        self._holding.channel.hang_up()

    def _ask(self, kind: str, *details: object) -> Any:
        try:
            for _ in range(ATTEMPTS):
                with suppress(Absent):
                    return Request(kind, *self._vault, *details, start=True).result(caller().cancelled)
        except EOFError as error:
            raise ServerError(str(error)) from error
        except Declined:
            pass
        raise ServerError("The vault is not answering. If it was moved or removed, the user must restart this server.")

    def _hold(self) -> None:
        with suppress(Declined):
            self._holding.result()
        while not self._closed.wait(SECONDS_BEFORE_RETRY):
            with suppress(Declined):
                self._holding = Request("hold", *self._vault, start=True)
                self._holding.result()


class ServiceTools:
    """The service's own, less those that write unless that is allowed here too."""

    def __init__(self, allow_write: bool) -> None:
        from ..api.service import Service

        self._service = Service()
        listed = self._ask("tools/list", {})["tools"]
        self._tools = {tool["name"]: tool for tool in listed if allow_write or tool["annotations"]["readOnlyHint"]}

    def list_tools(self) -> list[dict[str, Any]]:
        return list(self._tools.values())

    def call_tool(self, name: str, arguments: dict[str, Any], author: str | None) -> Any:
        if name not in self._tools:
            return failure(f"There is no tool {name!r}; use {', '.join(self._tools)}.")
        return self._ask("tools/call", {"name": name, "arguments": arguments})

    def close(self) -> None:
        self._service.close()

    def _ask(self, method: str, params: dict[str, Any]) -> Any:
        answer = self._service.post("mcp", {"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        if "result" not in answer:
            raise ServerError(f"The service failed: {answer.get('error')}")
        return answer["result"]
