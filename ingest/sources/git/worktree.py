"""How the files on disk stand to git: which it ignores, which it spells otherwise, and which it stores filtered."""

import os
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path

from .checkout import Checkout, git
from .objects import tree


def is_ignored_folder(root: Path, checkout: Checkout) -> bool:
    """Whether the repository ignores the vault's whole folder, and tracks nothing in it."""
    return bool(checkout.prefix and git(root, "check-ignore", "--no-index", ".", worst=1) and not tracked(root))


def ignored(root: Path, paths: Iterable[str]) -> set[str]:
    """Those of some paths that are untracked, and that the repository's own rules ignore."""
    feed = os.fsencode("".join(f"./{path}\0" for path in paths))
    matched = os.fsdecode(git(root, "check-ignore", "--no-index", "--stdin", "-z", feed=feed, worst=1))
    found = {path.removeprefix("./") for path in matched.split("\0")[:-1]}
    return _untracked(root, found)


def ignored_on(checkout: Checkout, branch: str, paths: Collection[str]) -> set[str]:
    """Those of some paths that are untracked, and that the rules committed on another branch ignore."""
    from pathspec import GitIgnoreSpec

    found: set[str] = set()
    for file, blob in tree(checkout.top, f"refs/heads/{branch}", "").items():
        if (folder := file.removesuffix(".gitignore")) != file and folder[-1:] in "/":
            with suppress(ValueError, re.error):
                rules = GitIgnoreSpec.from_lines(git(checkout.top, "cat-file", "blob", blob).decode().splitlines())
                inside = (path for path in paths if (checkout.prefix + path).startswith(folder))
                found |= {path for path in inside if rules.match_file((checkout.prefix + path).removeprefix(folder))}
    return _untracked(checkout.top / checkout.prefix, found)


def is_uncommitted(root: Path, path: str) -> bool:
    committed = git(root, "rev-parse", "--verify", "--quiet", f"HEAD:./{path}", worst=1).decode().strip()
    return not committed or git(root, "cat-file", "blob", committed).split() != (root / path).read_bytes().split()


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


def _untracked(root: Path, paths: set[str]) -> set[str]:
    known = set(map(_folded, tracked(root))) if paths else set()
    return {path for path in paths if _folded(path) not in known}


def tracked(root: Path) -> list[str]:
    return os.fsdecode(git(root, "ls-files", "-z")).split("\0")[:-1]


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()
