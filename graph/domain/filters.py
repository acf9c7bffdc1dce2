"""The filters, declared once: the CLI's options, MCP's parameters and Python's keywords all come from here."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Annotated, Literal, TypedDict

Values = str | Sequence[str] | None
Time = str | date | datetime | None
Order = Literal["date", "date-asc", "path"]


class Filters(TypedDict, total=False):
    """Which notes a question is about. Any of a filter's values will do; different filters all apply."""

    project: Annotated[Values, "Only notes in this project."]
    tag: Annotated[Values, "Only notes with this tag, or one nested under it."]
    entity: Annotated[Values, "Only notes about this entity."]
    mentions: Annotated[bool, "Widen the entity filter to notes whose text names it."]
    chain: Annotated[Values, "Only notes in this causal chain."]
    episode: Annotated[Values, "Only notes in this episode."]
    folder: Annotated[Values, "Only notes under this folder."]
    where: Annotated[Values, "Test a header field: KEY, or KEY OP VALUE with = != < <= > >= or ~ (contains)."]
    since: Annotated[Time, "Only notes dated from this time on: 2025, 2025-03, 2025-03-01, 7d, today."]
    until: Annotated[Time, "Only notes dated up to the end of this time."]
    as_of: Annotated[Time, "Answer as the vault stood at this time, git commit, git tag or layer id."]
    changed_since: Annotated[Time, "Only notes whose latest change was recorded from this time on."]
    snapshots: Annotated[bool, "Only state snapshots."]
    summaries: Annotated[bool, "Only summaries."]


def listed(names: Values) -> list[str]:
    """A filter's values, whether one was given or many."""
    return [] if names is None else [names] if isinstance(names, str) else list(names)
