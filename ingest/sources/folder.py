"""The files in the vault's folder, as they are now. No symbolic link is followed, so nothing outside it is read."""

import os
import stat
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ...graph.results import Problem
from ...graph.system.folders import touched_at
from ...graph.text.names import is_note
from ..notes import MAX_NOTE_BYTES, Unreadable, decode
from .selection import Selection, skipped_folder

OTHER_TEXT = (".txt", ".rst", ".org", ".adoc", ".asciidoc", ".textile", ".wiki", ".tex", ".ipynb", ".docx", ".rtf")

Signature = tuple[int, int, int, int]
"""A file's size, inode, and times of modification and of change. The last is one that no tool can set back."""


@dataclass
class Listing:
    files: dict[str, Signature] = field(default_factory=dict)
    problems: dict[str, Problem] = field(default_factory=dict)
    """What could not be looked at. Notes at or under these paths are not taken as deleted."""
    repositories: list[str] = field(default_factory=list)
    """The subfolders that are git repositories or submodules, each with a closing slash."""
    others: Counter[str] = field(default_factory=Counter)
    """How many files of text there are in each format that is not read."""
    listed_at: int = field(default_factory=time.time_ns)

    def report(self, problem: Problem) -> None:
        self.problems[problem.path] = problem

    def hides(self, path: str) -> bool:
        return any(place.as_posix() in self.problems for place in (PurePosixPath(path), *PurePosixPath(path).parents))


def list_folder(root: Path, selection: Selection) -> Listing:
    listing = Listing()
    folders = [""]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(f"{root}/{folder}") as entries:
                for entry in entries:
                    path = folder + entry.name
                    if folder and entry.name == ".git":
                        listing.repositories.append(folder)
                    elif not entry.is_dir(follow_symlinks=False):
                        _list_file(entry, path, selection, listing)
                    elif not skipped_folder(entry.name) and not selection.ignores(f"{path}/"):
                        folders.append(f"{path}/")
        except OSError as error:
            if not folder:
                raise
            listing.report(unreadable(folder[:-1], "unreadable", f"the folder cannot be read ({error.strerror})"))
    return listing


def _list_file(entry: os.DirEntry[str], path: str, selection: Selection, listing: Listing) -> None:
    if entry.is_symlink():
        may_hold_notes = not skipped_folder(entry.name) and not os.path.isfile(entry)  # noqa: PTH113
        if (is_note(path) or may_hold_notes) and not selection.ignores(path):
            message = "symbolic links are not followed; put the notes themselves in the vault"
            listing.report(Problem(path=shown(path), line=None, severity="warning", code="symlink", message=message))
    elif is_note(path) and not selection.ignores(path):
        if not path.isascii() and path != shown(path):
            listing.report(unreadable(path, "unreadable", "its name is not valid UTF-8; rename it"))
            return
        try:
            status = entry.stat(follow_symlinks=False)
        except FileNotFoundError:
            return  # deleted since the folder was read
        listing.files[path] = status.st_size, status.st_ino, status.st_mtime_ns, touched_at(status)
    elif path.lower().endswith(OTHER_TEXT) and not selection.ignores(path):
        listing.others[path[path.rindex(".") :].lower()] += 1


def read_file(root: Path, path: str) -> str:
    """Not blocking on open keeps a named pipe from hanging the run."""
    try:
        with open(f"{root}/{path}", "rb", opener=_open_plainly) as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                raise Unreadable("unreadable", "it is not an ordinary file")
            return decode(file.read() if status.st_size <= MAX_NOTE_BYTES else file.read(MAX_NOTE_BYTES + 1))
    except OSError as error:
        raise Unreadable("unreadable", f"it cannot be read ({error.strerror})") from error


def _open_plainly(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0))


def unreadable(path: str, code: str, message: str) -> Problem:
    return Problem(path=shown(path), line=None, severity="error", code=code, message=message)


def shown(path: str) -> str:
    """A path as text that can be stored, even if it is not valid UTF-8."""
    return path.encode(errors="replace").decode()
