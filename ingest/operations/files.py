"""The only code that changes a file in a vault, and the check that keeps it inside."""

import os
import stat
from pathlib import Path, PurePosixPath

from ...graph.domain.errors import RefusedError
from ...graph.system.folders import replacing
from ...graph.text.names import is_note


def path_inside(root: Path, path: str) -> str:
    """`path` in its plain form, if it stays in the vault. A name with no suffix gains `.md`."""
    given = PurePosixPath(path.replace("\\", "/"))
    if given.is_absolute() or ".." in given.parts or not given.parts or not path.isprintable():
        raise RefusedError(f"{path!r} is not a path inside the vault; give one from its root, such as notes/plan.md.")
    if not is_note(given.name):
        if given.suffix[1:].isalpha():
            raise RefusedError(f"{path} is not a Markdown file; end its name with .md.")
        given = given.with_name(f"{given.name}.md")
    if Path(os.path.realpath(root / given)) != root / given:
        raise RefusedError(f"{path} goes through a symbolic link; give the file's real path in the vault.")
    return given.as_posix()


def save(file: Path, text: str) -> None:
    """A file keeps its permissions, its line ends and its byte-order mark."""
    file.parent.mkdir(parents=True, exist_ok=True)
    exists = file.exists()
    old = file.read_bytes() if exists else b""
    text = text.replace("\n", "\r\n") if b"\r\n" in old else text
    with replacing(file, 0o666) as new:
        if exists:
            os.fchmod(new.fileno(), stat.S_IMODE(file.stat().st_mode))
        new.write(text.encode("utf-8-sig" if old.startswith(b"\xef\xbb\xbf") else "utf-8"))
