"""Lets Neo4j store one batch while Python prepares the next."""

import gc
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self


class Background:
    """Runs jobs in order, one at a time, with up to `most` not yet done.

    Once one fails no other runs, and its failure is raised by a later `run`, or on leaving.
    """

    def __init__(self, most: int = 1) -> None:
        self._pool = ThreadPoolExecutor(1)
        self._most = most
        self._failed = False
        self._jobs: deque[Future[None]] = deque()

    def __enter__(self) -> Self:
        return self

    def run(self, job: Callable[[], object]) -> None:
        while self._jobs and (len(self._jobs) >= self._most or self._jobs[0].done()):
            self._jobs.popleft().result()
            gc.collect(1)  # the driver leaves what it sent in a reference cycle, too small for the collector to notice
        self._jobs.append(self._pool.submit(self._unless_failed, job))

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            while self._jobs and not failure:
                self._jobs.popleft().result()
        finally:
            self._pool.shutdown(cancel_futures=True)

    def _unless_failed(self, job: Callable[[], object]) -> None:
        if not self._failed:
            self._failed = True
            job()
            self._failed = False
