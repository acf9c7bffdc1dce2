"""Results as lines for people. `render` picks the function by the result's type."""

from collections.abc import Iterable, Iterator


def render(result: object) -> Iterator[str]:
    from . import causes, change, notes, reports, trace  # noqa: F401  (importing them registers their functions)
    from .text import lines

    yield from lines(result)


def fitted(lines: Iterable[str], width: int | None) -> list[str]:
    """Work out lazily rendered lines for a terminal of this width. With none, as for a pipe, they are never wrapped."""
    from .text import WIDTH

    token = WIDTH.set(width)
    try:
        return list(lines)
    finally:
        WIDTH.reset(token)
