"""Stands in for a `Graph` or a `Vault` in a command, and asks a service instead."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, Self

import msgspec

from ...graph.domain.errors import ServerError, UsageError
from ...graph.domain.messages import Option
from .operations import NOT_OFFERED, OPERATIONS, Operation
from .service import Service

HERE = "run it on the machine that serves, or unset BACKSTORY_URL."


class Remote:
    home = None

    def __init__(self, command: str) -> None:
        if command.replace("-", "_") not in OPERATIONS:
            raise UsageError(f"A service does not offer `{command}`; {HERE}")
        self._service = Service()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._service.close()

    def __getattr__(self, name: str) -> Callable[..., object]:
        if name not in OPERATIONS:
            raise UsageError(f"A service does not offer this form of answer; use its page, or {HERE}")
        return partial(self._ask, OPERATIONS[name])

    def _ask(self, operation: Operation, *positional: object, **keywords: Any) -> object:
        keywords |= dict(zip(operation.parameters, positional, strict=False))
        for name in NOT_OFFERED.intersection(keywords):
            if keywords.pop(name):
                raise UsageError("A service does not offer ", Option(name), f"; {HERE}")
        answer = self._service.post(f"api/{operation.name}", keywords)
        for kind in operation.results:
            with suppress(msgspec.ValidationError):
                return msgspec.convert(answer, kind)
        raise ServerError("The service's answer is of another release of Backstory; install the one that it runs.")
