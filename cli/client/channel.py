"""The private socket between a command and the resident process. Every command loads this, so it imports little."""

import _socket as socket  # `socket` itself takes as long to import as a question does to answer
import marshal
import os
import stat
import sys
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Callers who differ in these get a resident process each. The rest of the environment goes with every request.
SETTINGS = ("HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "PYTHONPATH", "WATCHFILES_FORCE_POLLING")
FOLDERS = ("BACKSTORY_HOME", "BACKSTORY_CACHE")
NO_RESIDENT = ("BACKSTORY_ALONE", "BACKSTORY_URL", "BACKSTORY_NEO4J_URI")


class Declined(Exception):
    """The resident process will not do this, and has changed nothing that doing it alone would repeat."""


class Absent(Declined):
    """There is no resident process, or it has just ended."""


class Channel:
    """Carries tuples of plain values. Both ends are one user's, and run the same Python."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection

    def send(self, *message: Any) -> None:
        data = marshal.dumps(message)
        self.connection.sendall(len(data).to_bytes(4) + data)

    def receive(self) -> tuple[Any, ...]:
        """Raises EOFError once the other end has gone."""
        message: tuple[Any, ...] = marshal.loads(self._read(int.from_bytes(self._read(4))))
        return message

    def hang_up(self, how: int = socket.SHUT_RDWR) -> None:
        """Safe from any thread."""
        try:
            self.connection.shutdown(how)
        except OSError:
            return

    def close(self) -> None:
        self.connection.close()

    def _read(self, size: int) -> bytearray:
        rest = memoryview(data := bytearray(size))
        try:
            while rest and (count := self.connection.recv_into(rest)):
                rest = rest[count:]
        except ConnectionError:
            pass
        if rest:
            raise EOFError
        return data


def identity() -> str:
    """All that a resident process must share with its callers."""
    if sys.platform == "win32" or any(map(os.environ.get, NO_RESIDENT)):
        raise Declined
    os.umask(umask := os.umask(0o077))
    settings = [os.environ.get(name) for name in (*SETTINGS, "BACKSTORY_MAVEN_MIRROR")]
    return repr((sys.prefix, sys.hexversion, __file__, umask, os.getgroups(), settings, folders()))


def folders() -> dict[str, str]:
    """Backstory's own, as they are meant from any working directory."""
    named = ((name, os.environ.get(name)) for name in FOLDERS)
    return {name: os.path.abspath(os.path.expanduser(folder)) for name, folder in named if folder}


def address(identity: str) -> str:
    """In a folder that only its owner can enter, with a short path, as a socket needs."""
    folder = f"/tmp/backstory-{os.getuid()}"
    try:
        if not os.path.lexists(folder):
            os.makedirs(folder, 0o700, exist_ok=True)
        found = os.lstat(folder)
    except OSError:
        raise Declined from None
    if (found.st_uid, found.st_mode) != (os.getuid(), stat.S_IFDIR | 0o700):
        raise Declined
    return f"{folder}/{crc32(ascii(identity).encode()):08x}"


def connect(address: str) -> Channel:
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.connect(address)
    except OSError:
        connection.close()
        raise Absent from None
    return Channel(connection)
