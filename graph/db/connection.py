"""Running the queries in `cypher/`: routing, retries, and turning the driver's errors into ours."""

import logging
import re
import ssl
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

import neo4j
from neo4j.exceptions import (
    AuthError,
    DatabaseError,
    DriverError,
    Neo4jError,
    ServiceUnavailable,
    SessionExpired,
)

from ...cypher import load
from ..domain.errors import ServerError
from ..domain.progress import Progress, silent
from ..system.caller import stop_if_cancelled
from .address import Address

Row = dict[str, Any]
Ask = Callable[..., list[Row]]
"""Runs a query by its name, with keywords as its parameters."""
OLDEST_SERVER = (2026, 6)
RETRY_SECONDS = 15
LOCAL_ATTEMPTS = 3

logging.getLogger("neo4j").addHandler(logging.NullHandler())  # else Python prints its warnings, and we never print


class Startable(Protocol):
    """A server that a connection may start. `LocalServer` documents these methods."""

    def start(self, progress: Progress) -> Address: ...

    def begin_if_new(self, progress: Progress) -> bool: ...

    def abandon(self) -> None: ...


def too_old(agent: str) -> bool:
    """Whether a server such as `Neo4j/5.26.0` cannot filter inside its vector index. Aura is always current."""
    return "aura" not in agent and tuple(map(int, re.findall(r"\d+", agent.partition("/")[2])[:2])) < OLDEST_SERVER


def statement(text: str) -> str:
    """A query as it is sent: an outside server may default to an older dialect."""
    return f"CYPHER 25\n{text}"


class _Unlogged(list[object]):
    """The driver spells out each parameter for its debug log, even with that off, which is slower than sending it."""

    def __repr__(self) -> str:
        return f"<{len(self)} items>"


class Transaction:
    """Runs named queries inside one transaction."""

    def __init__(self, transaction: neo4j.ManagedTransaction | neo4j.Transaction | neo4j.Session) -> None:
        self._transaction = transaction

    def run(self, name: str, /, **parameters: object) -> list[Row]:
        result = self.send(name, **parameters)
        keys = result.keys()
        return [dict(zip(keys, record, strict=True)) for record in result]

    def send(self, name: str, /, **parameters: object) -> neo4j.Result:
        """Returns while the server is still at work, provided that the query ends in a RETURN."""
        quiet = {key: _Unlogged(value) if isinstance(value, list) else value for key, value in parameters.items()}
        return self._transaction.run(statement(load(name).text), quiet)


@dataclass
class _Pool:
    """A driver, and how many threads are using it."""

    address: Address
    driver: neo4j.Driver
    users: int = 0


