"""The records of the log. The journal and exports are these, one JSON object a line.

A `Header` comes first. Then come the moments, oldest first: the changes of each, closed by its `Moment`.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct, json

from ...graph.domain.versions import FORMAT_VERSION, require_known_format
from ..settings import Settings

Instant = Annotated[datetime, Meta(tz=True)]
NoteId = Annotated[str, Meta(pattern="^[0-9a-f]{16}$")]


class Record(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """One line, tagged with its `type`."""


class Forgotten(Struct, frozen=True):
    """What is left of a forgotten note, to keep it from being recorded again: digests of its paths, texts and lines."""

    note: NoteId
    at: Instant
    paths: tuple[str, ...]
    texts: tuple[str, ...]
    lines: tuple[str, ...] = ()


class Header(Record, tag="backstory", frozen=True, kw_only=True):
    """Whose log this is, and how to derive a graph from it. Only a journal has a `lineage` and a `generation`."""

    format_version: int
    vault: str
    settings: Settings
    model: str
    forgotten: tuple[Forgotten, ...] = ()
    lineage: str = ""
    generation: int = 0

    @property
    def journal(self) -> str:
        """Names one journal file. Writing it anew keeps the lineage and counts a generation."""
        return f"{self.lineage}.{self.generation}"


class Change(Record, tag="layer", frozen=True, kw_only=True):
    """A note's new layer. No `text` means that it was deleted, unless `pruned` holds the digest of a dropped text."""

    note: NoteId
    at: Instant
    path: Annotated[str, Meta(min_length=1, max_length=4096)]
    text: str | None
    reason: str | None = None
    author: str | None = None
    commit: str | None = None
    pruned: str | None = None
    vector: list[float] | None = None
    vector_model: str | None = None

    @property
    def deletes(self) -> bool:
        return self.text is None and self.pruned is None


class Rewording(Record, tag="rewording", frozen=True, kw_only=True):
    """A minor edit: new text for a note's current layer."""

    note: NoteId
    text: str
    vector: list[float] | None = None
    vector_model: str | None = None


class LateCommit(Record, tag="credit", frozen=True, kw_only=True):
    """A commit of a text that was recorded already. Only format 1 lacks `at`."""

    note: NoteId
    commit: str
    at: Instant | None = None
    reason: str | None = None
    author: str | None = None


class Branch(Record, tag="branch", frozen=True, kw_only=True):
    """The git branch that the vault follows from here on."""

    name: str


class Moment(Record, tag="moment", frozen=True, kw_only=True):
    """Closes a moment. `commit` is the git commit it stands for, and `head` the last one seen, if that is another."""

    at: Instant
    commit: str | None = None
    head: str | None = None
    shallow: bool = False
    """Whether the clone lacked the commits before this one."""


class End(Record, tag="end", frozen=True, kw_only=True):
    """The last line of an export, by which one that was cut short is known."""

    layers: int


Entry = Change | Rewording | LateCommit | Branch | Moment

encode = json.Encoder().encode
decode = json.Decoder(Header | Entry | End).decode


def line(record: Record) -> bytes:
    return encode(record) + b"\n"


def new_header(vault: str, settings: Settings, model: str, forgotten: tuple[Forgotten, ...] = ()) -> Header:
    return Header(format_version=FORMAT_VERSION, vault=vault, settings=settings, model=model, forgotten=forgotten)


class _Versioned(Struct):
    format_version: int = 0


def decode_first(text: str | bytes, what: str) -> Record:
    """A log's first line. Its version is checked before the rest, which a newer format may have changed."""
    require_known_format(json.decode(text, type=_Versioned).format_version, what)
    record: Record = decode(text)
    return record


def last_changes(entries: Iterable[Entry]) -> dict[str, tuple[str, bool]]:
    """For each note, its last path and whether it still exists."""
    return {entry.note: (entry.path, not entry.deletes) for entry in entries if isinstance(entry, Change)}
