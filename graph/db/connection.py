"""Running the queries in `cypher/`: routing, retries, and turning the driver's errors into ours."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

import neo4j
from neo4j.exceptions import AuthError, DatabaseError, DriverError, Neo4jError, ServiceUnavailable, SessionExpired

from ...cypher import load
from ..domain.errors import ServerError
from ..domain.progress import Progress, silent
from .address import Address

T = TypeVar("T")
Row = dict[str, Any]
Ask = Callable[..., list[Row]]
"""Runs a query by its name, with keywords as its parameters."""
OLDEST_SERVER = (2026, 6)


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


class Connection:
    """One database, on an outside server or on a local one that is started when it is needed."""

    def __init__(self, server: Address | Startable, progress: Progress = silent) -> None:
        self.server = server
        self.local = not isinstance(server, Address)
        self._progress = progress
        self._open: tuple[Address, neo4j.Driver] | None = None
        self._opening = threading.Lock()
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()

    @property
    def address(self) -> Address:
        return self._connect()[0]

    @property
    def driver(self) -> neo4j.Driver:
        return self._connect()[1]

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

    def transact(self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in a write transaction. It may be run again after a passing failure."""
        return self._retrying(lambda session: session.execute_write(lambda tx: work(Transaction(tx))))

    def execute(self, text: str, /, **parameters: object) -> None:
        """Run a statement that manages its own transactions, or changes the schema."""
        self._retrying(lambda session: session.run(statement(text), parameters).consume())

    @contextmanager
    def session(self, **options: Any) -> Iterator[neo4j.Session]:
        """A session that sees this connection's earlier writes. Failures leave it as `ServerError`."""
        address, driver = self._connect()
        try:
            with driver.session(database=address.database, bookmark_manager=self._bookmarks, **options) as session:
                yield session
        except (DriverError, Neo4jError) as error:
            raise self._explain(error, address) from error

    def close(self) -> None:
        with self._opening:
            if self._open:
                self._open[1].close()
            self._open = None
            if not isinstance(self.server, Address):
                self.server.abandon()

    def _retrying(self, work: Callable[[neo4j.Session], T]) -> T:
        """The driver retries against an outside server. A local one that is gone or broken is replaced first."""
        try:
            with self.session(fetch_size=-1) as session:
                return work(session)
        except ServerError as error:
            if not (self.local and isinstance(error.__cause__, ServiceUnavailable | SessionExpired | DatabaseError)):
                raise
        self.close()
        with self.session(fetch_size=-1) as session:
            return work(session)

    def _connect(self) -> tuple[Address, neo4j.Driver]:
        with self._opening:
            if not self._open:
                address = self.server if isinstance(self.server, Address) else self.server.start(self._progress)
                self._open = address, self._new_driver(address)
            return self._open

    def _new_driver(self, address: Address) -> neo4j.Driver:
        try:
            driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.user, address.password),
                max_transaction_retry_time=0 if self.local else 15,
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
        if isinstance(error, ServiceUnavailable | SessionExpired | ValueError):
            cure = "run the command again" if self.local else "check that it is up, and BACKSTORY_NEO4J_URI"
            return ServerError(f"Neo4j at {address.uri} is not answering; {cure}.")
        return ServerError(f"Neo4j failed: {' '.join(str(getattr(error, 'message', None) or error).split())}")
