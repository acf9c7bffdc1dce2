"""Failures as HTTP responses."""

from starlette.responses import JSONResponse

from ...graph.domain.errors import BackstoryError

STATUSES = {
    "usage": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "method": 405,
    "conflict": 409,
    "too_large": 413,
    "refused": 422,
    "failed": 422,
    "model": 422,
    "busy": 429,
    "not_ready": 503,
    "server": 503,
    "withheld": 503,
    "timeout": 504,
}
HEADERS = {"unauthorized": {"WWW-Authenticate": "Bearer"}, "busy": {"Retry-After": "1"}}


class Refusal(BackstoryError):
    """A failure that only HTTP has."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def error_response(error: BackstoryError, headers: dict[str, str] | None = None) -> JSONResponse:
    body = {"error": str(error).encode(errors="replace").decode(), "code": error.code}
    return JSONResponse(body, STATUSES.get(error.code, 500), HEADERS.get(error.code, headers))
