"""Where the notes of a vault that is a subfolder came from: its folder under another name, or elsewhere."""

import os
import posixpath
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from ....graph.text.names import is_note
from .checkout import git
from .objects import Commit, Difference, differences, tree


class Stretch(NamedTuple):
    """Commits during which the vault's folder had one name, and what each did in it."""

    prefix: str
    commits: list[Commit]
    edits: dict[str, list[Difference]]


def stretches(top: Path, line: list[Commit], prefix: str, *, follow: bool) -> list[Stretch]:
    """Cut a first-parent `line` wherever the folder was renamed, if that is to be followed. Oldest first."""
    edits = differences(top, ((commit.id, next(iter(commit.parents), None)) for commit in line), prefix)
    first = next((at for at, commit in enumerate(line) if _added(edits.get(commit.id, []))), 0)
    if follow and prefix and first and (old := _former_name(top, line[first], prefix, _added(edits[line[first].id]))):
        return [*stretches(top, line[:first], old, follow=True), Stretch(prefix, line[first:], edits)]
    return [Stretch(prefix, line, edits)]


def moved_in(top: Path, stretch: Stretch, *, renamed: bool) -> list[str]:
    """The former paths, from `top`, of notes that moved into the folder. If it was `renamed`, that was no such move."""
    adding = [c for c in stretch.commits[renamed:] if c.parents and _added(stretch.edits.get(c.id, []))]
    moves = _renames(top, adding) if stretch.prefix else []
    return [old for old, new in moves if new.startswith(stretch.prefix) and not old.startswith(stretch.prefix)]


def _added(edits: list[Difference]) -> list[str]:
    return [edit.path for edit in edits if not edit.before and is_note(edit.path)]


def _former_name(top: Path, commit: Commit, prefix: str, added: list[str]) -> str | None:
    """The folder from which a commit moved most of the notes that it added, if it left none there."""
    folders = Counter(
        old.removesuffix(inside)
        for old, new in _renames(top, [commit])
        if new.startswith(prefix) and old.endswith("/" + (inside := new.removeprefix(prefix)))
    )
    for folder, count in folders.most_common(1):
        left = (posixpath.join(folder, path) for path in tree(top, commit.id, folder) if is_note(path))
        if 2 * count > len(added) and all(path.startswith(prefix) for path in left):
            return folder
    return None


def _renames(top: Path, commits: list[Commit]) -> list[tuple[str, str]]:
    """The old and new path of each note that git takes to have been renamed."""
    feed = "".join(f"{commit.id} {commit.parents[0]}\n" for commit in commits).encode()
    options = "--stdin", "--no-commit-id", "-r", "-z", "-M", "--diff-filter=R", "--name-status", "--no-textconv"
    fields = os.fsdecode(git(top, "diff-tree", *options, feed=feed)).split("\0")
    return [(old, new) for old, new in zip(fields[1::3], fields[2::3], strict=False) if is_note(old) and is_note(new)]
