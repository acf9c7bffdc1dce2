"""Running git on a vault that may be someone else's: it writes nothing, fetches nothing and runs no hook."""

import os
import shutil
import subprocess
from pathlib import Path

from .caller import caller

LONGEST_NAME = 1000
_INERT = ["core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.showSignature=false", "protocol.allow=never"]
_PLAIN = ["i18n.logOutputEncoding=UTF-8", "core.excludesFile="]  # the same answers, whoever asks


def git_command(folder: Path | str, *arguments: str) -> list[str]:
    return ["git", "-C", str(folder), *(word for setting in (*_INERT, *_PLAIN) for word in ("-c", setting)), *arguments]


def git_environment() -> dict[str, str]:
    """Without the variables by which a git hook would point us at its own repository."""
    ours = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}
    theirs = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"}
    return {name: value for name, value in caller().environment.items() if name not in theirs} | ours


def run_git(folder: Path | str, *arguments: str, feed: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    command = git_command(folder, *arguments)
    return subprocess.run(command, env=git_environment(), input=feed, capture_output=True, check=False)


def commit_named(folder: Path | str, name: str) -> str | None:
    """The full id of the commit that a tag, branch or other revision names, if it names one."""
    if "\0" in name or len(name) > LONGEST_NAME or not shutil.which("git"):
        return None
    done = run_git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    return done.stdout.decode().strip() if done.returncode == 0 else None
