"""What questions return. Every result is frozen, and `to_json` gives the form that the CLI and MCP show."""

from datetime import date, datetime
from typing import Any, Literal

from msgspec import Struct, field, json

from .domain.edges import Basis
from .domain.ids import layer_id


def to_json(result: object) -> bytes:
    """Encode any result."""
    return json.encode(result)


class Result(Struct, frozen=True, kw_only=True):
    """The base of all results."""


class Answer(Result, frozen=True, kw_only=True):
    """A whole answer. `notices` say what a reader should know: that it is cut short, say, or why it is empty."""

    notices: list[str] = field(default_factory=list)


class Ref(Result, frozen=True, kw_only=True):
    """A note as it stood in one layer. `assumed` means that the moment asked about is before the layer was recorded."""

    id: str
    path: str
    title: str
    date: str | None
    project: str | None
    tags: list[str]
    layer: int
    assumed: bool
    pruned: bool
    superseded_by: list[str]

    @property
    def layer_id(self) -> str:
        return layer_id(self.id, self.layer)


class Checked(Ref, frozen=True, kw_only=True):
    """A note that is given to be relied on. It is `stale` if `stale` lists it: one of its premises has changed."""

    stale: bool = False


class Hit(Checked, frozen=True, kw_only=True):
    """A note that a search found, with the best passage, the heading above it, and the day that it was written."""

    score: float
    snippet: str
    heading: str | None
    written: str | None


class GroupHit(Result, frozen=True, kw_only=True):
    """An episode or project that a search found."""

    slug: str
    score: float
    notes: list[Ref]


class Search(Answer, frozen=True, kw_only=True):
    """`pending` counts the vectors that this search needed and that are not made yet."""

    query: str
    as_of: datetime | None
    pending: int
    results: list[Hit] | list[GroupHit]
    weak: bool = False
    """Whether nothing in scope is about the query, so that any results are only the nearest."""


class NoteList(Answer, frozen=True, kw_only=True):
    total: int
    notes: list[Ref]


class Group(Result, frozen=True, kw_only=True):
    """A project, tag, entity, chain or episode: how many notes it has, and the first and last of their days."""

    slug: str
    name: str
    notes: int
    first: date | None
    last: date | None


class GroupList(Answer, frozen=True, kw_only=True):
    total: int
    groups: list[Group]


class Groups(Answer, frozen=True, kw_only=True):
    projects: list[Group]
    tags: list[Group]
    entities: list[Group]


class FullNote(Checked, frozen=True, kw_only=True):
    """A note with its text. `links`, `backlinks` and `successors` are paths."""

    text: str
    frontmatter: dict[str, Any]
    body: str
    links: list[str]
    backlinks: list[str]
    successors: list[str] = field(default_factory=list)
    """What stands in its place: the ends of the chains that `superseded_by` begins."""
    notices: list[str] = field(default_factory=list)


class Edge(Result, frozen=True, kw_only=True):
    """From the effect to the cause. A plain link has no `basis`. `evidence` is a sentence of the note `evidence_in`."""

    from_: str = field(name="from")
    to: str
    type: Literal["FOLLOWS", "LIKELY_FOLLOWS", "LINKS_TO"]
    basis: Basis | None = None
    confidence: float | None = None
    evidence: str | None = None
    evidence_in: str | None = None


class Related(Ref, frozen=True, kw_only=True):
    """A note on the same subject, which is not known to be a cause or an effect."""

    snippet: str


class Step(Ref, frozen=True, kw_only=True):
    """A note `depth` links from a walk's start. With `then`, `changed_since` says if it reads differently today."""

    depth: int
    changed_since: bool | None = None


class Walk(Answer, frozen=True, kw_only=True):
    """The causes or effects of `note`, causes first. `missing` are causes that name no note."""

    note: Ref
    direction: Literal["why", "after"]
    as_of: datetime | None
    matched_by: Literal["name", "search"]
    notes: list[Step]
    edges: list[Edge]
    cycles: list[list[str]]
    missing: list[str]
    truncated: bool
    links: list[Ref] = field(default_factory=list)
    """The note's plain links, where it has no causal ones."""
    reasons: list[str] = field(default_factory=list)
    """The note's own sentences that say why."""
    related: list[Related] = field(default_factory=list)


class Route(Answer, frozen=True, kw_only=True):
    """Notes in causal order, and the edges among them."""

    as_of: datetime | None
    notes: list[Ref]
    edges: list[Edge]
    cycles: list[list[str]]


