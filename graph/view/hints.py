"""Why no note was selected, and what to try."""

import re
from collections.abc import Iterator

from ..db.connection import Ask, Row
from ..domain.filters import Filters
from ..domain.messages import Command, Message
from .criteria import KINDS, group_keys


def unknown_names(ask: Ask, filters: Filters, criteria: Row) -> list[str]:
    """A line for each group or folder in the filters that does not exist."""
    return [*_unknown_groups(ask, filters), *_unknown_folders(ask, criteria)]


def _unknown_groups(ask: Ask, filters: Filters) -> Iterator[str]:
    for kind in KINDS:
        if wanted := [key.partition(":")[2] for key in group_keys(kind, filters)]:
            known = [row["slug"] for row in ask("read/slugs", prefix=f"{kind}:")]
            for name in wanted:
                if not any(f"{slug}/".startswith(f"{name}/") for slug in known):
                    yield _unknown(kind, name, known)


def _unknown_folders(ask: Ask, criteria: Row) -> Iterator[str]:
    if wanted := [folder for folder in criteria["folders"] if folder]:
        paths = ask("read/paths")[0]["paths"]
        known = sorted({path[: slash.end()] for path in paths for slash in re.finditer("/", path)})
        yield from (_unknown("folder", folder, known) for folder in wanted if folder not in known)


def field_values(ask: Ask, criteria: Row) -> Iterator[Message]:
    """A value is often not written as it was guessed, so show some that are there."""
    for test in criteria["where"]:
        field = test["key"].removeprefix("attr_")
        if values := [repr(str(row["value"])[:60]) for row in ask("read/values", key=test["key"])]:
            yield f"The commonest values of {field} are {', '.join(values)}."
        else:
            yield (f"No note has a field {field!r}; ", Command("get_note"), " shows a note's header.")


def _unknown(kind: str, name: str, known: list[str]) -> str:
    from difflib import get_close_matches

    nearest = ", ".join(get_close_matches(name, known, cutoff=0))
    return f"There is no {kind} {name!r}. " + (f"Nearest: {nearest}." if nearest else "No note has one.")
