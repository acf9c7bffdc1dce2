"""Keeping out the notes that git ignores."""

from collections.abc import Collection, Iterable
from pathlib import Path

from msgspec import json

from ...graph.domain.errors import RefusedError
from ...graph.domain.messages import some
from ...graph.graph import GraphReader
from ..log.journal import Journal, Position
from ..log.records import Entry, last_changes
from ..settings import SETTINGS_FILE, Settings
from ..sources.git.checkout import Checkout, read_checkout
from ..sources.git.worktree import ignored, is_ignored_folder, is_uncommitted, tracked
from ..sources.selection import Selection


def private_paths(
    root: Path, checkout: Checkout | None, settings: Settings, paths: Collection[str], inner: Iterable[str] = ()
) -> set[str]:
    """Those of some paths that git ignores, and that neither `ignore` nor `include` names.

    `inner` are subfolders that are repositories, with rules of their own.
    """
    found = ignored(root, paths) if checkout and paths else set()
    for folder in inner:
        if (inside := [path.removeprefix(folder) for path in paths if path.startswith(folder)]) and read_checkout(
            root / folder
        ):
            found |= {folder + path for path in ignored(root / folder, inside)}
    selection = Selection(settings)
    return {path for path in found if not (selection.ignores(path) or selection.includes(path))}


def require_shareable(root: Path, checkout: Checkout | None, settings: Settings, log: Iterable[Entry]) -> None:
    """Refuse to send a log with git-ignored notes to an outside server."""
    if checkout:
        refuse_private(private_paths(root, checkout, settings, [path for path, _ in last_changes(log).values()]))


def require_servable(graph: GraphReader, root: Path) -> bool:
    """Refuse a graph that holds git-ignored notes. False if a writer is still at work on it, so that may not last."""
    view = graph.view()
    [row] = view.connection.read("read/every_path")
    checkout = read_checkout(root)
    if checkout and not is_ignored_folder(root, checkout):
        refuse_private(private_paths(root, checkout, json.decode(view.vault.settings, type=Settings), row["paths"]))
    assert graph.home
    return Position(view.vault.frame, view.vault.skip) == Journal(graph.home.journal).end


def refuse_private(paths: Collection[str]) -> None:
    if paths:
        raise RefusedError(
            f"Git ignores {some(paths)}, which others would get; name each under `ignore` in "
            f"{SETTINGS_FILE} to keep it out, or under `include` to share it."
        )


def refuse_private_ignore(root: Path, settings: Settings, shared: Iterable[str]) -> None:
    """One clone's uncommitted settings must not take a tracked note from everyone."""
    if (hidden := set(filter(Selection(settings).ignores, shared)).intersection(tracked(root))) and is_uncommitted(
        root, SETTINGS_FILE
    ):
        raise RefusedError(
            f"{SETTINGS_FILE} would take {some(hidden)} from the outside server, for everyone; commit it, or undo that."
        )
