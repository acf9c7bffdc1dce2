"""The pieces that all rendering is made of. Users' text passes through `clean`, so it can only ever be text."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from functools import singledispatch
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from ...graph.results import Ref

WIDTH: ContextVar[int | None] = ContextVar("width", default=None)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@singledispatch
def lines(result: object) -> Iterable[str]:
    raise TypeError(f"Nothing renders a {type(result).__name__}")


def inert(text: str) -> str:
    """With control characters spelled out."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def clean(value: object) -> str:
    """As one inert line."""
    return inert(" ".join(str(value).split()))


def bold(text: str) -> str:
    return click.style(text, bold=True) if text else ""


def dim(text: str) -> str:
    return click.style(text, dim=True) if text else ""


def tint(text: str, colour: str) -> str:
    return click.style(text, fg=colour) if text else ""


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def columns() -> int:
    return WIDTH.get() or sys.maxsize


def width(text: str) -> int:
    text = click.unstyle(text)
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text)


def flow(parts: Iterable[str], first: str = "", rest: str = "", gap: str = "  ") -> Iterator[str]:
    """Parts on one line after `first`, going on to lines that start with `rest` where the terminal is too narrow."""
    line, bare, room = first, True, columns()
    for part in filter(None, parts):
        for at, piece in enumerate(_words(part) if width(rest + part) > room else [part]):
            joint = " " if at else gap
            if not bare and width(line + joint + piece) > room:
                yield line.rstrip()
                line, bare = rest, True
            line += piece if bare else joint + piece
            bare = False
    yield line.rstrip()


def _words(styled: str) -> list[str]:
    """Each in the style that the whole begins with."""
    style = found[0] if (found := re.match(r"(?:\x1b\[\d+m)+", styled)) else ""
    return [f"{style}{word}\x1b[0m" if style else word for word in click.unstyle(styled).split()]


def table(rows: Sequence[Sequence[str]], indent: str = "", narrow: Iterable[str] | None = None) -> Iterator[str]:
    """Columns padded to their widest cell. A terminal too narrow for that gets `narrow`, or else the cells unpadded."""
    widths = [min(max(map(width, column)), 90) for column in zip(*rows, strict=True)]
    aligned = len(indent) + sum(widths) + 2 * len(widths) <= columns() + 2
    if not aligned and narrow is not None:
        yield from narrow
        return
    for row in rows:
        padded = (cell + " " * (wide - width(cell)) for cell, wide in zip(row, widths, strict=True))
        yield from flow(padded if aligned else row, indent, indent + "    ")


def day(ref: Ref) -> str:
    return dim((ref.date or "undated")[:10])


def path(text: str) -> str:
    return tint(clean(text), "cyan")


def why_and_who(reason: str | None, author: str | None) -> str:
    return " ".join(filter(None, [clean(reason or ""), author and dim(f"by {clean(author)}")]))


def marks(ref: Ref) -> str:
    """What must be said of a note wherever it appears."""
    said = [f"superseded by {', '.join(ref.superseded_by)}"] if ref.superseded_by else []
    said += ["stale"] if getattr(ref, "stale", None) is True else []
    said += ["pruned"] if ref.pruned else []
    said += ["changed since"] if getattr(ref, "changed_since", None) else []
    return tint(clean(f"[{'; '.join(said)}]"), "yellow") if said else ""


def cite(ref: Ref) -> list[str]:
    """A note on a line of its own."""
    return [bold(_title(ref)), path(ref.path), day(ref) if ref.date else "", marks(ref)]


def listing(refs: Sequence[Ref], indent: str = "") -> Iterator[str]:
    return table([(day(ref), path(ref.path), _title(ref), marks(ref)) for ref in refs], indent)


def _title(ref: Ref) -> str:
    """One that is only the file's name is not said twice."""
    return "" if ref.path.rpartition("/")[2].rpartition(".")[0] == ref.title else clean(ref.title)
