"""What reading one Markdown file gives."""

from datetime import date, datetime
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from ...graph.domain.ids import GroupKind
from ...graph.text.names import Naming
from ...graph.text.outline import Outline

LinkKind = Literal["follows", "supersedes", "superseded_by", "summarizes", "link"]
DateSource = Literal["date", "filename", "created", "updated", "invalid"]
Days = tuple[date, date]
SectionDays = list[date | None]


class Link(Struct, frozen=True, array_like=True, gc=False):
    """A mention of another note. `targets` are its readings, tried in order: `[[a|b]]` gives `a`, then `b`."""

    kind: LinkKind
    targets: tuple[str, ...]
    line: int
    wiki: bool = False


class Mention(NamedTuple):
    """A place in a body that may name a note, by a link or by a reference."""

    start: int
    end: int
    targets: tuple[str, ...]


class Membership(Struct, frozen=True, gc=False):
    """A project, tag, entity, chain or episode that the note belongs to, with its `name` as written."""

    kind: GroupKind
    slug: str
    name: str


class When(Struct, frozen=True, gc=False):
    """A date in a note: its `instant` in UTC, the `day` the author wrote, and ISO 8601 `text` that shows it."""

    instant: datetime
    day: date
    text: str


class Flaw(Struct, frozen=True, gc=False):
    """Something in the file that `check` should mention."""

    line: int
    severity: Literal["error", "warning"]
    code: str
    message: str


class ParsedNote(Struct, frozen=True, kw_only=True):
    """One version of a note. `header + body` is the file's text."""

    header: str
    body: str
    title: str
    key: str | None
    """Its header's `id`."""
    frontmatter: dict[str, Any]
    """The header with its keys as written, in values that JSON can hold."""
    fields: dict[str, Any]
    """The header and the fields read from the body, under `field_key` names, in values that JSON can hold."""
    attrs: dict[str, Any]
    """`fields` in values that Neo4j can hold, with dates typed."""
    date: When | None
    date_source: DateSource | None
    """`invalid` if the date did not parse, and None if the note gives none."""
    updated: When | None
    range: Days | None
    """The first and last day of `summarizes_range`."""
    state_snapshot: bool
    naming: Naming
    groups: tuple[Membership, ...]
    links: tuple[Link, ...]
    references: tuple[tuple[str, ...], ...]
    """The targets of what may name a note, and is no fault if it does not: `RFC 12`, or a URL."""
    mentions: list[Mention]
    """Where the body makes its links and references, in order."""
    given: frozenset[str]
    """The kinds of causal link that it has a field for, even an empty one."""
    outline: Outline
    days: SectionDays
    """Those of its sections."""
    flaws: tuple[Flaw, ...]
