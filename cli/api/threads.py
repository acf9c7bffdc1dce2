"""Doing blocking work for an asynchronous server."""

import threading
from collections.abc import Callable

import anyio

from ...graph.system.caller import caller, working_for


async def in_thread[T](work: Callable[[], T]) -> T:
    """If the task is cancelled, it returns at once, and the work stops at its next query."""
    cancelled = threading.Event()

    def run() -> T:
        with working_for(caller()._replace(cancelled=cancelled)):
            return work()

    try:
        return await anyio.to_thread.run_sync(run, abandon_on_cancel=True)
    finally:
        cancelled.set()
