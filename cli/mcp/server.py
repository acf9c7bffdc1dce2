"""Speaks MCP, for tools that may be in this process, in the resident one or at a service."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Any

import anyio
import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from ...graph.domain.errors import BackstoryError
from ..api.threads import in_thread
from .descriptions import INSTRUCTIONS
from .protocol import Tools, failure

Context = ServerRequestContext[Any, Any]


def mcp_server(choose: Callable[[Context], tuple[Tools, str | None]]) -> Server[Any]:
    """`choose` gives a request its tools, and the author of its writes."""

    async def list_tools(context: Context, _: object) -> types.ListToolsResult:
        return types.ListToolsResult.model_validate({"tools": await in_thread(choose(context)[0].list_tools)})

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        tools, author = choose(context)
        try:
            result = await in_thread(partial(tools.call_tool, params.name, params.arguments or {}, author))
        except BackstoryError as error:
            result = failure(str(error))
        return types.CallToolResult.model_validate(result)

    return Server(
        "backstory",
        version=version("backstory"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def serve_stdio(tools: Tools) -> None:
    def choose(context: Context) -> tuple[Tools, str | None]:
        return tools, given.client_info.name[:200] if (given := context.session.client_params) else None

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    server = mcp_server(choose)
    anyio.run(run)
