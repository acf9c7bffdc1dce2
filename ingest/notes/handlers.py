"""python-frontmatter's handlers, tolerant of fences as people type them, and of lines that do not parse."""

import re
import tomllib
from collections.abc import Callable, Iterator
from datetime import date, time
from itertools import pairwise
from typing import Any

from frontmatter.default_handlers import BaseHandler, JSONHandler, YAMLHandler

from ..settings import has_deep_key
from .limits import MAX_HEADER_BYTES, check_depth, too_deep
from .spelling import field_line
from .values import Bare, Field, Written
from .yaml_reader import YamlReader

CONTENT = re.compile(r"^[ \t]*+[^\s#].*", re.MULTILINE)
_YAML_KEY = re.compile(
    r"""[ \t]*+(?P<key>"[^"\n]*+"|'[^'\n]*+'|[\w$@.][^:\n]{0,200}+(?=:(?:\s|$))|[^\W\d][\w.-]*+)[ \t]*+:(?!//)"""
)
_TOML_KEY = re.compile(
    r"""[ \t]*+(?:(?P<key>"[^"\n]*+"|'[^'\n]*+'|[\w.-]++)[ \t]*+="""
    r"""|\[\[?(?P<table>[\w-]++)[\w."' -]*+\]\]?[ \t]*+(?:#|$))"""
)
_JSON_KEY = re.compile(r'\{\s*+"[^"\n]*+"\s*+:')


class Handler(BaseHandler):
    """What Backstory needs of a header's language, beyond detecting, splitting and exporting it."""

    language: str
    KEY: re.Pattern[str]
    FM_BOUNDARY: re.Pattern[str]

    def offset(self, text: str) -> int:
        """Where the source that `split` gives starts."""
        opening = self.FM_BOUNDARY.match(text)
        return opening.end() if opening else 0

    def reader(self) -> Callable[[str, int], list[Field]]:
        """Reads a header, or its entries one by one, given the line of each. `load` would lose lines and spellings."""
        return YamlReader().fields

    def entries(self, source: str) -> Iterator[tuple[int, str]]:
        """Each line at the left margin, with the indented lines and list items below it, after its index."""
        lines = source.split("\n")[:-1]
        starts, takes_more = [], False
        for index, line in enumerate(lines):
            # A key indented by mistake under a finished `key: value` is a key of its own.
            if line[:1] not in " \t#-]}" or (not takes_more and self.KEY.match(line)):
                starts.append(index)
                takes_more = line.partition(":")[2].strip()[:1] in "#|>&[{"
        return _pieces(lines, starts)

    def key_of(self, entry: str) -> str:
        """The key or table that an entry opens with, if any."""
        found = self.KEY.match(entry.partition("\n")[0])
        return found[found.lastgroup or 0].strip("\"' \t") if found else ""

    def has_fields(self, source: str) -> bool:
        """Whether this is meant as fields. It need not parse: a header may have a bad line, and prose a colon."""
        if (source[:1].islower() and self.KEY.match(source)) or source.startswith(("{\n", '{"')):
            return True
        lines = CONTENT.findall(source, 0, MAX_HEADER_BYTES)
        if lines and self.KEY.match(lines[0].removeprefix("{")):
            others = sum(not self.KEY.match(line) for line in lines[1:] if line[0] not in " \t-]}")
            return others * 2 <= len(lines)
        return sum(not self.KEY.match(line) for line in lines) * 2 < max(len(lines), 1)

    def export(self, metadata: dict[str, object], **kwargs: object) -> str:
        """A line a field."""
        return "\n".join(field_line(key, value, self.language == "TOML") for key, value in metadata.items())


class Yaml(Handler, YAMLHandler):
    language, KEY = "YAML", _YAML_KEY
    FM_BOUNDARY = re.compile(r"\A\s*+---[ \t]*+\n|(?<=\n)(?:---+|\.\.\.)[ \t]*+(?:\n|\Z)")


class Toml(Handler):
    """The library's own exists only with the package `toml`, which Python's `tomllib` has replaced."""

    language, KEY = "TOML", _TOML_KEY
    FM_BOUNDARY = re.compile(r"(?:\A\s*+|(?<=\n))\+\+\+[ \t]*+(?:\n|\Z)")

    def load(self, fm: str) -> dict[str, Any]:
        if has_deep_key(fm):
            raise too_deep()
        try:
            return tomllib.loads(fm, parse_float=Bare)
        except RecursionError:
            raise too_deep() from None

    def reader(self) -> Callable[[str, int], list[Field]]:
        return self._fields

    def entries(self, source: str) -> Iterator[tuple[int, str]]:
        """Each top-level key and each table, after the index of its first line."""
        lines = source.split("\n")[:-1]
        starts, in_table, in_string = [], False, False
        for index, line in enumerate(lines):
            if not in_string and (found := self.KEY.match(line)) and (found["table"] or not in_table):
                starts.append(index)
                in_table = in_table or bool(found["table"])
            in_string ^= (line.count('"""') + line.count("'''")) % 2 == 1
        return _pieces(lines, starts)

    def _fields(self, source: str, line: int) -> list[Field]:
        table = self.load(source)
        lines: dict[str, int] = {}
        for offset, entry in self.entries(source):
            lines.setdefault(self.key_of(entry), offset)
        return [Field(key, _from_toml(value, 1), line + lines.get(key, 0)) for key, value in table.items()]


class Json(JSONHandler, Handler):
    """An object whose braces stand alone on their lines, as Hugo allows. JSON is YAML, and is read as that."""

    language, KEY = "JSON", _YAML_KEY
    FM_BOUNDARY = re.compile(r'\A\{(?=[ \t]*+\n\s*+")|(?<=\n)\}[ \t]*+(?:\n|\Z)')

    def offset(self, text: str) -> int:
        return 0

    def has_fields(self, source: str) -> bool:
        return _JSON_KEY.match(source) is not None

    def export(self, metadata: dict[str, object], **kwargs: object) -> str:
        """The whole object."""
        Handler.export(self, metadata)  # raises for a value that no header can hold
        return super().export(metadata, indent=2, ensure_ascii=False, default=_as_json)


HANDLERS = YAML, TOML, JSON = Yaml(), Toml(), Json()


def _as_json(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else value.isoformat()


def _from_toml(value: Any, depth: int) -> Written:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        check_depth(depth)
        return [_from_toml(item, depth + 1) for item in value]
    if isinstance(value, dict):
        check_depth(depth)
        return {key: _from_toml(item, depth + 1) for key, item in value.items()}
    return Bare(value.isoformat() if isinstance(value, date | time) else str(value).lower())


def _pieces(lines: list[str], starts: list[int]) -> Iterator[tuple[int, str]]:
    for start, end in pairwise(sorted({0, *starts, len(lines)})):
        yield start, "\n".join(lines[start:end]) + "\n"
