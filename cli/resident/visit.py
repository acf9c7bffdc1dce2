"""One caller's connection: what is sent to it, what it replies, and whether it has gone."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import Any

from ...graph.system.caller import Caller, working_for
from ..client.channel import Channel
from ..terminal import Terminal


class Visit:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.cancelled = threading.Event()
        self.repeatable = True
        """Whether the caller could still do it alone instead."""
        self._lasting = False
        self._replies: SimpleQueue[tuple[Any, ...]] = SimpleQueue()
        self._sending = threading.Lock()

    @contextmanager
    def working_for(self, folder: str, environment: dict[str, str]) -> Iterator[None]:
        self.send("taken")
        threading.Thread(target=self._listen, daemon=True).start()
        with working_for(Caller(self.cancelled, folder, environment)):
            yield

    def send(self, *message: object) -> None:
        with self._sending:
            try:
                self.channel.send(*message)
            except OSError:
                self.cancelled.set()

    def ask(self, *message: object) -> Any:
        """After this, the caller will not repeat its request."""
        self.repeatable = False
        self.send(*message)
        if not (reply := self._replies.get()):
            raise KeyboardInterrupt
        return reply[0]

    def last(self) -> None:
        """Mark the request as one with no end of its own, which can be made again."""
        self._lasting = True
        self.send("lasting")

    def dismiss(self) -> None:
        """End a lasting request, so that its caller finds another process. Any other may finish."""
        if self._lasting:
            self.channel.hang_up()

    def close(self) -> None:
        self.channel.hang_up()
        self.channel.close()

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                self._replies.put(self.channel.receive())
        self.cancelled.set()
        self._replies.put(())


class RelayedTerminal(Terminal):
    """The caller's."""

    def __init__(self, visit: Visit, widths: tuple[int | None, int | None]) -> None:
        super().__init__(widths)
        self._visit = visit
        self.out, self.err = (
            io.TextIOWrapper(io.BufferedWriter(_Relay(visit, name)), "utf-8", "backslashreplace")
            for name in ("out", "err")
        )

    def read(self, most: int) -> bytes:
        return bytes(self._visit.ask("read", most))


class _Relay(io.RawIOBase):
    def __init__(self, visit: Visit, name: str) -> None:
        self._visit = visit
        self.name = name

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._visit.repeatable &= self.name != "out"
        self._visit.send(self.name, bytes(data))
        return len(data)
