"""The `Vault` node: what a graph is, and how far its record goes."""

from datetime import datetime

import msgspec
from msgspec import Struct

from ..domain.edges import stored_types
from ..domain.versions import DERIVATION_VERSION, FORMAT_VERSION, require_known_derivation, require_known_format
from ..results import Problem
from ..text.periods import Calendar
from .connection import Connection
from .values import natives


class VaultInfo(Struct, kw_only=True):
    """The properties of the `Vault` node."""

    id: str
    format_version: int = FORMAT_VERSION
    derivation_version: int = 1
    settings: str = "{}"
    model: str
    dimensions: int | None = None
    source: str
    started: datetime | None = None
    moment: datetime | None = None
    pruned_until: datetime | None = None
    """Before this moment some layers are only stubs."""
    head: str | None = None
    """The last git commit seen."""
    branch: str | None = None
    """The git branch that is followed."""
    shallow: bool = False
    """Whether the first commit recorded was the oldest of a shallow clone."""
    forgotten: str = "[]"
    """The marks of forgotten notes, as JSON."""
    unreadable: str = "[]"
    """The files that the last scan could not read, as JSON."""
    pending: int | None = None
    """How many chunks had no vector when this was read. It is counted, not stored."""
    unfinished: bool = False
    """Whether the journal has more. The graph is still whole up to `moment`."""
    building: bool = False
    """Whether the graph is being derived from the start, and must not be asked."""
    build: int = 0
    """Changes whenever the graph is wiped."""
    indexes: tuple[str, ...] = ()
    """The indexes that this derivation made, for the next to drop."""
    midway: bool = False
    """Whether a moment after `moment` is partly stored."""
    torn: bool = False
    """Whether a batch that takes several transactions is partly stored."""
    journal: str = ""
    """The journal that feeds this graph; `frame` and `skip` are how far into it the graph has come."""
    frame: int = 0
    skip: int = 0
    rev: int = 0
    census: tuple[int, int] = (0, 0)
    """How many nodes and edges the writer left, to notice damage."""

    @property
    def outdated(self) -> bool:
        return self.derivation_version < DERIVATION_VERSION

    @property
    def ready(self) -> bool:
        """Whether it can answer questions."""
        return not (self.building or self.outdated)

    @property
    def unreadable_files(self) -> list[Problem]:
        return msgspec.json.decode(self.unreadable, type=list[Problem])

    @property
    def calendar(self) -> Calendar:
        return msgspec.json.decode(self.settings, type=Calendar)


def is_whole(connection: Connection, info: VaultInfo) -> bool:
    """Whether the graph has as many nodes and edges as its writer left."""
    [counted] = connection.read("vault/census", types=stored_types(), edges=info.census[1])
    return not info.torn and (counted["nodes"], counted["edges"]) == info.census


def read_info(connection: Connection) -> VaultInfo | None:
    """None if the database holds no vault."""
    rows = connection.read("vault/info")
    if not rows:
        return None
    require_known_format(rows[0]["vault"].get("format_version", 0), "This graph")
    require_known_derivation(rows[0]["vault"].get("derivation_version", 0))
    try:
        return msgspec.convert(natives(rows[0]["vault"]), VaultInfo)
    except msgspec.ValidationError:
        return None  # someone's edit has spoiled it, which is as good as deleting it
