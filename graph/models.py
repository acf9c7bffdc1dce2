"""The graph's schema as neomodel models: the one definition of its labels, properties and constraints.

Backstory's own queries are in `cypher/`. Analysts can import these models to read the graph as objects.
"""

from datetime import date
from typing import Any

from neomodel import (
    ArrayProperty,
    BooleanProperty,
    DateTimeNeo4jFormatProperty,
    FloatProperty,
    IntegerProperty,
    JSONProperty,
    RelationshipFrom,
    RelationshipTo,
    StringProperty,
    StructuredNode,
    StructuredRel,
)
from neomodel.contrib.sync_.semi_structured import SemiStructuredNode
from neomodel.properties import Property, validator

from .domain.edges import EDGE_TYPES

Instant = DateTimeNeo4jFormatProperty


class Day(Property[date]):
    """A Neo4j date. neomodel's own `DateProperty` would store a string."""

    @validator
    def inflate(self, value: Any) -> date:
        return date(value.year, value.month, value.day)

    @validator
    def deflate(self, value: date) -> date:
        return value


class Span(StructuredRel):
    """An edge that holds while `valid_from <= t < valid_to`. Once it ends, its type gains `PAST_`."""

    valid_from = Instant()
    valid_to = Instant(help_text="in the year 9999 while it holds")


class Cause(Span):
    """A `FOLLOWS`, `LIKELY_FOLLOWS` or `SUPERSEDES` edge. When one of these properties changes, a new edge begins."""

    basis = StringProperty(help_text="declared, stated or likely")
    confidence = FloatProperty(help_text="1 if declared, 0.9 if stated, and from 0.3 to 0.85 if likely")
    evidence = StringProperty(help_text="the sentence, exactly as written; absent if declared")
    evidence_in = StringProperty(help_text="effect or cause: the note that has that sentence")


def _edges_from(label: str) -> Any:
    """A base class with a relationship for each edge type that leaves `label`."""
    relationships = {
        edge.attribute: RelationshipTo(
            edge.target, edge.name, model=Cause if edge.has_basis else Span if edge.ends else None
        )
        for edge in EDGE_TYPES
        if edge.source == label
    }
    return type(f"{label}Edges", (), relationships)


class Described(SemiStructuredNode):
    """What a note says of itself. Each header field is also a property `attr_KEY`."""

    __abstract_node__ = True

    path = StringProperty(help_text="from the vault's root, with forward slashes")
    title = StringProperty()
    date = Instant(help_text="when it happened")
    day = Day(help_text="the day that the author wrote")
    date_text = StringProperty(help_text="`date` in ISO 8601, as precise as it was written")
    date_source = StringProperty(help_text="date, filename, created, updated, recorded or invalid")
    updated = Instant(help_text="the author's own last-edit date")
    state_snapshot = BooleanProperty()
    range_start = Day(help_text="the first day of `summarizes_range`")
    range_end = Day(help_text="its last day")


class AnyNote(Described, _edges_from("AnyNote")):  # type: ignore[misc]
    """A note, deleted or not: for lookups and questions about the past."""

    uid = StringProperty(db_property="id", unique_index=True, help_text="kept through renames")
    names = ArrayProperty(StringProperty(), help_text="internal: the keys it can be looked up by")


class Note(AnyNote, _edges_from("Note")):  # type: ignore[misc]
    """A note that exists today, with today's properties."""

    uid = StringProperty(db_property="id", unique_index=True)
    path = StringProperty(index=True)
    problems = JSONProperty(help_text="internal: what `check` says of it")
    followed_by = RelationshipFrom("Note", "FOLLOWS", model=Cause)


class DeletedNote(AnyNote):
    """A note whose file is gone, with the properties it had last."""


