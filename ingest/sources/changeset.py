"""What a source says happened to the files at one moment."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct

Reader = Callable[[], str]
"""Fetches a file's text, or raises `Unreadable`. Texts are fetched one at a time, to keep memory low."""


class Attribution(NamedTuple):
    reason: str | None = None
    author: str | None = None


class Changeset(Struct, frozen=True, kw_only=True):
    """`files` maps each path that may have changed to its reader, or to None if it is gone."""

    at: datetime
    files: dict[str, Reader | None]
    moved: dict[str, str] = {}
    """From new paths to old ones, where the source knows every move and none need be guessed."""
    attribution: Attribution = Attribution()
    merged: dict[str, Attribution] = {}
    """For a merge, the attribution of each file, from the commits that it brought in."""
    commit: str | None = None
    shallow: bool = False
    dates_from: datetime | None = None
    """When its texts were written, if they may be old: those of a note forgotten since then are left out."""
