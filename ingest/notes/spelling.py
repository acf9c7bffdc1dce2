"""Writing a field on one line, as YAML or TOML."""

import json
import math
import re
from collections.abc import Mapping
from datetime import date
from typing import Any

import yaml

from ...graph.domain.errors import UsageError
from .limits import check_depth
from .values import Bare, to_json

_TOML_KEY = re.compile(r"[A-Za-z0-9_-]+")
_SAFE_BARE = re.compile(r"[\w./][\w ./+@()'-]*(?<! )")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


class Decimal(float):
    """A number that is written back as it was typed: as a name, `1.10` is not `1.1`."""

    text: str


def field_line(key: str, value: Any, toml: bool, depth: int = 1) -> str:
    if toml:
        return f"{key if _TOML_KEY.fullmatch(key) else _quoted(key)} = {_written(value, toml, depth)}"
    bare = _is_safe_bare(key) and key[0].isalnum() and len(key) <= 200
    return f"{key if bare else _quoted(key)}: {_written(value, toml, depth)}"


def _written(value: Any, toml: bool, depth: int) -> str:
    """A value on one line, in a spelling that other YAML and TOML readers take the same way."""
    match value:
        case _ if hasattr(value, "tolist"):  # a NumPy number or array
            return _written(value.tolist(), toml, depth)
        case str():
            return value if not toml and _is_safe_bare(value) else _quoted(value)
        case int() if -(2**63) <= value < 2**63:
            return json.dumps(value)
        case Decimal():
            return value.text
        case float() if math.isfinite(value):
            value = float(value)
            return repr(value) if "." in repr(value) else repr(value).replace("e", ".0e")
        case date():
            return value.isoformat()
        case None if not toml:
            return "null"
        case list() | tuple():
            check_depth(depth)
            items = ", ".join(_written(item, toml, depth + 1) for item in value)
            return f"[ {items} ]" if items.startswith("[") else f"[{items}]"  # `[[a]]` would be a wikilink
        case Mapping():
            check_depth(depth)
            return "{" + ", ".join(field_line(str(key), item, toml, depth + 1) for key, item in value.items()) + "}"
    raise UsageError(f"a header cannot hold {value!r}; give text, a 64-bit number, a boolean, a date or a list")


def _is_safe_bare(text: str) -> bool:
    """Whether `text` needs no quotes, here or for a YAML 1.1 reader, to which `no` is false and `007` is 7."""
    if not _SAFE_BARE.fullmatch(text) or to_json(Bare(text)) != text:
        return False
    return not any(pattern.match(text) for _, pattern in yaml.SafeLoader.yaml_implicit_resolvers.get(text[0], ()))


def _quoted(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text, ensure_ascii=False))