class TimelinePeriod(Result, frozen=True, kw_only=True):
    label: str
    notes: list[Ref]


class Timeline(Answer, frozen=True, kw_only=True):
    periods: list[TimelinePeriod]


class Layer(Result, frozen=True, kw_only=True):
    """One version of a note. `value` is that of the field asked for; `embedding` is filled in only on request."""

    id: str
    number: int
    valid_from: datetime
    valid_to: datetime | None
    recorded_at: datetime
    change: Literal["added", "changed", "renamed", "deleted"]
    reason: str | None
    author: str | None
    commit: str | None
    formatting: bool
    path: str
    pruned: bool
    attributes: dict[str, Any]
    value: Any = None
    embedding: list[float] | None = None


class History(Answer, frozen=True, kw_only=True):
    path: str
    field: str | None
    layers: list[Layer]


class FieldDiff(Result, frozen=True, kw_only=True):
    from_: Any = field(name="from")
    to: Any


class Diff(Answer, frozen=True, kw_only=True):
    """How two layers differ. `from` and `to` are layer numbers, and 0 where the note did not exist."""

    path: str
    from_: int = field(name="from")
    to: int
    fields: dict[str, FieldDiff]
    diff: str
    formatting: bool


class NetChange(Ref, frozen=True, kw_only=True):
    """A note that changed in a time, with the moment and the reason of its last change. `was` is its earlier path."""

    at: datetime
    reason: str | None
    author: str | None
    was: str | None
    formatting: bool


class Changes(Answer, frozen=True, kw_only=True):
    added: list[NetChange]
    changed: list[NetChange]
    renamed: list[NetChange]
    deleted: list[NetChange]


class FieldChange(Ref, frozen=True, kw_only=True):
    at: datetime
    from_: Any = field(name="from")
    to: Any
    reason: str | None
    author: str | None


class FieldChanges(Answer, frozen=True, kw_only=True):
    changes: list[FieldChange]


class TraceEntry(Result, frozen=True, kw_only=True):
    """A sentence that appeared, was reworded or vanished. `at` is when that was recorded."""

    written: str
    at: datetime
    change: Literal["added", "reworded", "removed"]
    text: str
    was: str | None
    path: str
    title: str
    layer: int
    heading: str | None
    reason: str | None
    author: str | None
    commit: str | None


class Trace(Answer, frozen=True, kw_only=True):
    query: str
    as_of: datetime | None
    entries: list[TraceEntry]
    truncated: bool


class State(Answer, frozen=True, kw_only=True):
    """The latest snapshots, and the notes they do not cover. `total` counts those notes."""

    snapshots: list[Ref]
    notes: list[Ref]
    total: int


Role = Literal["hit", "cause", "successor", "summary", "snapshot", "recent", "related"]


class Cited(Checked, frozen=True, kw_only=True):
    """A note in a briefing: why it is there, the paths it stands in for, and whether its text was shortened."""

    role: Role
    covers: list[str]
    cut: bool
    written: str | None


class Context(Answer, frozen=True, kw_only=True):
    """A briefing. `edges` are the causes that it names, and `omitted` counts the notes that did not fit."""

    text: str
    tokens: int
    notes: list[Cited]
    edges: list[Edge]
    omitted: int
    weak: bool = False
    """Whether nothing in scope is about the query. The text then says only that."""


class Shift(Ref, frozen=True, kw_only=True):
    """A cause that moved. `size` runs from 0 to 1: the share of its text that differs, and 1 if it no longer holds."""

    how: Literal["rewritten", "superseded", "deleted"]
    size: float
    basis: Basis
    evidence: str | None
    in_cause: bool
    """Whether the evidence is the cause's own sentence."""


class StaleNote(Ref, frozen=True, kw_only=True):
    because: list[Shift]


class Stale(Answer, frozen=True, kw_only=True):
    notes: list[StaleNote]


class Problem(Result, frozen=True, kw_only=True):
    path: str
    line: int | None
    severity: Literal["error", "warning"]
    code: str
    message: str


class Check(Answer, frozen=True, kw_only=True):
    problems: list[Problem]


class Server(Answer, frozen=True, kw_only=True):
    """`pid` is None for an outside server."""

    running: bool
    pid: int | None = None
    bolt: str | None = None


class Status(Answer, frozen=True, kw_only=True):
    """`pending` counts the chunks with no vector yet. `data` is the folder of the graph and the journal."""

    vault: str
    notes: int | None = None
    layers: int | None = None
    pending: int | None = None
    data: str | None
    server: Server
