"""Whom this thread works for: this process, unless it serves others, each with a folder and environment of its own."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from threading import Event
from typing import NamedTuple


class Caller(NamedTuple):
    """Once `cancelled` is set, the work stops at its next query, as it would at Ctrl-C.

    A `remote` caller has a token, and no business with this machine's files.
    """

    cancelled: Event | None = None
    folder: str | None = None
    environment: Mapping[str, str] = os.environ
    remote: bool = False


_THIS_PROCESS = Caller()
_caller = ContextVar("caller", default=_THIS_PROCESS)


def caller() -> Caller:
    return _caller.get()


@contextmanager
def working_for(someone: Caller) -> Iterator[None]:
    token = _caller.set(someone)
    try:
        yield
    finally:
        _caller.reset(token)


def working_folder() -> Path:
    return Path(caller().folder or Path.cwd())


def stop_if_cancelled() -> None:
    if (cancelled := caller().cancelled) and cancelled.is_set():
        raise KeyboardInterrupt


def last_chance_to_cancel() -> None:
    """What the caller has asked for runs to its end from here on."""
    stop_if_cancelled()
    _caller.set(caller()._replace(cancelled=None))
