"""A vault's git history: the commits on HEAD's first-parent line that have not been seen."""

import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

from ...graph.domain.errors import BackstoryError
from ...graph.domain.messages import Option
from ...graph.system.git import commit_named, git_command, git_environment, run_git
from ..notes import MAX_NOTE_BYTES, decode
from .changeset import Changeset, Reader
from .selection import Selection

PAGE = 500
# Whatever the repository's own configuration says, list files plainly and run no program to compare them.
_DIFF = [
    "--raw",
    "-z",
    "-r",
    "--no-abbrev",
    "--no-renames",
    "--relative",
    "--no-ext-diff",
    "--no-textconv",
    "--no-color",
]


class GitError(BackstoryError):
    code = "git"


class Commit(NamedTuple):
    id: str
    seconds: int
    subject: str


def in_repository(root: Path) -> bool:
    return any((folder / ".git").exists() for folder in (root, *root.parents))


def head_of(root: Path) -> str | None:
    """None where there is no repository, or no commit yet. History that git could give is never silently skipped."""
    if not in_repository(root):
        return None
    if not shutil.which("git"):
        raise GitError(
            "The vault is in a git repository, but git is not on the PATH; install it, or pass ",
            Option("history", "none"),
            ".",
        )
    done = run_git(root, "rev-parse", "--verify", "--quiet", "HEAD^{commit}")
    if done.returncode > 1 and b"not a git repository" not in done.stderr:
        raise _failure(done.stderr)
    return done.stdout.decode().strip() or None


class Repository:
    """Its changesets' readers work until it is closed."""

    def __init__(self, root: Path, selection: Selection) -> None:
        self._root = root
        self._selection = selection
        self._blobs: subprocess.Popen[bytes] | None = None
        self._open = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def unseen(self, head: str, last: str | None, seen: Callable[[list[str]], set[str]]) -> list[Commit]:
        """The commits after the newest that `seen` knows or that `last` contains, oldest first."""
        reachable = last and commit_named(self._root, last)
        log = self._git(
            "rev-list", "--first-parent", "--format=%ct %s", head, *([f"^{last}"] if reachable else []), "--"
        )
        lines = log.decode(errors="replace").split("\n")
        commits = [
            Commit(first.split()[1], int(seconds or 0), subject)
            for first, second in zip(lines[::2], lines[1::2], strict=False)
            for seconds, _, subject in [second.partition(" ")]
        ]
        known = seen([commit.id for commit in commits]) if last else set()
        newest_known = next((at for at, commit in enumerate(commits) if commit.id in known), None)
        if last and not reachable and newest_known is None:
            newest_known = 1  # nothing ties this history to ours, so only its present counts
        return commits[:newest_known][::-1]

    def changesets(
        self, commits: list[Commit], last: str | None, live: list[str], present: datetime
    ) -> Iterator[Changeset]:
        """The first commit counts as its difference from `last`; if git has lost that, from the `live` paths."""
        times = _plausible_times(commits, present)
        for start in range(0, len(commits), PAGE):
            page = commits[start : start + PAGE]
            diffs = self._diffs([commit.id for commit in page[start == 0 :]])
            for number, commit in enumerate(page, start):
                files = diffs.get(commit.id, {}) if number else self._first_diff(commit.id, last, live)
                yield Changeset(at=times[number], files=files, reason=commit.subject or None, commit=commit.id)

    def _first_diff(self, commit: str, last: str | None, live: list[str]) -> dict[str, Reader | None]:
        if last and commit_named(self._root, last):
            return self._parse(self._git("diff-tree", *_DIFF, last, commit))[""]
        nothing = self._git("hash-object", "-t", "tree", "/dev/null").decode().strip()
        return dict.fromkeys(live if last else []) | self._parse(self._git("diff-tree", *_DIFF, nothing, commit))[""]

    def _diffs(self, commits: list[str]) -> dict[str, dict[str, Reader | None]]:
        if not commits:
            return {}
        options = ["--no-walk=unsorted", "--diff-merges=first-parent", "--format=%H"]
        return self._parse(self._git("log", *options, *_DIFF, *commits, "--"))

    def _parse(self, raw: bytes) -> dict[str, dict[str, Reader | None]]:
        """git's raw diffs: each commit's id, then for each file `:modes ids status` and its path."""
        diffs: dict[str, dict[str, Reader | None]] = {"": {}}
        files = diffs[""]
        fields = iter(raw.decode(errors="replace").split("\0"))
        for field in fields:
            if not (field := field.strip()).startswith(":"):
                files = diffs.setdefault(field, {})
            elif (path := next(fields)) in self._selection and "\ufffd" not in path and ".." not in path.split("/"):
                _, mode, _, blob, status = field.split()
                if status == "D":
                    files[path] = None
                elif mode.startswith("100"):  # not a symbolic link or a submodule
                    files[path] = partial(self._read, blob)
        return diffs

    def _read(self, blob: str) -> str:
        if not self._blobs:
            command, pipe = git_command(self._root, "cat-file", "--batch"), subprocess.PIPE
            process = subprocess.Popen(
                command, env=git_environment(), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
            )
            self._blobs = self._open.enter_context(process)
        asks, answers = self._blobs.stdin, self._blobs.stdout
        assert asks and answers
        asks.write(f"{blob}\n".encode())
        asks.flush()
        if len(about := answers.readline().split()) != 3:
            raise GitError(
                "This clone lacks some old versions of its files; fetch them, or pass ", Option("history", "none"), "."
            )
        size = int(about[2])
        data = answers.read(min(size, MAX_NOTE_BYTES + 1))
        rest = size + 1 - len(data)
        while rest and (skipped := answers.read(min(rest, 1 << 20))):
            rest -= len(skipped)
        if rest:
            raise GitError("git stopped in the middle of a file; run the command again.")
        return decode(data)

    def _git(self, *arguments: str) -> bytes:
        done = run_git(self._root, *arguments)
        if done.returncode:
            raise _failure(done.stderr)
        return done.stdout


def _plausible_times(commits: list[Commit], present: datetime) -> list[datetime]:
    """A commit dated in the future takes the time of the next that is not, else the present."""
    times, following = [], present
    for commit in reversed(commits):
        if commit.seconds <= present.timestamp():
            following = datetime.fromtimestamp(commit.seconds, UTC)
        times.append(following)
    return times[::-1]


def _failure(stderr: bytes) -> GitError:
    said = stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
    return GitError(
        f"git cannot read the vault's history ({said}); put that right, or pass ", Option("history", "none"), "."
    )
