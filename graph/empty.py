"""Why no note was selected, and what to try."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from .criteria import KINDS, group_keys
from .reading import Reading


def explain_empty(reading: Reading, *, all_time: bool) -> None:
    """The names and values offered are those of the moment, which say nothing of a search across all time."""
    unknown = [] if all_time else [*_unknown_groups(reading), *_unknown_folders(reading)]
    for reason in unknown or [_in_general(reading), *([] if all_time else _fields(reading))]:
        reading.notice(reason)


def _unknown_groups(reading: Reading) -> Iterator[str]:
    for kind in KINDS:
        if wanted := [key.partition(":")[2] for key in group_keys(kind, reading.filters)]:
            known = [row["slug"] for row in reading.ask("read/slugs", prefix=f"{kind}:")]
            for name in wanted:
                if not any(f"{slug}/".startswith(f"{name}/") for slug in known):
                    yield _unknown(kind, name, known)


def _unknown_folders(reading: Reading) -> Iterator[str]:
    if wanted := [folder for folder in reading.criteria["folders"] if folder]:
        paths = reading.ask("read/paths")[0]["paths"]
        known = sorted({path[: slash.end()] for path in paths for slash in re.finditer("/", path)})
        yield from (_unknown("folder", folder, known) for folder in wanted if folder not in known)


def _fields(reading: Reading) -> Iterator[str]:
    """A value is often not written as it was guessed, so show some that are there."""
    for test in reading.criteria["where"]:
        field = test["key"].removeprefix("attr_")
        if values := [repr(str(row["value"])[:60]) for row in reading.ask("read/values", key=test["key"])]:
            yield f"The commonest values of {field} are {', '.join(values)}."
        else:
            yield f"No note has a field {field!r}; `backstory get-note` shows a note's header."


def _unknown(kind: str, name: str, known: list[str]) -> str:
    nearest = ", ".join(get_close_matches(name, known, cutoff=0))
    return f"There is no {kind} {name!r}. " + (f"Nearest: {nearest}." if nearest else "No note has one.")


def _in_general(reading: Reading) -> str:
    if reading.filtered:
        return "No note passes the filters; widen them, or try fewer."
    if reading.as_of:
        return "The vault held no notes then; try a later --as-of."
    return "The vault has no notes yet; `backstory write` makes one, and `backstory index` takes in Markdown files."
