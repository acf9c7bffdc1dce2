"""The files of one server, and what they say about it. Every command reads them, so this imports little."""

import socket
from contextlib import AbstractContextManager, suppress
from pathlib import Path

import msgspec

from ..db.address import Address
from ..domain.errors import ServerError
from .processes import Program

BOLT_GREETING = bytes.fromhex("6060b017 00080805 00000000 00000000 00000000")  # the magic number; versions 5.0 to 5.8
SECONDS_TO_STOP = 30
MAIN_CLASS = "org.neo4j.server.Neo4jCommunity"


class DamagedStoreError(ServerError):
    """Neo4j cannot open its own files."""


class Running(msgspec.Struct, frozen=True):
    """A server that is up: its JVM's process id, and the addresses of Bolt and of Browser."""

    pid: int
    bolt: str
    http: str


class Ports(msgspec.Struct, frozen=True):
    """The two ports of a server."""

    bolt: int
    http: int

    @property
    def bolt_uri(self) -> str:
        return f"bolt://127.0.0.1:{self.bolt}"

    @property
    def http_url(self) -> str:
        return f"http://localhost:{self.http}"


class ServerFiles:
    """A Neo4j home folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.data = folder / "data"
        self.logs = folder / "logs"
        self.output = self.logs / "console.log"
        self.debug_log = self.logs / "debug.log"
        self.scratch = folder / "tmp"
        self.password = folder / "password"
        self.ports_file = folder / "ports.json"
        self.jvm = Program(folder / "server.pid", MAIN_CLASS)
        self.keeper = Program(folder / "keeper.pid", "keeper.py")
        self.ready = folder / "ready"  # there while the server takes clients, and touched by each
        self.incomplete = folder / "unborn"  # there until a new store has first opened, and so holds nothing

    def turn(self) -> AbstractContextManager[object]:
        """The lock that is held to start or stop the server."""
        from filelock import FileLock

        return FileLock(self.folder / "turn.lock")

    def ports(self) -> Ports | None:
        """The ports of the latest start."""
        try:
            return msgspec.json.decode(self.ports_file.read_bytes(), type=Ports)
        except FileNotFoundError, msgspec.DecodeError:
            return None

    def address(self, ports: Ports) -> Address:
        """How to log in on these ports."""
        return Address(ports.bolt_uri, "neo4j", self.password.read_text(), "neo4j", ports.http_url)

    def has_logged(self, words: bytes) -> bool:
        """Whether the JVM has printed these words since it started."""
        return _contains(self.output, words)

    def is_unusable(self) -> bool:
        """Whether the JVM is shutting down, or refuses writes after one that failed. It may still answer."""
        return self.has_logged(b"shutdown initiated") or _contains(self.debug_log, b"Database panic")

    def store_failed(self) -> bool:
        """Whether a database failed to open at the latest start. Neo4j may run on without it."""
        return _contains(self.debug_log, b"Failed to start DatabaseId")

    def halt(self, timeout: float = SECONDS_TO_STOP) -> bool:
        """End the JVM and its keeper, and say whether there was a JVM."""
        self.ready.unlink(missing_ok=True)
        was_alive = self.jvm.end(timeout)
        self.keeper.end(timeout=0)
        return was_alive

    def erase(self) -> None:
        """Delete whatever a stopped server may have written a note's text in."""
        import shutil

        for folder in (self.data, self.logs, self.scratch):
            if folder.exists():
                shutil.rmtree(folder)


def _contains(log: Path, words: bytes) -> bool:
    with suppress(FileNotFoundError):
        return words in log.read_bytes()
    return False


def answers_bolt(port: int, timeout: float) -> bool:
    """Whether a Bolt server answers on a port. A JVM that was just killed still accepts connections, but not this."""
    try:
        with socket.socket() as connection:
            connection.settimeout(timeout)
            connection.connect(("127.0.0.1", port))
            connection.sendall(BOLT_GREETING)
            return len(connection.recv(4)) == 4
    except OSError:
        return False
