"""The rows that one transaction stores."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from datetime import datetime

from ...graph.db.connection import Row
from ...graph.domain.times import FOREVER
from ..notes.chunks import SHORTEST
from .ledger import EdgeKey

# A transaction this small is freed while still in the JVM's young generation, which is the cheapest to collect.
MAX_TEXT = 1_500_000
MAX_ROWS = 5000


class Spans[K: Hashable]:
    """Things that begin and end. One that does both within the batch is written once, with both its times."""

    def __init__(self) -> None:
        self.ended: list[tuple[K, datetime]] = []
        """Those that an earlier batch stored."""
        self._open: dict[K, Row] = {}
        self._rows: list[Row] = []

    def __len__(self) -> int:
        return len(self._rows) + len(self.ended)

    def begin(self, key: K, at: datetime, row: Row) -> None:
        row["valid_from"], row["valid_to"] = at, FOREVER
        self._open[key] = row
        self._rows.append(row)

    def end(self, key: K, at: datetime) -> None:
        if row := self._open.pop(key, None):
            row["valid_to"] = at
        else:
            self.ended.append((key, at))

    @property
    def begun(self) -> list[Row]:
        return self._rows

    @property
    def lasting(self) -> list[Row]:
        """Those begun, without any that ended the instant they began."""
        return [row for row in self._rows if row["valid_from"] < row["valid_to"]]


@dataclass
class Batch:
    notes: dict[str, Row] = field(default_factory=dict)
    """The latest properties of each note that changed."""
    deleted: dict[str, bool] = field(default_factory=dict)
    problems: dict[str, str | None] = field(default_factory=dict)
    layers: Spans[str] = field(default_factory=Spans)
    rewordings: list[Row] = field(default_factory=list)
    late_commits: list[Row] = field(default_factory=list)
    chunks: Spans[tuple[str, str]] = field(default_factory=Spans)
    groups: dict[str, Row] = field(default_factory=dict)
    edges: Spans[EdgeKey] = field(default_factory=Spans)
    commits: list[tuple[str, datetime]] = field(default_factory=list)
    pages: dict[int, bytes] = field(default_factory=dict)
    vault: Row = field(default_factory=dict)
    """New values for the `Vault` node."""
    changes: Counter[str] = field(default_factory=Counter)
    text_size: int = 0

    @property
    def oversized(self) -> bool:
        """Whether one very large note makes it too much for a transaction."""
        return self._weight > 2 * MAX_TEXT

    @property
    def full(self) -> bool:
        rows = len(self.layers) + len(self.chunks) + len(self.edges) + len(self.commits)
        return self._weight > MAX_TEXT or rows > MAX_ROWS

    @property
    def _weight(self) -> int:
        """The text to be written. To end a chunk, Neo4j reads and writes its text too."""
        return self.text_size + len(self.chunks.ended) * SHORTEST
