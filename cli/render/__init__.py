"""Results as lines for people. `render` picks the function by the result's type."""

from collections.abc import Iterable


def render(result: object) -> Iterable[str]:
    from . import causes, change, notes, reports, trace  # noqa: F401  (importing them registers their functions)
    from .text import lines

    return lines(result)
