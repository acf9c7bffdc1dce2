"""YAML, from libyaml's events. They come one at a time, so a limit is met before the work it guards against."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

import yaml
from yaml import AliasEvent, MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent, StreamEndEvent

from .limits import check_depth, check_expansion
from .values import Bare, Field, Written

# YAML sees nested lists in `[[a note]]` and nested mappings in `{{date}}`. Their authors mean text.
_TEXT_IN_BRACKETS = re.compile(r"""\[\[(?!["'])[^\[\]\n]++\]\]|\{\{[^{}\n]*+\}\}|\{[^{}:\n]++\}""")
# And it sees only a comment in `tags: #a #b`.
_HASHTAGS = re.compile(r"(?:[ ]++#[^\s#]++)++[ ]*+$", re.MULTILINE)
_MAX_KEY = 200  # keys within keys would otherwise double their escapes at each level


class YamlReader:
    """Reads the pieces of one header, which share its anchors and its limits."""

    def __init__(self) -> None:
        self._anchors: dict[str, tuple[Written, int, int]] = {}
        self._size = 0
        self._deepest = 0
        self._in_tags = False

    def fields(self, source: str, line: int) -> list[Field]:
        """The keys of a mapping that starts on `line`. Raises `yaml.YAMLError` for anything else."""
        self._source = source
        self._next: Callable[[], Any] = yaml.CBaseLoader(source).get_event
        self._next()  # the stream's start
        if type(self._next()) is StreamEndEvent:
            return []
        if type(self._next()) is not MappingStartEvent:
            raise yaml.YAMLError("not a mapping")
        fields, previous = [], 0
        for event in self._until(MappingEndEvent):
            # libyaml's own line numbers also count the Unicode separators that come with pasted text.
            line += source.count("\n", previous, event.start_mark.index)
            key, previous = self._key(event, 1), event.start_mark.index
            self._in_tags = key.lower() in ("tags", "tag")
            fields.append(Field(key, self._value(self._next(), 1), line))
        self._next()  # the document's end
        if type(self._next()) is not StreamEndEvent:
            raise yaml.YAMLError("more than one document")
        return fields

    def _until(self, end: type) -> Iterator[Any]:
        """The events before a collection's end, which is left in `_end`."""
        while type(event := self._next()) is not end:
            yield event
        self._end: Any = event

    def _key(self, event: Any, depth: int) -> str:
        if type(event) is ScalarEvent and not event.anchor:
            self._size += len(event.value)
            return str(event.value)
        key = self._value(event, depth)
        return str(key) if isinstance(key, str) else json.dumps(key, ensure_ascii=False)[:_MAX_KEY]

    def _value(self, event: Any, depth: int) -> Written:
        kind = type(event)
        if kind is AliasEvent:
            return self._alias(event.anchor, depth)
        size = self._size
        value: Written
        if kind is ScalarEvent:
            value, height = Bare(event.value) if event.implicit[0] else event.value, 0
            if not value and self._in_tags and (tags := _HASHTAGS.match(self._source, event.end_mark.index)):
                value = tags[0].strip()
            self._size += len(value) + 1
        else:
            deepest, self._deepest = self._deepest, depth
            value = self._collection(event, depth)
            height, self._deepest = self._deepest - depth + 1, max(deepest, self._deepest)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - size, height
        return value

    def _alias(self, anchor: str, depth: int) -> Written:
        if anchor not in self._anchors:
            raise yaml.YAMLError("an alias with no anchor")
        value, size, height = self._anchors[anchor]
        self._size += size
        self._deepest = max(self._deepest, depth + height - 1)
        check_expansion(self._size)
        check_depth(self._deepest)
        return value

    def _collection(self, start: Any, depth: int) -> Written:
        check_depth(depth)
        self._size += 1
        value: Written
        if type(start) is MappingStartEvent:
            value = {}
            for event in self._until(MappingEndEvent):
                key, item = self._key(event, depth + 1), self._value(self._next(), depth + 1)
                if key == "<<" and isinstance(item, dict) and not getattr(event, "style", ""):
                    value.update({name: merged for name, merged in item.items() if name not in value})
                else:
                    value[key] = item
        else:
            value = [self._value(event, depth + 1) for event in self._until(SequenceEndEvent)]
        text = _TEXT_IN_BRACKETS.fullmatch(self._source, start.start_mark.index, self._end.end_mark.index)
        return text[0] if text else value
