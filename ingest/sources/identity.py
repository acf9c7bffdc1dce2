"""Turns changes to files into log entries, by deciding which note each file is."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from itertools import chain
from typing import NamedTuple

from ...graph.domain.ids import layer_id
from ...graph.domain.times import EARLIEST, TICK
from ...graph.results import Problem
from ...graph.text.digests import digest
from ..log.records import Change, Entry, Forgotten, LateCommit, Moment
from ..notes import Unreadable, identity
from ..replay.ledger import Ledger, NoteRecord
from .changeset import Changeset, Reader
from .folder import unreadable
from .renames import Version, match, prose_lines


class Tracked(NamedTuple):
    """The note at a path. `digest` is None if it was deleted there."""

    id: str
    path: str
    digest: str | None
    key: str | None
    committed: bool
    read: Reader


class Tracker:
    """Knows which note is at each path. It starts from the ledger, and is updated by each entry that it yields."""

    def __init__(
        self,
        ledger: Ledger,
        last: datetime | None,
        stored_text: Callable[[str], str],
        forgotten: Sequence[Forgotten] = (),
    ) -> None:
        self._forgotten = [(mark.at, set(mark.paths), set(mark.texts), set(mark.lines)) for mark in forgotten]
        self.left_out: set[str] = set()
        """The paths of files that were not recorded, because they are notes that were forgotten."""
        self.last = last or EARLIEST
        self.problems: dict[str, Problem] = {}
        """The files of the latest changeset that could not be read."""
        self.vanished: list[str] = []
        """Paths of missing files that no changeset will list. A new file may be one of them, renamed."""
        self._stored_text = stored_text
        self._live: dict[str, Tracked | NoteRecord] = {note.path: note for note in ledger.notes.values() if note.digest}
        self._deleted: dict[str, list[Tracked | NoteRecord]] = {}
        for note in sorted((note for note in ledger.notes.values() if not note.digest), key=lambda note: note.since):
            self._deleted.setdefault(note.path, []).append(note)

    def digests(self) -> dict[str, str]:
        """The digest of each live note, by path."""
        return {path: note.digest for path, note in self._live.items() if note.digest}

    def held(self, path: str) -> Tracked | None:
        """The note at a path, else the one last deleted there."""
        note = self._live.get(path) or next(reversed(self._deleted.get(path, ())), None)
        if not isinstance(note, NoteRecord):
            return note
        read = partial(self._stored_text, layer_id(note.id, note.number))
        return Tracked(note.id, path, note.digest, note.key, note.committed, read)

    def entries(self, changeset: Changeset, *, force: bool = False) -> Iterator[Entry]:
        """Yields nothing if no note changed, except for a commit. `force` makes a layer of an equal text."""
        at = max(changeset.at, self.last + TICK)
        self.problems = {}
        origins = self._origins(changeset)
        continued = {origin.path for origin in origins.values()}
        for path, origin in origins.items():
            if origin.path != path:
                del self._live[origin.path]

        happened = bool(changeset.commit)
        for path, read in sorted(changeset.files.items()):
            deletion = [] if path in continued or path in self.problems else self._deletion(changeset, at, path)
            for entry in chain(
                deletion, self._new_text(changeset, at, path, read, origins.get(path), force) if read else []
            ):
                happened = True
                yield entry
        if happened:
            self.last = at
            yield Moment(at=at, commit=changeset.commit, shallow=changeset.shallow)

    def _deletion(self, changeset: Changeset, at: datetime, path: str) -> Iterator[Entry]:
        """Record the note at this path as deleted."""
        if (was := self.held(path)) and was.digest:
            del self._live[path]
            self._deleted.setdefault(path, []).append(was._replace(digest=None, committed=bool(changeset.commit)))
            yield _change(changeset, was.id, at, path, None)
        elif was and not changeset.files[path]:
            yield from self._late_commit(changeset, at, was)

    def _new_text(
        self, changeset: Changeset, at: datetime, path: str, read: Reader, origin: Tracked | None, force: bool
    ) -> Iterator[Entry]:
        """A file continues its `origin`, else revives the note last deleted at its path, else is a new note."""
        if path in self.problems or (text := self._text(path, read)) is None:
            return
        text_digest = digest(text)
        if origin and (origin.path, origin.digest) == (path, text_digest) and not force:
            yield from self._late_commit(changeset, at, origin)
            return
        if not origin and self._is_forgotten(changeset, path, text):
            self.left_out.add(path)
            return
        source = origin or (self._deleted[path].pop() if self._deleted.get(path) else None)
        id = source.id if source else digest(path, at.isoformat())
        self._live[path] = Tracked(id, path, text_digest, identity(text), bool(changeset.commit), read)
        yield _change(changeset, id, at, path, text)

    def _is_forgotten(self, changeset: Changeset, path: str, text: str) -> bool:
        """A file from before the forgetting is known by its path or half its prose. A newer one must be a copy."""
        if not self._forgotten:
            return False
        path_digest, text_digest = digest(path), digest(text)
        sizes = {digest(line): len(line) for line in prose_lines(text)} if changeset.dates_from else {}
        for at, paths, texts, lines in self._forgotten:
            is_older = changeset.dates_from and changeset.dates_from <= at
            is_alike = 2 * sum(sizes[line] for line in lines.intersection(sizes)) > sum(sizes.values())
            if is_older and (path_digest in paths or is_alike):
                return True
            if text_digest in texts and (path_digest in paths or prose_lines(text)):
                return True
        return False

    def _origins(self, changeset: Changeset) -> dict[str, Tracked]:
        """The note that each file continues. Files are read for this only where a rename or a swap is possible."""
        present = {path: read for path, read in changeset.files.items() if read}
        vanished = self.vanished if present.keys() - self._live.keys() else ()
        live = {path: held for path in (*changeset.files, *vanished) if (held := self.held(path)) and held.digest}
        if changeset.moved:
            return {new: live[old] for new, old in changeset.moved.items()}
        if live.keys() <= present.keys() and (len(present) == 1 or not live):
            return live
        new = {
            path: Version(identity(text), digest(text) if text.strip() else None, partial(_read_or_blank, read))
            for path, read in present.items()
            if (text := self._text(path, read)) is not None
        }
        old = {
            path: Version(held.key, held.digest, held.read) for path, held in live.items() if path not in self.problems
        }
        return {path: live[origin] for path, origin in match(old, new).items()}

    def _text(self, path: str, read: Reader) -> str | None:
        try:
            return read()
        except Unreadable as error:
            self.problems[path] = unreadable(path, error.code, str(error))
            return None

    def _late_commit(self, changeset: Changeset, at: datetime, held: Tracked) -> Iterator[LateCommit]:
        if changeset.commit and not held.committed:
            if held.digest:
                self._live[held.path] = held._replace(committed=True)
            else:
                self._deleted[held.path][-1] = held._replace(committed=True)
            reason, author = changeset.merged.get(held.path, changeset.attribution)
            yield LateCommit(note=held.id, commit=changeset.commit, at=at, reason=reason, author=author)


def _change(changeset: Changeset, note: str, at: datetime, path: str, text: str | None) -> Change:
    reason, author = changeset.merged.get(path, changeset.attribution)
    return Change(note=note, at=at, path=path, text=text, reason=reason, author=author, commit=changeset.commit)


def _read_or_blank(read: Reader) -> str:
    with suppress(Unreadable):
        return read()
    return ""
