"""The routes."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import msgspec
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route, Router

from ...graph.domain.errors import BackstoryError, UsageError
from ...graph.domain.messages import Wording
from ...graph.results import Server, Status, to_json
from ...ingest.vault import Vault
from .. import web
from ..api.operations import OPERATIONS, Operation
from ..api.service import WORDING_HEADER
from ..api.threads import in_thread
from ..api.watcher import Watcher
from ..mcp.protocol import Tools
from ..mcp.server import Context, mcp_server
from ..mcp.toolbox import Toolbox
from ..shell import SHELL
from .errors import Refusal, error_response
from .gate import MOST_BYTES_TO_WRITE, MOST_SECONDS, Gate
from .openapi import openapi
from .tokens import Token, Tokens

PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer"}


def application(vault: Vault, watcher: Watcher, tokens: Tokens, check: Callable[[], None]) -> Starlette:
    """Only the page, which holds no data, is outside the gate."""
    toolboxes = {write: Toolbox(vault, allow_write=write, watcher=watcher) for write in (False, True)}

    def choose(context: Context) -> tuple[Tools, str]:
        assert context.request
        token: Token = context.request.state.token
        return toolboxes[token.write], token.name

    def endpoint(operation: Operation) -> Callable[[Request], Awaitable[Response]]:
        async def respond(request: Request) -> Response:
            return await in_thread(partial(_answer, vault, watcher, operation, request, await request.body()))

        return respond

    sessions = StreamableHTTPSessionManager(
        mcp_server(choose), json_response=True, stateless=True, max_request_body_size=MOST_BYTES_TO_WRITE
    )
    operations = {f"/api/{name}": operation for name, operation in OPERATIONS.items()}
    operations |= {f"/page/{name}": Operation(name, question) for name, question in web.QUESTIONS.items()}
    data = [
        *(Route(path, endpoint(operation), methods=["POST"]) for path, operation in operations.items()),
        Route("/mcp", StreamableHTTPASGIApp(sessions), methods=["POST"]),
        Route("/openapi.json", JSONResponse(openapi()), methods=["GET"]),
    ]
    page = HTMLResponse(
        web.page(), headers=PRIVATE | {"Content-Security-Policy": f"{web.policy()}; frame-ancestors 'none'"}
    )
    unrouted = ExceptionMiddleware(Router(data, redirect_slashes=False), {HTTPException: _unrouted})
    return Starlette(
        routes=[Route("/", page, methods=["GET"]), Mount("", Gate(unrouted, tokens, check))],
        exception_handlers={Exception: _bug},
        lifespan=lambda _: sessions.run(),
    )


def _answer(vault: Vault, watcher: Watcher, operation: Operation, request: Request, body: bytes) -> Response:
    token: Token = request.state.token
    with (SHELL if request.headers.get(WORDING_HEADER) == "shell" else Wording()).in_use():
        try:
            arguments = _arguments(body)
            if operation.writes and not token.write and (operation.name != "summarize" or arguments.get("out")):
                raise Refusal(
                    "forbidden", "This token may only read; ask whoever runs the service for one that may write."
                )
            keywords = operation.keywords(arguments)
            if "timeout" in keywords:
                keywords["timeout"] = min(keywords["timeout"], MOST_SECONDS - 1)
            result = operation.call(vault, keywords, token.name)
        except BackstoryError as error:
            return error_response(error)
    if isinstance(result, Status):  # this machine's folders and ports are not the asker's business
        result = msgspec.structs.replace(result, vault=vault.folder.name, data=None, server=Server(running=True))
    getattr(result, "notices", []).extend(watcher.notices())
    return Response(to_json(result), headers=PRIVATE, media_type="application/json")


def _arguments(body: bytes) -> dict[str, Any]:
    try:
        return msgspec.json.decode(body or b"{}", type=dict[str, Any])
    except (ValueError, RecursionError) as error:
        raise UsageError(f"The request's body must be a JSON object ({error}).") from error


def _unrouted(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    code = "method" if error.status_code == 405 else "not_found"
    return error_response(
        Refusal(code, f"{error.detail}; /openapi.json lists the operations."), dict(error.headers or {})
    )


def _bug(request: Request, error: Exception) -> Response:
    return error_response(Refusal("system", "The service failed; whoever runs it can see why in its output."))
