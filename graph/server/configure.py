"""Write what Neo4j reads when it starts: its ports, settings and password."""

import hashlib
import secrets
import shutil
import socket
from contextlib import ExitStack
from pathlib import Path

import msgspec

from ..system.folders import replacing
from .files import Ports, ServerFiles

SETTINGS = Path(__file__).with_name("neo4j.conf")
HASH_ROUNDS = 1024


def configure(files: ServerFiles) -> Ports:
    """Make the folder ready for a start, on ports that are free now."""
    files.folder.chmod(0o700)
    shutil.rmtree(files.scratch, ignore_errors=True)  # a killed JVM leaves its temporary files
    for folder in (files.folder / "conf", files.folder / "import", files.data / "dbms", files.logs, files.scratch):
        folder.mkdir(parents=True, exist_ok=True)
    for log in (files.output, files.debug_log):  # what they say must be of this start
        if log.exists():
            log.replace(log.with_suffix(".previous.log"))
        log.touch()
    ports = _free_ports(files.ports() or Ports(0, 0))
    files.ports_file.write_bytes(msgspec.json.encode(ports))
    (files.folder / "conf/neo4j.conf").write_text(SETTINGS.read_text().format(bolt=ports.bolt, http=ports.http))
    if not files.password.exists():
        # The old password is of no use now. It is all that the system database holds, and Neo4j makes a new one.
        for kind in ("databases", "transactions"):
            shutil.rmtree(files.data / kind / "system", ignore_errors=True)
        with replacing(files.password) as file:
            file.write(secrets.token_hex(16).encode())
    with replacing(files.data / "dbms/auth.ini") as file:
        file.write(_initial_user(files.password.read_bytes()).encode())
    return ports


def _free_ports(wanted: Ports) -> Ports:
    """The last ports are kept while they are free, since Browser files its saved queries under its port."""
    with ExitStack() as held:
        bolt, http = (held.enter_context(_listen(port)).getsockname()[1] for port in (wanted.bolt, wanted.http))
    return Ports(bolt, http)


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError:
        return socket.create_server(("127.0.0.1", 0))


def _initial_user(password: bytes) -> str:
    """What `neo4j-admin dbms set-initial-password` writes, without a second JVM or a password on a command line."""
    salt = secrets.token_bytes(32)
    digest = salt + password
    for _ in range(HASH_ROUNDS):
        digest = hashlib.sha256(digest).digest()
    return f"neo4j:SHA-256,{digest.hex()},{salt.hex()},{HASH_ROUNDS}:\n"
