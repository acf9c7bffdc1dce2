"""What a source says happened to the files at one moment."""

from collections.abc import Callable
from datetime import datetime

from msgspec import Struct

Reader = Callable[[], str]
"""Fetches a file's text, or raises `Unreadable`. Texts are fetched one at a time, to keep memory low."""


class Changeset(Struct, frozen=True, kw_only=True):
    """`files` maps each path that may have changed to its reader, or to None if it is gone."""

    at: datetime
    files: dict[str, Reader | None]
    reason: str | None = None
    commit: str | None = None
    head: str | None = None
    """The commit checked out, for a changeset that is not itself a commit."""
