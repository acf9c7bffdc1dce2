"""Starting the resident process."""

import os
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from .channel import Absent, Channel, Declined, connect, folders

COMMAND = (sys.executable, "-P", "-m", "backstory.cli.resident")


def turn(address: str) -> FileLock:
    """Held to make or remove a socket."""
    return FileLock(Path(address).with_name("turn.lock"))


def start(address: str) -> Channel:
    """The socket is made here, so that every caller can queue at it while the process is still loading."""
    try:
        with turn(address), socket.socket(socket.AF_UNIX) as listener:
            with suppress(Absent):
                return connect(address)
            Path(address).unlink(missing_ok=True)
            listener.bind(address)
            listener.listen(socket.SOMAXCONN)
            channel = connect(address)
            spawn(listener)
    except OSError:
        raise Declined from None
    return channel


def spawn(listener: socket.socket, *vaults: Path) -> None:
    """It opens `vaults` at once."""
    process = subprocess.Popen(
        [*COMMAND, *vaults],
        stdin=listener.fileno(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=Path(listener.getsockname()).parent,
        env=os.environ | folders(),
        start_new_session=True,
    )
    threading.Thread(target=process.wait, daemon=True).start()  # leaves no zombie behind a long-lived caller
