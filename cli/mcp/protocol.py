"""What the MCP server needs of whoever does the work."""

from typing import Any, Protocol


class Tools(Protocol):
    """Both methods give what MCP sends, as JSON values."""

    def list_tools(self) -> list[dict[str, Any]]: ...

    def call_tool(self, name: str, arguments: dict[str, Any], author: str | None) -> dict[str, Any]: ...

    def close(self) -> None: ...


def failure(message: str) -> dict[str, Any]:
    return {"content": [{"type": "text", "text": message}], "isError": True}
