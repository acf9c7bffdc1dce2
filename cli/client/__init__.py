"""Asking the resident process. Every command loads this, so it imports little.

A request is its kind, who asks, and its details. These come back:

    taken        it is being worked on
    out, err     bytes to print
    read         send up to this much of standard input
    lasting      it may be asked again, whatever it has printed
    commit       it is about to do what must not be done twice; reply to let it
    declined     do it alone
    done         the result
"""

import os
import sys
from _socket import SHUT_WR

from .channel import Absent, Channel, Declined, address, connect, identity

TYPE_CHECKING = False
if TYPE_CHECKING:
    from threading import Event
    from typing import Any

SECONDS_TO_BE_TAKEN = 15
SECONDS_TO_STOP = 2
LOST = "The resident process ended before it had answered. Before repeating a write, see the note's history."


class Request:
    """One request, sent. With `start`, a resident process is started if there is none."""

    def __init__(self, kind: str, *details: Any, start: bool = False) -> None:
        self._repeatable, self._lasting = True, False
        path = address(own := identity())
        try:
            asker = own, os.getcwd(), dict(os.environ)
            self.channel: Channel = connect(path)
        except FileNotFoundError:  # the working directory is gone
            raise Declined from None
        except Absent:
            if not start:
                raise
            from . import starting

            self.channel = starting.start(path)
        self._message = kind, asker, *details

    def result(self, cancelled: Event | None = None) -> Any:
        """Raises `Declined` if it is safe to do alone, and EOFError if there is no telling whether it was done."""
        self._cancelled = cancelled
        try:
            self.channel.connection.settimeout(SECONDS_TO_BE_TAKEN)
            self._send(*self._message)
            try:
                return self._relay()
            except KeyboardInterrupt:
                return self._interrupt()
        except TimeoutError:
            raise Declined from None
        except EOFError:
            raise Absent if self._repeatable else EOFError(LOST) from None
        finally:
            self.channel.close()

    def _relay(self) -> Any:
        while True:
            match self.channel.receive():
                case ["taken"]:
                    self.channel.connection.settimeout(None)
                case ["out", data]:
                    self._repeatable &= self._lasting
                    _write(1, data)
                case ["err", data]:
                    _write(2, data)
                case ["read", most]:
                    self._repeatable = False
                    self._send(sys.stdin.buffer.read(most))
                case ["lasting"]:
                    self._lasting = True
                case ["commit"]:
                    self._repeatable = False
                    self._send(None)
                    if self._cancelled:
                        self._pass_on(self._cancelled)
                case ["declined"]:
                    raise Declined
                case ["done", result]:
                    return result

    def _interrupt(self) -> Any:
        """Pass Ctrl-C on, and give the command a moment to stop in its own way."""
        self.channel.hang_up(SHUT_WR)
        self.channel.connection.settimeout(SECONDS_TO_STOP)
        try:
            return self._relay()
        except TimeoutError, EOFError, Declined:
            if os.isatty(2):
                _write(2, b"\x1b[?25h\n")  # a progress bar hides the cursor
            raise KeyboardInterrupt from None

    def _pass_on(self, cancelled: Event) -> None:
        """Call a write off as soon as `cancelled` is set, which its owner also does once this is over."""
        from threading import Thread

        def wait() -> None:
            cancelled.wait()
            self.channel.hang_up()

        Thread(target=wait, daemon=True).start()

    def _send(self, *message: Any) -> None:
        try:
            self.channel.send(*message)
        except ConnectionError as error:
            raise EOFError from error


def run_command(arguments: list[str], *, start: bool = False) -> int:
    """Have the resident process run a command on this terminal, and return its exit status."""
    if not (arguments and sys.stdout and sys.stderr and sys.stdout.encoding == "utf-8"):
        raise Declined
    try:
        status: int = Request("command", arguments, terminal_widths(), start=start).result()
    except BrokenPipeError:
        return 0
    return status


def release_stopped() -> None:
    """Have the resident process let go of vaults whose server has stopped, and end if it has no other."""
    try:
        Request("release").result()
    except Declined:
        return


def terminal_widths() -> tuple[int | None, int | None]:
    """Those of standard output and standard error; None for one that is no terminal."""
    return _width(1), _width(2)


def _width(descriptor: int) -> int | None:
    try:
        columns = os.get_terminal_size(descriptor).columns
    except OSError:
        return None
    chosen = os.environ.get("COLUMNS", "")
    return (int(chosen) if chosen.isdecimal() else 0) or columns or 80


def _write(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(descriptor, rest) :]