class Connection:
    """One database, on an outside server or on a local one that is started when it is needed."""

    def __init__(self, server: Address | Startable, progress: Progress = silent) -> None:
        self.server = server
        self.local = not isinstance(server, Address)
        self._progress = progress
        self._pool: _Pool | None = None
        self._opening = threading.Lock()
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()

    @property
    def address(self) -> Address:
        return self._connected().address

    @property
    def driver(self) -> neo4j.Driver:
        return self._connected().driver

    def _connected(self) -> _Pool:
        self._retrying(lambda session: None)
        with self._borrowed() as pool:
            return pool

    def begin_if_new(self) -> bool:
        """Whether this is a local server that has never held anything. If so, it is now starting."""
        return not isinstance(self.server, Address) and self.server.begin_if_new(self._progress)

    def read(self, name: str, /, **parameters: object) -> list[Row]:
        """Run a query that only reads; a cluster sends it to a reader."""

        def work(runner: neo4j.ManagedTransaction | neo4j.Session) -> list[Row]:
            return Transaction(runner).run(name, **parameters)

        # A managed transaction buys routing and retries with two more round trips, and a local server needs neither.
        return self._retrying(work if self.local else lambda session: session.execute_read(work))

    def write(self, name: str, /, **parameters: object) -> list[Row]:
        """Run one query that writes."""
        return self.transact(lambda transaction: transaction.run(name, **parameters))

    def transact[T](self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in a write transaction. It may be run again after a passing failure."""
        return self._retrying(lambda session: session.execute_write(lambda tx: work(Transaction(tx))))

    def execute(self, text: str, /, **parameters: object) -> None:
        """Run a statement that manages its own transactions, or changes the schema."""
        self._retrying(lambda session: session.run(statement(text), parameters).consume())

    @contextmanager
    def session(self, **options: Any) -> Iterator[neo4j.Session]:
        """A session that sees this connection's earlier writes. Failures leave it as `ServerError`."""
        stop_if_cancelled()
        with self._borrowed() as pool:
            try:
                with pool.driver.session(
                    database=pool.address.database, bookmark_manager=self._bookmarks, **options
                ) as session:
                    yield session
            except (DriverError, Neo4jError) as error:
                if self.local and _needs_restart(error):
                    self._retire(pool)
                raise self._explain(error, pool.address) from error

    def close(self) -> None:
        """Other threads' queries finish first. A later query connects again."""
        if pool := self._pool:
            self._retire(pool)
        if not isinstance(self.server, Address):
            self.server.abandon()

    def _retrying[T](self, work: Callable[[neo4j.Session], T]) -> T:
        """A local server that is gone or broken is replaced. An outside one is given some time to come back."""
        deadline = time.monotonic() + RETRY_SECONDS
        attempt = 0
        while True:
            attempt += 1
            try:
                with self.session(fetch_size=-1) as session:
                    return work(session)
            except ServerError as error:
                if self.local and not (attempt < LOCAL_ATTEMPTS and _needs_restart(error.__cause__)):
                    raise
                if not self.local and not (time.monotonic() < deadline and _may_pass(error.__cause__)):
                    raise
            time.sleep(0 if self.local else min(0.1 * attempt, 1))

    @contextmanager
    def _borrowed(self) -> Iterator[_Pool]:
        with self._opening:
            if not self._pool:
                address = self.server if isinstance(self.server, Address) else self.server.start(self._progress)
                self._pool = _Pool(address, self._new_driver(address))
            pool = self._pool
            pool.users += 1
        try:
            yield pool
        finally:
            with self._opening:
                pool.users -= 1
                if pool is not self._pool and not pool.users:
                    pool.driver.close()

    def _retire(self, pool: _Pool) -> None:
        """Stop lending a driver. Its last user closes it."""
        with self._opening:
            if pool is self._pool:
                self._pool = None
                if not pool.users:
                    pool.driver.close()

    def _new_driver(self, address: Address) -> neo4j.Driver:
        try:
            driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.user, address.password),
                max_transaction_retry_time=0 if self.local else RETRY_SECONDS,
                connection_timeout=10,
                telemetry_disabled=True,
                notifications_min_severity="OFF",
            )
        except (DriverError, ValueError) as error:
            raise ServerError(
                "BACKSTORY_NEO4J_URI should look like neo4j://host:7687, with no user or password in it."
            ) from error
        if not self.local:
            try:
                self._require_recent(driver, address)
            except ServerError:
                driver.close()
                raise
        return driver

    def _require_recent(self, driver: neo4j.Driver, address: Address) -> None:
        try:
            agent = driver.get_server_info().agent
        except (DriverError, Neo4jError, ValueError) as error:
            raise self._explain(error, address) from error
        if too_old(agent):
            raise ServerError(f"{address.uri} runs {agent}; upgrade it to Neo4j 2026.06 or later.")

    def _explain(self, error: Exception, address: Address) -> ServerError:
        if isinstance(error, AuthError):
            return ServerError(
                f"Neo4j at {address.uri} refused the user {address.user}; "
                "check BACKSTORY_NEO4J_USER and BACKSTORY_NEO4J_PASSWORD."
            )
        if tls := _tls_failure(error):
            return ServerError(
                f"No secure connection to Neo4j at {address.uri} could be made ({tls}); have this machine trust "
                "the server's certificate, or check the scheme of BACKSTORY_NEO4J_URI."
            )
        if isinstance(error, ServiceUnavailable | SessionExpired | ValueError):
            cure = "run the command again" if self.local else "check that it is up, and BACKSTORY_NEO4J_URI"
            return ServerError(f"Neo4j at {address.uri} is not answering; {cure}.")
        return ServerError(f"Neo4j failed: {' '.join(str(getattr(error, 'message', None) or error).split())}")


def _needs_restart(error: BaseException | None) -> bool:
    shutting_down = isinstance(error, Neo4jError) and re.search("Unavailable|Terminated$", error.code or "")
    return isinstance(error, ServiceUnavailable | SessionExpired | DatabaseError) or bool(shutting_down)


def _may_pass(error: BaseException | None) -> bool:
    return isinstance(error, DriverError | Neo4jError) and error.is_retryable() and not _tls_failure(error)


def _tls_failure(error: BaseException | None) -> str | None:
    """The reason of the TLS error, if any, that the driver's own errors wrap."""
    if isinstance(error, ssl.SSLError):
        return getattr(error, "verify_message", None) or error.reason or "the handshake failed"
    inner = [*getattr(error, "exceptions", ()), error.__cause__ or error.__context__] if error else []
    return next(filter(None, map(_tls_failure, inner)), None)
