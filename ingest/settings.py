"""`backstory.toml`. A vault may be someone else's clone, so nothing here can name a command, a server or a model."""

import os
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, get_args
from zoneinfo import available_timezones

import msgspec

from ..graph.domain.edges import Basis
from ..graph.domain.errors import BackstoryError
from ..graph.text.periods import Calendar, DateOrder

SETTINGS_FILE = "backstory.toml"
MAX_SETTINGS_BYTES = 100_000

_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){50}""")

Role = Literal[
    "title",
    "date",
    "created",
    "updated",
    "project",
    "tags",
    "aliases",
    "follows",
    "supersedes",
    "superseded_by",
    "causal_chain_id",
    "entity",
    "episode_id",
    "summarizes",
    "summarizes_range",
    "state_snapshot",
    "status",
]
"""What a field means to Backstory, under its usual key."""


class Settings(Calendar, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How to read a vault."""

    ignore: tuple[str, ...] = ()
    """Patterns, as in `.gitignore`, of files that are not notes."""
    include: tuple[str, ...] = ()
    """Patterns of files that are notes although git ignores them."""
    fields: dict[Role, tuple[str, ...]] = msgspec.field(default_factory=dict)
    """More keys to read for a role, before the usual ones."""
    basis: Basis = "likely"
    """The weakest causes to store."""

    def __post_init__(self) -> None:
        # The same settings compare equal whether they were given as lists or came back from JSON.
        msgspec.structs.force_setattr(self, "ignore", tuple(self.ignore))
        msgspec.structs.force_setattr(self, "include", tuple(self.include))
        msgspec.structs.force_setattr(self, "fields", {role: tuple(keys) for role, keys in self.fields.items()})


def read_settings(root: Path) -> Settings:
    """The settings of the vault at `root`: the defaults if it has no `backstory.toml`."""
    path = root / SETTINGS_FILE
    if not os.path.lexists(path):
        return Settings()
    try:
        return _settings(tomllib.loads(_read(path, root)))
    except OSError as error:
        problem = f"it cannot be read ({error.strerror}); check its permissions"
    except UnicodeDecodeError:
        problem = "it is not UTF-8; save it as UTF-8"
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        problem = f"it is not valid TOML: {error}; correct it, with text in straight quotes"
    except msgspec.ValidationError as error:
        problem = f'{str(error).replace("$.", "")}; write lists like ["a"] and text like "a"'
    except ValueError as error:
        problem = str(error)
    raise BackstoryError(f"{SETTINGS_FILE}: {problem}")


def _read(path: Path, root: Path) -> str:
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root)):
        raise ValueError("it links to a file outside the vault; replace the link with the file itself")
    if not path.is_file():
        raise ValueError("it is not an ordinary file; replace it with one, or remove it")
    if path.stat().st_size > MAX_SETTINGS_BYTES:
        raise ValueError(f"it is over {MAX_SETTINGS_BYTES // 1000} kB; shorten it")
    text = path.read_text(encoding="utf-8-sig")
    if has_deep_key(text):
        raise ValueError("a key is nested too deeply; remove it")
    return text


def has_deep_key(toml: str) -> bool:
    """Whether a dotted key has over 50 parts, on which `tomllib` would spend quadratic time and memory."""
    return _DEEP_KEY.search(toml) is not None


def _settings(table: dict[str, Any]) -> Settings:
    _require_known("setting", table, Settings.__struct_fields__)
    for key, choices in (("date_order", DateOrder), ("basis", Basis)):
        if key in table:
            _require_known(key, [table[key]], get_args(choices))
    table |= {key: _listed(table[key]) for key in ("ignore", "include") if key in table}
    if isinstance(fields := table.get("fields"), dict):
        if misplaced := sorted(fields.keys() & Settings.__struct_fields__):
            raise ValueError(f"{misplaced[0]} is under [fields]; move it above that line")
        _require_known("field", fields, get_args(Role))
        table["fields"] = {role: _listed(keys) for role, keys in fields.items()}
    settings = msgspec.convert(table, Settings)
    # `localtime` is a file among the zones on some systems, and the machine's zone must never matter.
    if settings.timezone != "UTC" and settings.timezone not in available_timezones() - {"localtime"}:
        raise ValueError(f'unknown timezone {settings.timezone!r}; use a name such as "Europe/Paris" or "UTC"')
    for pattern in (*settings.ignore, *settings.include):
        _require_pattern(pattern)
    return settings


def _require_pattern(pattern: str) -> None:
    from pathspec import GitIgnoreSpec  # slow to import, and most vaults ignore nothing

    try:
        GitIgnoreSpec.from_lines([pattern])
    except ValueError, re.error:
        raise ValueError(f"{pattern!r} is not a pattern; write it as in .gitignore, with forward slashes") from None


def _require_known(kind: str, names: Iterable[object], known: tuple[str, ...]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"unknown {kind} {name!r}; use one of {', '.join(known)}")


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value
