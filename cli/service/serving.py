"""Runs the service until it is stopped."""

import socket
from collections.abc import Callable
from contextlib import closing

import uvicorn

from ...graph.domain.errors import RefusedError, ServerError
from ...graph.system.caller import Caller, working_for
from ...ingest.results import Indexed
from ...ingest.vault import Vault
from ..api.watcher import Watcher
from ..shell import SHELL
from .app import application
from .privacy import PrivacyCheck
from .tokens import Tokens

MOST_CONNECTIONS = 1000
SECONDS_TO_FINISH = 5


class ServiceWatcher(Watcher):
    def notices(self, *, news: bool = True) -> list[str]:
        """What the notices themselves say is for whoever runs the service."""
        return ["The index is behind the files; whoever runs the service can see why."] if self.trouble else []


def serve(vault: Vault, host: str, port: int, ready: Callable[[str, str], None], notice: Callable[[str], None]) -> None:
    """`ready` is given the address, and a read token for this run. Missing vectors are made while it serves."""
    with _listen(host, port) as listener:
        vault.index(embed=False)
        privacy = PrivacyCheck(vault)
        privacy.again()
        assert vault.graph.home
        tokens = Tokens(vault.graph.home)

        def on_run(run: Indexed) -> None:
            for said in run.notices:
                notice(said)
            try:
                if not run.failed:
                    privacy.again()
            except RefusedError as error:
                notice(f"Not serving. {error}")

        with closing(ServiceWatcher(vault, SHELL, on_run)) as watcher:
            config = uvicorn.Config(
                application(vault, watcher, tokens, privacy),
                log_level="warning",
                server_header=False,
                ws="none",
                limit_concurrency=MOST_CONNECTIONS,
                timeout_graceful_shutdown=SECONDS_TO_FINISH,
            )
            name = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
            ready(f"http://{name}:{listener.getsockname()[1]}", tokens.add_for_this_run())
            with working_for(Caller(remote=True)):  # every task and thread of the server inherits this
                uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise ServerError(
            f"Cannot listen on {host}, port {port} ({error.strerror}); choose another --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # its connections inherit this
    return listener
