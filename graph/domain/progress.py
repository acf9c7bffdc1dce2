"""How long jobs report progress, since the library never prints."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with a task's name, the units done, and the total where it is known. A task ends when done equals total."""


def silent(task: str, done: int, total: int | None) -> None:
    """Report nothing."""
