"""Noticing that a vault says what led to what under keys of its own."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from ..settings import Role, Settings
from .links import named_by
from .roles import roles_for
from .values import Field, Written

_MIN_SHARE = 0.6
# That a field names notes does not say which way the cause runs: `author`, `related` and `next` name them too.
_MEANINGS: dict[Role, re.Pattern[str]] = {
    "superseded_by": re.compile(r"(?:obsolet|deprecat|overrid|overrul|retir)\w*_by|successors?"),
    "supersedes": re.compile(r"obsoletes|deprecates|overrides|overrules|retires"),
    "summarizes": re.compile(r"summarises|summary_of|covers|rolls_up"),
    "follows": re.compile(
        r"requires?|requirements|prereq\w*|depends\w*|dependenc\w+|needs|extends|updates|refines|implements|after"
        r"|prev|previous\w*|predecessors?|causes?|because\w*|continues|follow\w*_(?:to|of|from|on)"
        r"|(?:based|builds?|built)_(?:up)?on|derive[ds]_from|(?:caused|preceded|prompted|triggered|blocked)_by"
        r"|(?:in_)?(?:reply|response)_to"
    ),
}


def suggest_fields(
    fields_of_notes: Iterable[dict[str, Any]], names_a_note: Callable[[str], bool], settings: Settings
) -> str | None:
    """The lines of `backstory.toml` that would turn unread fields into causal links, if any plainly are."""
    roles = roles_for(settings)
    hits: dict[tuple[Role, str], list[bool]] = defaultdict(list)
    for fields in fields_of_notes:
        for key, value in fields.items():
            if not roles[key] and (role := _meaning(key)) and (named := named_by(Field(key, _written(value), 0))):
                hits[role, key].append(any(names_a_note(target) for targets in named for target in targets))
    found: dict[Role, list[str]] = {}
    for (role, key), notes in sorted(hits.items()):
        if sum(notes) >= _MIN_SHARE * len(notes):
            found.setdefault(role, [*settings.fields.get(role, ())]).append(key)
    lines = [f"{role} = {json.dumps(keys, ensure_ascii=False)}" for role, keys in found.items()]
    return "\n".join(["[fields]", *lines]) if lines else None


@lru_cache(maxsize=1024)
def _meaning(key: str) -> Role | None:
    return next((role for role, keys in _MEANINGS.items() if keys.fullmatch(key)), None)


def _written(value: Any) -> Written:
    if isinstance(value, list):
        return [_written(item) for item in value]
    return str(value) if isinstance(value, str | int) and not isinstance(value, bool) else ""
