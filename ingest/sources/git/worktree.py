"""How the files on disk stand to git: which it ignores, which it spells otherwise, and which it stores filtered."""

import os
import unicodedata
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from .checkout import Checkout, git


def is_ignored_folder(root: Path, checkout: Checkout) -> bool:
    """Whether the repository ignores the vault's whole folder, and tracks nothing in it."""
    return bool(checkout.prefix and git(root, "check-ignore", "--no-index", ".", worst=1) and not _tracked(root))


def ignored(root: Path, paths: Iterable[str]) -> set[str]:
    """Those of some paths that are untracked, and that the repository's own rules ignore."""
    feed = os.fsencode("".join(f"./{path}\0" for path in paths))
    matched = os.fsdecode(git(root, "check-ignore", "--no-index", "--stdin", "-z", feed=feed, worst=1))
    found = {path.removeprefix("./") for path in matched.split("\0")[:-1]}
    tracked = set(map(_folded, _tracked(root))) if found else set()
    return {path for path in found if _folded(path) not in tracked}


def spellings(tracked: Collection[str], on_disk: Collection[str]) -> dict[str, str]:
    """The name on disk of each file that git has in another letter case or Unicode form."""
    untracked = {_folded(path): path for path in on_disk if path not in tracked}
    return {path: untracked[key] for path in tracked if path not in on_disk and (key := _folded(path)) in untracked}


def filtered(root: Path, paths: Iterable[str], tracked: Collection[str], same: Callable[[str], bool]) -> dict[str, str]:
    """Those of some paths whose history is not their text, each with the name of its filter. No filter is run.

    A filter is harmless if some `tracked` file under it is the `same` in git as on disk.
    """
    if not (found := _filters(root, paths)):
        return {}
    harmless: set[str] = set()
    for path, name in _filters(root, tracked).items():
        if name not in harmless and same(path):
            harmless.add(name)
    return {path: name for path, name in found.items() if name not in harmless}


def _filters(root: Path, paths: Iterable[str]) -> dict[str, str]:
    feed = os.fsencode("".join(f"{path}\0" for path in paths))
    fields = os.fsdecode(git(root, "check-attr", "--stdin", "-z", "filter", feed=feed)).split("\0")
    named = zip(fields[::3], fields[2::3], strict=False)
    return {path: name for path, name in named if name not in ("unspecified", "unset", "set")}


def _tracked(root: Path) -> list[str]:
    return os.fsdecode(git(root, "ls-files", "-z")).split("\0")[:-1]


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()
