"""The one way to read a layer's stored text."""

from collections.abc import Iterable
from typing import NamedTuple

from .connection import Connection


class Text(NamedTuple):
    header: str = ""
    body: str = ""

    @property
    def whole(self) -> str:
        return self.header + self.body


class Texts(dict[str, Text]):
    """Texts by layer id. A deletion or a stub is not `in` it, and reads as empty."""

    def __missing__(self, layer: str) -> Text:
        return Text()


def read_texts(connection: Connection, layers: Iterable[str], *, characters: int | None = None) -> Texts:
    """`characters` cuts each header and each body."""
    rows = connection.read("read/texts", ids=ids, characters=characters) if (ids := list(layers)) else []
    return Texts({row["id"]: Text(row["header"], row["body"]) for row in rows})
