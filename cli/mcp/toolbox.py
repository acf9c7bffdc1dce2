"""Answers an agent's calls from a vault in this process."""

from typing import Any, Self

from ...graph.domain.errors import BackstoryError, UsageError
from ...ingest.opening import Graph
from ...ingest.vault import Vault
from ..api.watcher import Watcher
from .bounds import bounded
from .cures import ToolWording
from .descriptions import TOOLS
from .protocol import failure
from .tools import tools


class Toolbox:
    """With a `watcher`, it answers only once that has caught up, and passes on its notices."""

    def __init__(self, owner: Graph | Vault, *, allow_write: bool, watcher: Watcher | None = None) -> None:
        self._owner = owner
        self._offered = tools(allow_write=allow_write)
        self._wording = ToolWording(self._offered)
        self._watcher = watcher

    @classmethod
    def watching(cls, vault: Vault, *, allow_write: bool) -> Self:
        return cls(vault, allow_write=allow_write, watcher=Watcher(vault, ToolWording(tools(allow_write=allow_write))))

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()

    def list_tools(self) -> list[dict[str, Any]]:
        return [tool.describe() for tool in self._offered.values()]

    def call_tool(self, name: str, arguments: dict[str, Any], author: str | None) -> dict[str, Any]:
        with self._wording.in_use():
            try:
                result = self._answer(name, arguments, author)
            except BackstoryError as error:
                return failure(str(error))
        return {"content": [{"type": "text", "text": self._offered[name].text(result)}], "structuredContent": result}

    def _answer(self, name: str, arguments: dict[str, Any], author: str | None) -> dict[str, Any]:
        if not (tool := self._offered.get(name)):
            cure = "this vault is served for reading only" if name in TOOLS else f"use {', '.join(self._offered)}"
            raise UsageError(f"There is no tool {name!r}; {cure}.")
        if self._watcher:
            self._watcher.catch_up()
        result = tool.answer(self._owner, arguments, author)
        if self._watcher:
            result["notices"] += self._watcher.notices(
                news=name != "context"
            )  # news can wait for a tool with no budget
        return bounded(result)
