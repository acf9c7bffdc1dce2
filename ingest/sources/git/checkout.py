"""What is checked out, and the questions about branches that follow from that."""

import os
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from ....graph.domain.errors import BackstoryError
from ....graph.domain.messages import Option
from ....graph.system.git import run_git

OLDEST_GIT = (2, 31)
USUAL_BRANCHES = ("main", "master", "trunk")
WITHOUT_HISTORY = "or pass ", Option("history", "none"), "."


class GitError(BackstoryError):
    code = "git"


def git(folder: Path, *arguments: str, feed: bytes = b"", worst: int = 0) -> bytes:
    """git's output. An exit status over `worst` is an error."""
    done = run_git(folder, *arguments, feed=feed)
    if 0 <= done.returncode <= worst:
        return done.stdout
    version = tuple(map(int, re.findall(rb"\d+", run_git(folder, "--version").stdout)[:2]))
    if version and version < OLDEST_GIT:
        found, needed = (".".join(map(str, numbers)) for numbers in (version, OLDEST_GIT))
        raise GitError(f"This is git {found}, and Backstory needs {needed} or later; upgrade it, ", WITHOUT_HISTORY)
    said = done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
    raise GitError(f"git cannot read the vault's history ({said}); put that right, ", WITHOUT_HISTORY)


class Checkout(NamedTuple):
    """`head` is None before the first commit, and `branch` while HEAD is detached."""

    top: Path
    prefix: str
    """The vault's folder from `top`, with a closing slash; empty if they are the same."""
    git_folder: Path
    shallow: bool
    head: str | None
    branch: str | None

    @property
    def is_merging(self) -> bool:
        """Whether the working tree holds part of another commit."""
        return any((self.git_folder / f"{kind}_HEAD").exists() for kind in ("MERGE", "CHERRY_PICK", "REVERT"))

    def contains(self, commit: str) -> bool:
        """Whether a commit is HEAD or one of its ancestors."""
        return commit == self.head or bool(self.head and self.is_ancestor(commit, self.head))

    def is_ancestor(self, earlier: str, later: str) -> bool:
        return run_git(self.top, "merge-base", "--is-ancestor", earlier, later).returncode == 0

    def branches(self, holding: str | None = None) -> list[str]:
        """The local branches, or those that hold a commit. The likeliest to be the main line comes first."""
        listed = run_git(
            self.top, "for-each-ref", "--format=%(refname)", *(["--contains", holding] if holding else []), "refs/heads"
        )
        names = [name.removeprefix("refs/heads/") for name in listed.stdout.decode(errors="replace").split()]
        return sorted(names, key=lambda name: (name not in USUAL_BRANCHES, name != self.branch))

    def tips(self) -> dict[str, int]:
        """Each commit that the branch has pointed to in this clone, and when it first did, in seconds."""
        ref = f"refs/heads/{self.branch}" if self.branch else "HEAD"
        log = run_git(self.top, "log", "--walk-reflogs", "--date=unix", "--format=%H %gd", ref, "--").stdout
        return {sha: int(at) for sha, at in re.findall(r"(?m)^(\w+) .*\{(\d+)\}$", log.decode(errors="replace"))}


def read_checkout(root: Path) -> Checkout | None:
    """None outside a repository. History that git could give is never silently skipped."""
    if not any((folder / ".git").exists() for folder in (root, *root.parents)):
        return None
    if not shutil.which("git"):
        raise GitError("The vault is in a git repository, but git is not on the PATH; install it, ", WITHOUT_HISTORY)
    asked = "rev-parse", "--show-toplevel", "--show-prefix", "--absolute-git-dir", "--is-shallow-repository"
    done = run_git(root, *asked)
    if b"not a git repository" in done.stderr:
        return None
    top, prefix, folder, shallow, _ = os.fsdecode(git(root, *asked) if done.returncode else done.stdout).split("\n")
    head = git(root, "rev-parse", "--verify", "--quiet", "HEAD^{commit}", worst=1).decode().strip()
    branch = git(root, "symbolic-ref", "--quiet", "HEAD", worst=1).decode(errors="replace").strip()
    return Checkout(
        Path(top), prefix, Path(folder), shallow == "true", head or None, branch.removeprefix("refs/heads/") or None
    )
