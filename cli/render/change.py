"""Histories, diffs and changes."""

from collections.abc import Iterator
from datetime import datetime
from itertools import zip_longest

from msgspec import json

from ...graph.results import Changes, Diff, FieldChanges, History
from .text import bold, clean, dim, inert, lines, marks, path, table, tint, why_and_who

COLOURS = {"added": "green", "changed": "yellow", "renamed": "blue", "deleted": "red"}


@lines.register
def _history(history: History) -> Iterator[str]:
    if history.layers:
        yield path(history.path) + (f"  {clean(history.field)}" if history.field else "")
    rows = []
    for layer, earlier in zip_longest(history.layers, history.layers[1:]):
        what = bold(_value(layer.value)) if history.field else tint(layer.change, COLOURS[layer.change])
        was = earlier.path if earlier and earlier.path != layer.path else None
        what += _formatting(layer.formatting)
        said = _why(layer.reason, layer.author, was) + tint(" [pruned]" if layer.pruned else "", "yellow")
        rows.append((f"@{layer.number}", _time(layer.recorded_at), what, dim((layer.commit or "")[:8]), said))
    yield from table(rows, "  ")


@lines.register
def _diff(diff: Diff) -> Iterator[str]:
    if diff.formatting:
        yield dim("Only formatting differs.")
    for key, change in diff.fields.items():
        yield f"{bold(clean(key))}: {_value(change.from_)} → {_value(change.to)}"
    if diff.fields:
        yield ""
    for line in map(inert, diff.diff.split("\n")[:-1]):
        colour = {"+": "green", "-": "red", "@": "cyan"}.get(line[:1])
        yield tint(line, colour) if colour else line


@lines.register
def _changes(changes: Changes) -> Iterator[str]:
    for kind, colour in COLOURS.items():
        if refs := getattr(changes, kind):
            yield tint(kind.capitalize(), colour)
            yield from table(
                [
                    (_time(c.at), path(c.path) + _formatting(c.formatting), _why(c.reason, c.author, c.was), marks(c))
                    for c in refs
                ],
                "  ",
            )


@lines.register
def _field_changes(found: FieldChanges) -> Iterator[str]:
    return table(
        [
            (_time(c.at), path(c.path), f"{_value(c.from_)} → {bold(_value(c.to))}", clean(c.reason or ""), marks(c))
            for c in found.changes
        ]
    )


def _why(reason: str | None, author: str | None, was: str | None) -> str:
    return " ".join(filter(None, [why_and_who(reason, author), was and dim(f"(was {clean(was)})")]))


def _formatting(only: bool) -> str:
    return dim(" (formatting only)" if only else "")


def _time(moment: datetime) -> str:
    return dim(f"{moment:%Y-%m-%d %H:%M}Z")


def _value(value: object) -> str:
    return "(none)" if value is None else clean(value if isinstance(value, str) else json.encode(value).decode())
