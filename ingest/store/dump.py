"""Reads the log back out of a graph."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec import json

from ...graph.db.connection import Connection
from ...graph.db.texts import read_texts
from ...graph.db.values import native, natives
from ...graph.db.vault_info import VaultInfo
from ..log.records import Branch, Change, Entry, Forgotten, Header, LateCommit, Moment, new_header
from ..settings import Settings

PAGE = 100


def header_of(info: VaultInfo) -> Header:
    forgotten = json.decode(info.forgotten, type=tuple[Forgotten, ...])
    return new_header(info.id, json.decode(info.settings, type=Settings), info.model, forgotten)


def entries_of(connection: Connection, info: VaultInfo) -> Iterator[Entry]:
    """Every whole moment, oldest first. Texts are fetched a page at a time."""
    if not info.moment:
        return
    layers = sorted((native(row["at"]), row["path"], row["note"], row["id"]) for row in connection.read("log/layers"))
    commits = {native(row["at"]): row["sha"] for row in connection.read("log/commits")}
    late: dict[datetime | None, list[LateCommit]] = {}
    for row in connection.read("log/late_commits"):
        entry = LateCommit(**natives(row))
        late.setdefault(entry.at, []).append(entry)
    moments = sorted({at for at in (*(layer[0] for layer in layers), *commits, info.moment) if at <= info.moment})

    def closing(at: datetime) -> Iterator[Entry]:
        yield from late.get(at, ())
        head = info.head if at == info.moment else None
        yield Moment(at=at, commit=commits.get(at), head=head, shallow=info.shallow and at == moments[0])

    if info.branch:
        yield Branch(name=info.branch)
    closed = 0
    for change in changes_of(connection, [id for at, _, _, id in layers if at <= info.moment]):
        while moments[closed] < change.at:
            yield from closing(moments[closed])
            closed += 1
        yield change
    for at in moments[closed:]:
        yield from closing(at)


def changes_of(connection: Connection, layer_ids: Sequence[str]) -> Iterator[Change]:
    for start in range(0, len(layer_ids), PAGE):
        page = layer_ids[start : start + PAGE]
        texts = read_texts(connection, page)
        for row in connection.read("log/changes", ids=page):
            id, attribution = row.pop("id"), row.pop("attribution")
            yield Change(**natives(row), **attribution, text=texts[id].whole if id in texts else None)
