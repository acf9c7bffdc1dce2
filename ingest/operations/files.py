"""The only code that changes a file in a vault, and the check that keeps it inside."""

import errno
import io
import os
import shutil
import signal
import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Literal

from ...graph.domain.errors import ConflictError, RefusedError
from ...graph.system.folders import replacing
from ...graph.text.names import is_note
from ..notes import Unreadable, decode


def path_inside(root: Path, path: str) -> str:
    """`path` in its plain form, if it stays in the vault. A name with no suffix gains `.md`."""
    given = PurePosixPath(path.replace("\\", "/"))
    if given.is_absolute() or ".." in given.parts or not given.parts or not path.isprintable():
        raise RefusedError(f"{path!r} is not a path inside the vault; give one from its root, such as notes/plan.md.")
    if not is_note(given.name):
        if given.suffix[1:].isalpha():
            raise RefusedError(f"{path} is not a Markdown file; end its name with .md.")
        given = given.with_name(f"{given.name}.md")
    if sys.platform == "win32" and os.path.isreserved(f"./{given}"):  # or "c:" would pass as a drive
        raise RefusedError(f"Windows allows no file called {path}; choose another name.")
    if Path(os.path.realpath(root / given)) != root / given:
        raise RefusedError(f"{path} goes through a symbolic link; give the file's real path in the vault.")
    return given.as_posix()


class ChangedError(ConflictError):
    """A file is no longer as it was read."""


@contextmanager
def saving(file: Path, old: str | None, text: str) -> Iterator[None]:
    """Change a file from `old`, or from not existing, to `text`. Raises `ChangedError` if it is not so any more.

    It keeps its owner, permissions, line ends and byte-order mark. What another program writes at the very moment that
    the file is replaced goes to the old one, and is put back once the caller is done.
    """
    changed = ChangedError(f"{file.name} keeps changing while it is being written; try again when it is at rest.")
    if old is None:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            _append(file, text.encode(), "xb")
        except FileExistsError:
            raise changed from None
        yield
        return
    try:
        is_held = _is_open_for_writing(file)
        original = file.open("r+b", buffering=0)
    except FileNotFoundError:
        raise changed from None
    with original:
        was = original.read()
        if not _says(was, old):
            raise changed
        new = (text.replace("\n", "\r\n") if b"\r\n" in was else text).encode(
            "utf-8-sig" if was.startswith(BOM_UTF8) else "utf-8"
        )
        if new.startswith(was):
            _append(file, new[len(was) :])
            yield
            return
        if is_held:
            raise _held_open(file)
        status = os.fstat(original.fileno())
        with replacing(file) as draft:
            _copy_ownership(file, status, Path(draft.name))
            draft.write(new)
            draft.flush()
            os.fsync(draft.fileno())  # the slow part, so it comes before the last look
            if _reread(original) != was or not os.path.samestat(status, file.stat()):
                raise changed
            _let_go(original)
        try:
            yield
        finally:
            if not original.closed and (late := _reread(original)) != was:
                _append(file, late.removeprefix(was), "ab" if late.startswith(was) else "wb")


@contextmanager
def removing(file: Path, old: str) -> Iterator[None]:
    """Remove a file that says `old`. If another program writes to it meanwhile, it comes back with that."""
    changed = ChangedError(f"{file.name} changed while it was being deleted; read it again, then delete it.")
    try:
        is_held = _is_open_for_writing(file)
        original = file.open("rb", buffering=0)
    except FileNotFoundError:
        raise changed from None
    with original:
        if is_held:
            raise _held_open(file)
        was = original.read()
        if not (_says(was, old) and os.path.samestat(os.fstat(original.fileno()), file.stat())):
            raise changed
        _let_go(original)
        file.unlink()
        yield
        if not original.closed and (late := _reread(original)) != was:
            _append(file, late)


def move_file(old: Path, new: Path) -> None:
    """Never over another file."""
    new.parent.mkdir(parents=True, exist_ok=True)
    if os.path.lexists(new) and not is_same_file(old, new):
        raise ConflictError(f"There is a file {new.name} there already; choose another path.")
    old.rename(new)


def is_same_file(one: Path, other: Path) -> bool:
    """Whether two paths spell one name, as they can on a disk that ignores case."""
    return other.exists() and one.exists() and one.samefile(other) and one.stat().st_nlink == 1


def _let_go(original: io.FileIO) -> None:
    """Windows replaces or deletes no file that anyone has open, so nothing can be written to the old one later."""
    if sys.platform == "win32":
        original.close()


def _held_open(file: Path) -> ChangedError:
    return ChangedError(f"Another program has {file.name} open for writing; try again when it has finished.")


def _is_open_for_writing(file: Path) -> bool:
    """Its writer would go on writing to the old file. Only Linux can tell, by refusing a lease."""
    if sys.platform != "linux":
        return False
    import fcntl

    with file.open("rb") as opened:
        try:
            fcntl.fcntl(opened, fcntl.F_SETSIG, signal.SIGURG)  # a broken lease would otherwise end this process
            fcntl.fcntl(opened, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except OSError as error:
            return error.errno == errno.EAGAIN
    return False


def _says(data: bytes, text: str) -> bool:
    with suppress(Unreadable):
        return decode(data) == text
    return False


def _reread(file: io.FileIO) -> bytes:
    file.seek(0)
    return file.read()


def _append(file: Path, data: bytes, mode: Literal["ab", "xb", "wb"] = "ab") -> None:
    with file.open(mode) as opened:
        opened.write(data)
        opened.flush()
        os.fsync(opened.fileno())


def _copy_ownership(file: Path, status: os.stat_result, draft: Path) -> None:
    if status.st_nlink > 1:
        raise RefusedError(f"{file.name} has other hard links, which a rewrite would part from it; edit it by hand.")
    try:
        if (status.st_uid, status.st_gid) != ((made := draft.stat()).st_uid, made.st_gid):
            shutil.chown(draft, status.st_uid, status.st_gid)
    except PermissionError:
        raise RefusedError(f"{file.name} has another owner, which a rewrite would change; edit it by hand.") from None
    shutil.copymode(file, draft)
