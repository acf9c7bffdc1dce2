"""The settings that would read more of a vault: its own keys for causes and dates, and its templates."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ..settings import Role, Settings
from .links import named_by
from .note import Flaw
from .roles import DATE_ROLES, roles_for
from .values import Field, Written

_MIN_SHARE = 0.6
_TWO_NUMBERS = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d{4}")
_DAY = re.compile(rf"\d{{4}}[-/.]\d\d?[-/.]\d|{_TWO_NUMBERS.pattern}|\w+\.? \w+,? \d{{4}}$")
_DATE_KEY = re.compile("date|creat|publish|post|writ|decided|time|day|when")
_TEMPLATES = re.compile(r"(?:[^/]+/)*?[^/]*templates?/", re.IGNORECASE)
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


class Sample(NamedTuple):
    """What was read of one note."""

    path: str
    fields: dict[str, Any]
    dated: bool = False
    flaws: tuple[Flaw, ...] = ()


class Advice(NamedTuple):
    """Lines for `backstory.toml`, and what each part of them is for."""

    lines: str
    gains: list[str]


def suggest_settings(notes: Sequence[Sample], names_a_note: Callable[[str], bool], settings: Settings) -> Advice | None:
    lines: dict[str, object] = {}
    gains = []
    if fields := _causal_keys(notes, names_a_note, settings):
        gains.append("read the causes that notes name in fields of their own")
    key, dates = _date_key(notes, settings)
    if key:
        fields["date"] = [*settings.fields.get("date", ()), key]
    if not settings.date_order and (order := _date_order(dates)):
        lines["date_order"] = order
    if key or lines:
        gains.append("date more notes")
    if templates := _template_folders(notes):
        lines["ignore"] = [*settings.ignore, *templates]
        gains.append("leave out the templates")
    text = [*_assignments(lines), *(["[fields]"] if fields else []), *_assignments(fields)]
    return Advice("\n".join(text), gains) if gains else None


def _assignments(values: Mapping[Any, object]) -> list[str]:
    return [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in values.items()]


def _date_key(notes: Sequence[Sample], settings: Settings) -> tuple[str | None, list[str]]:
    """The unread key that would date the most notes, if it would date many; and the dates that would then be read."""
    roles, unread, dates = roles_for(settings), defaultdict(list), []
    for note in notes:
        for key, value in note.fields.items():
            if isinstance(value, str) and _DAY.match(value):
                if any(role in DATE_ROLES for role, _ in roles[key]):
                    dates.append(value)
                elif not note.dated and _DATE_KEY.search(key):
                    unread[key].append(value)
    best = max(unread, key=lambda key: len(unread[key]), default=None)
    return (best, dates + unread[best]) if best and 4 * len(unread[best]) >= len(notes) else (None, dates)


def _date_order(dates: list[str]) -> str | None:
    """The order that the dates with a day over 12 show, if they agree and others need it."""
    pairs = [(int(found[1]), int(found[2])) for date in dates if (found := _TWO_NUMBERS.match(date))]
    orders = {"day-first" if a > 12 else "month-first" for a, b in pairs if max(a, b) > 12}
    return orders.pop() if len(orders) == 1 and any(a != b and max(a, b) <= 12 for a, b in pairs) else None


def _template_folders(notes: Sequence[Sample]) -> list[str]:
    unfilled = (note.path for note in notes if any(flaw.code == "placeholder" for flaw in note.flaws))
    return sorted({found[0] for path in unfilled if (found := _TEMPLATES.match(path))})


def _causal_keys(
    notes: Sequence[Sample], names_a_note: Callable[[str], bool], settings: Settings
) -> dict[Role, list[str]]:
    """The keys to read for each causal role, where unread fields plainly name notes."""
    roles = roles_for(settings)
    hits: dict[tuple[Role, str], list[bool]] = defaultdict(list)
    for note in notes:
        for key, value in note.fields.items():
            if not roles[key] and (role := _meaning(key)) and (named := named_by(Field(key, _written(value), 0))):
                hits[role, key].append(any(names_a_note(target) for targets in named for target in targets))
    found: dict[Role, list[str]] = {}
    for (role, key), naming in sorted(hits.items()):
        if sum(naming) >= _MIN_SHARE * len(naming):
            found.setdefault(role, [*settings.fields.get(role, ())]).append(key)
    return found


@lru_cache(maxsize=1024)
def _meaning(key: str) -> Role | None:
    return next((role for role, keys in _MEANINGS.items() if keys.fullmatch(key)), None)


def _written(value: Any) -> Written:
    if isinstance(value, list):
        return [_written(item) for item in value]
    return str(value) if isinstance(value, str | int) and not isinstance(value, bool) else ""
