"""A client of the service that `BACKSTORY_URL` names."""

import os
from contextlib import suppress
from typing import Any

import httpx2
import msgspec

from ...graph.domain.errors import BackstoryError, ServerError, UsageError

WORDING_HEADER = "Backstory-Wording"
SECONDS_TO_CONNECT, SECONDS_TO_ANSWER = 5, 90


class Service:
    def __init__(self) -> None:
        url, token = os.environ["BACKSTORY_URL"].strip(), os.environ.get("BACKSTORY_TOKEN", "").strip()
        if not url.startswith(("http://", "https://")):
            raise UsageError("BACKSTORY_URL should look like https://notes.example.com.")
        if not (token.isascii() and token.isprintable() and token):
            raise UsageError("Set BACKSTORY_TOKEN to a token from whoever runs the service at BACKSTORY_URL.")
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json", WORDING_HEADER: "shell"}
        timeout = httpx2.Timeout(SECONDS_TO_ANSWER, connect=SECONDS_TO_CONNECT)
        self._client = httpx2.Client(headers=headers | {"Accept": "application/json"}, timeout=timeout)
        self._url = url.partition("#")[0].rstrip("/")

    def post(self, path: str, body: object) -> Any:
        """The answer as JSON values. A failure is raised as the error that it was at the service."""
        try:
            response = self._client.post(f"{self._url}/{path}", content=msgspec.json.encode(body))
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise ServerError(
                f"The service is not answering ({error}); check that it is up, and BACKSTORY_URL."
            ) from error
        with suppress(msgspec.DecodeError, KeyError):
            answer = msgspec.json.decode(response.content, type=dict[str, Any])
            if response.is_success:
                return answer
            kind = next((it for it in BackstoryError.__subclasses__() if it.code == answer["code"]), BackstoryError)
            failure = kind(str(answer["error"]))
            failure.code = str(answer["code"])
            raise failure
        raise ServerError(f"BACKSTORY_URL gave HTTP {response.status_code}, and no answer of Backstory's; check it.")

    def close(self) -> None:
        self._client.close()
