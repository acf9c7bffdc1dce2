"""Reading commits, trees, differences and files from a repository."""

import os
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from ....graph.system.git import git_command, git_environment
from ...notes import MAX_NOTE_BYTES, decode
from .checkout import WITHOUT_HISTORY, GitError, git

Files = dict[str, str | None]
"""Paths to blob ids, or to None for a file that is gone."""


class Commit(NamedTuple):
    id: str
    parents: list[str]
    seconds: int
    author: str
    subject: str


class Difference(NamedTuple):
    """What a commit did to one file. A blob is None where there is no ordinary file."""

    path: str
    before: str | None
    after: str | None


def list_commits(top: Path, *revisions: str) -> list[Commit]:
    """Oldest first."""
    lines = (
        git(top, "rev-list", "--reverse", "--format=%P%x00%ct%x00%an%x00%s", *revisions, "--")
        .decode(errors="replace")
        .split("\n")
    )
    return [
        Commit(first.split()[1], parents.split(), int(seconds or 0), author, subject)
        for first, second in zip(lines[::2], lines[1::2], strict=False)
        for parents, seconds, author, subject in [second.split("\0", 3)]
    ]


def tree(top: Path, commit: str, prefix: str) -> dict[str, str]:
    """The blob of each ordinary file under `prefix`, by its path from there."""
    rows = os.fsdecode(git(top, "ls-tree", "-r", "-z", commit, "--", *_pathspec(prefix))).split("\0")[:-1]
    return {
        path.removeprefix(prefix): about.split()[2]
        for about, path in (row.split("\t", 1) for row in rows)
        if about.startswith("100")
    }


def differences(top: Path, pairs: Iterable[tuple[str, str | None]], prefix: str = "") -> dict[str, list[Difference]]:
    """For each commit and the one to compare it with, the files under `prefix` that differ."""
    if not (feed := "".join(f"{commit} {base or ''}".strip() + "\n" for commit, base in pairs).encode()):
        return {}
    options = "--stdin", "--root", "--raw", "-r", "-z", "--no-abbrev", "--no-renames", "--no-ext-diff", "--no-textconv"
    fields = iter(os.fsdecode(git(top, "diff-tree", *options, "--", *_pathspec(prefix), feed=feed)).split("\0"))
    found: dict[str, list[Difference]] = {}
    files: list[Difference] = []
    for field in fields:
        if not field.startswith(":"):
            files = found.setdefault(field.strip(), [])
            continue
        old_mode, mode, before, after, _ = field[1:].split()
        path = next(fields).removeprefix(prefix)
        if mode.startswith(("100", "000")):  # not a symbolic link or a submodule
            files.append(Difference(path, before if old_mode[:3] == "100" else None, after if mode[0] == "1" else None))
    return found


class Blobs:
    """Reads files' texts from one running git."""

    def __init__(self, asks: IO[bytes], answers: IO[bytes]) -> None:
        self._asks, self._answers = asks, answers

    def text(self, blob: str) -> str:
        """Raises `Unreadable`."""
        self._asks.write(f"{blob}\n".encode())
        self._asks.flush()
        if len(about := self._answers.readline().split()) != 3:
            raise GitError("This clone lacks some old versions of its files; fetch them, ", WITHOUT_HISTORY)
        size = int(about[2])
        data = self._answers.read(min(size, MAX_NOTE_BYTES + 1))
        rest = size + 1 - len(data)
        while rest and (skipped := self._answers.read(min(rest, 1 << 20))):
            rest -= len(skipped)
        if rest:
            raise GitError("git stopped in the middle of a file; run the command again.")
        return decode(data)


@contextmanager
def open_blobs(top: Path) -> Iterator[Blobs]:
    command, pipe = git_command(top, "cat-file", "--batch"), subprocess.PIPE
    with subprocess.Popen(
        command, env=git_environment(), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
    ) as process:
        assert process.stdin and process.stdout
        yield Blobs(process.stdin, process.stdout)


def _pathspec(prefix: str) -> list[str]:
    return [f":(literal){prefix}"] if prefix else []