class Layer(Described, _edges_from("Layer")):  # type: ignore[misc]
    """One version of a note, current while `valid_from <= t < valid_to`. A deletion is a layer of zero length."""

    uid = StringProperty(db_property="id", unique_index=True, help_text="the note's id, a hyphen and the number")
    note_id = StringProperty()
    path = StringProperty(index=True, help_text="as it was then")
    number = IntegerProperty(help_text="from 1")
    valid_from = Instant(help_text="before `recorded_at` only for notes that were there at the start")
    valid_to = Instant(index=True, help_text="in the year 9999 while it is current")
    recorded_at = Instant(index=True)
    text_since = Instant(help_text="when this text was first recorded; a bare rename or an absence does not move it")
    change = StringProperty(help_text="added, changed, renamed or deleted")
    reason = StringProperty()
    author = StringProperty(help_text="git's author, or the name of the MCP client")
    commit = StringProperty()
    committed_at = Instant(help_text="only if the commit came after the layer was recorded")
    own_reason = StringProperty(help_text="internal: `reason` before `committed_at`")
    own_author = StringProperty(help_text="internal: `author` before `committed_at`")
    formatting = BooleanProperty(help_text="true if only formatting differs from the layer before")
    header = StringProperty(help_text="`header + body` is the file's text")
    body = StringProperty()
    project = StringProperty(help_text="a slug")
    tags = ArrayProperty(StringProperty(), help_text="slugs")
    episodes = ArrayProperty(StringProperty(), help_text="slugs")
    aliases = ArrayProperty(StringProperty())
    other_names = ArrayProperty(StringProperty(), help_text="internal: its own URLs, and the ids of its blocks")
    series = ArrayProperty(StringProperty(), help_text="internal: the series that its number is in, such as rfc")
    section_days = ArrayProperty(Day(), help_text="the days of its dated headings")
    is_summary = BooleanProperty(help_text="it has `summarizes` or `summarizes_range`")
    stands_in = BooleanProperty(index=True, help_text="internal: true on snapshots and summaries, else absent")
    frontmatter = JSONProperty(help_text="the header, with its keys as written")
    fields = JSONProperty(help_text="the header and the fields read from the body, under plain keys")
    pruned = BooleanProperty(help_text="true if only a stub is left")
    vector = ArrayProperty(FloatProperty(), help_text="the caller's own vector, if one was given")
    vector_model = StringProperty(help_text="the vault's model when that vector was given")
    groups = ArrayProperty(StringProperty(), help_text="internal: the group keys that filters test")
    digest = StringProperty(help_text="internal: equal for equal texts")
    unformatted = StringProperty(help_text="internal: equal for texts that differ only in formatting")
    substance = StringProperty(help_text="internal: equal for texts that differ only in formatting and filing")
    words = StringProperty(help_text="internal: what the keyword index reads")


class Chunk(StructuredNode):
    """A passage of a note. It lives across layers while its text, heading and title stay the same."""

    __optional_labels__ = ("Unembedded",)

    note_id = StringProperty()
    title = StringProperty()
    heading = StringProperty(help_text="the one in force where it starts")
    text = StringProperty()
    day = Day(help_text="that of the dated heading above it")
    embedding = ArrayProperty(FloatProperty(), help_text="absent while the chunk has the label `Unembedded`")
    valid_from = Instant()
    valid_to = Instant()
    sections = JSONProperty(help_text="internal: the headings inside it, with their offsets")
    key = StringProperty(help_text="internal: tells a note's chunks apart")
    words = StringProperty(help_text="internal: what the keyword index reads")


class Group(StructuredNode):
    """Anything that gathers notes under a name."""

    key = StringProperty(unique_index=True, help_text="its kind, a colon and its slug")
    slug = StringProperty(index=True)
    name = StringProperty(help_text="as first written")


class Entity(Group):
    """A person, system or idea that notes are about."""

    notes = RelationshipFrom("Note", "MENTIONS", model=Span)


class Episode(Group):
    """A session or phase."""

    notes = RelationshipFrom("Note", "IN_EPISODE", model=Span)


class Chain(Group):
    """A named line of cause and effect."""

    notes = RelationshipFrom("Note", "IN_CHAIN", model=Span)


class Project(Group):
    """A project. A note is in one at most."""

    notes = RelationshipFrom("Note", "IN_PROJECT", model=Span)


class Tag(Group):
    """A tag. Its slug keeps slashes."""

    notes = RelationshipFrom("Note", "HAS_TAG", model=Span)


class Missing(Group):
    """A cause that names no note."""


class Commit(StructuredNode):
    """A git commit that has been replayed, and the moment it was given."""

    sha = StringProperty(unique_index=True)
    moment = Instant()


class Vault(SemiStructuredNode):
    """The one node that says what this graph is. Its other properties are the writer's bookkeeping."""

    key = IntegerProperty(unique_index=True, help_text="always 1")
    uid = StringProperty(db_property="id")
    format_version = IntegerProperty(help_text="of the journal and exports")
    derivation_version = IntegerProperty(help_text="of this graph")
    building = BooleanProperty(help_text="true while the graph is being derived, and is not whole")
    settings = JSONProperty(help_text="backstory.toml, as last read")
    model = StringProperty()
    dimensions = IntegerProperty(help_text="of the vectors")
    branch = StringProperty(help_text="the git branch that the vault follows")
    source = StringProperty(help_text="the folder, on the machine that wrote last")
    started = Instant(help_text="the first moment that holds a note")
    moment = Instant(help_text="the last moment fully stored: what 'now' means")


class LedgerPage(StructuredNode):
    """Internal: a page of the ledger, which is what replay remembers of each note."""

    page = IntegerProperty(unique_index=True)


class Lock(StructuredNode):
    """Internal: held by the one writer at work."""

    key = IntegerProperty(unique_index=True)


NODES = (
    AnyNote,
    Note,
    DeletedNote,
    Layer,
    Chunk,
    Group,
    Entity,
    Episode,
    Chain,
    Project,
    Tag,
    Missing,
    Commit,
    Vault,
    LedgerPage,
    Lock,
)
