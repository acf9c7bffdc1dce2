"""Lets Neo4j store one batch while Python prepares the next."""

import gc
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self


class Background:
    """Runs jobs in order, one at a time. A job's failure is raised by the next `run`, or on leaving."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(1)
        self._last: Future[object] | None = None

    def __enter__(self) -> Self:
        return self

    def run(self, job: Callable[[], object]) -> None:
        if self._last:
            self._last.result()
            gc.collect(1)  # the driver leaves what it sent in a reference cycle, too small for the collector to notice
        self._last = self._pool.submit(job)

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._pool.shutdown()
        if self._last and not failure:
            self._last.result()
