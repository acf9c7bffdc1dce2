"""What every request for data must pass: its origin, its token, and the bounds on size, time and concurrency."""

from collections.abc import Callable

import anyio
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...graph.domain.errors import BackstoryError
from ...ingest.notes import MAX_NOTE_BYTES
from ..api.threads import in_thread
from .errors import Refusal, error_response
from .tokens import Token, Tokens

MOST_BYTES = 1_000_000
MOST_BYTES_TO_WRITE = MAX_NOTE_BYTES + MOST_BYTES
MOST_SECONDS = 30
MOST_AT_WORK, MOST_WAITING = 8, 120


class Gate:
    """Leaves the request's `token` in its state. `check` raises while the vault must not be served."""

    def __init__(self, app: ASGIApp, tokens: Tokens, check: Callable[[], None]) -> None:
        self._app = app
        self._tokens = tokens
        self._check = check
        self._workers = anyio.Semaphore(MOST_AT_WORK)
        self._admitted = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        try:
            _require_same_origin(request)
            request.state.token = token = self._token(request)
            if self._admitted >= MOST_AT_WORK + MOST_WAITING:
                raise Refusal("busy", "The service is busy; ask again in a moment.")
            await self._admit(request, token, send)
        except BackstoryError as error:
            await error_response(error)(scope, receive, send)
        except ClientDisconnect:
            pass

    async def _admit(self, request: Request, token: Token, send: Send) -> None:
        """A response is sent only once it is whole, so a slow reader holds no worker."""
        response: list[Message] = []

        async def receive() -> Message:
            return unread.pop() if unread else await request.receive()

        async def keep(message: Message) -> None:
            response.append(message)

        self._admitted += 1
        try:
            with anyio.fail_after(MOST_SECONDS):
                body = await _body(request, MOST_BYTES_TO_WRITE if token.write else MOST_BYTES)
                unread = [{"type": "http.request", "body": body}]
                async with self._workers:
                    await in_thread(self._check)
                    await self._app(request.scope, receive, keep)
        except TimeoutError:
            raise Refusal(
                "timeout", f"That took over {MOST_SECONDS} seconds; ask for less. A write may have been saved."
            ) from None
        finally:
            self._admitted -= 1
        for message in response:
            await send(message)

    def _token(self, request: Request) -> Token:
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise Refusal("unauthorized", "Send a token, as `Authorization: Bearer TOKEN`.")
        if not (token := self._tokens.find(secret.strip())):
            raise Refusal("unauthorized", "That token is wrong, or was removed; ask whoever runs the service for one.")
        return token


def _require_same_origin(request: Request) -> None:
    """Browsers say where a request comes from. Older ones give only an origin, which a proxy must let us compare."""
    headers = request.headers
    if "sec-fetch-site" in headers:
        foreign = headers["sec-fetch-site"] not in ("same-origin", "none")
    else:
        own = headers.get("host"), headers.get("x-forwarded-host")
        foreign = "origin" in headers and headers["origin"].partition("://")[2] not in own
    if foreign:
        raise Refusal("forbidden", "Another site's page may not use this service.")


async def _body(request: Request, most: int) -> bytes:
    too_large = Refusal("too_large", f"A request is limited to {most:,} bytes.")
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    body = bytearray()
    async for part in request.stream():
        body += part
        if len(body) > most:
            raise too_large
    return bytes(body)
