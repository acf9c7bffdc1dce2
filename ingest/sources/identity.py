"""Turns steps, which speak of files, into log entries, which speak of notes."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from itertools import chain
from typing import NamedTuple

from ...graph.digests import digest
from ...graph.results import Problem
from ...graph.vocabulary import DAWN, TICK, layer_id
from ..log.records import Change, Credit, Entry, Moment
from ..notes import Unreadable, identity
from ..replay.ledger import Known, Ledger
from .folder import unreadable
from .renames import Version, match
from .step import Reader, Step


class Held(NamedTuple):
    """The note at a path. `digest` is None if it was deleted there."""

    id: str
    path: str
    digest: str | None
    key: str | None
    committed: bool
    read: Reader


class Tracker:
    """Starts from the ledger, and runs ahead of the graph."""

    def __init__(self, ledger: Ledger, last: datetime | None, stored_text: Callable[[str], str]) -> None:
        self.last = last or DAWN
        self.problems: dict[str, Problem] = {}
        """The files of the latest step that could not be read."""
        self.strays: list[str] = []
        """Paths that are gone though no step will say so. A new file may continue the note at one."""
        self._stored_text = stored_text
        self._live: dict[str, Held | Known] = {note.path: note for note in ledger.notes.values() if note.digest}
        self._graves: dict[str, list[Held | Known]] = {}
        for note in sorted((note for note in ledger.notes.values() if not note.digest), key=lambda note: note.since):
            self._graves.setdefault(note.path, []).append(note)

    def digests(self) -> dict[str, str]:
        """The digest of each live note, by path."""
        return {path: note.digest for path, note in self._live.items() if note.digest}

    def held(self, path: str) -> Held | None:
        """The note at a path, else the one last deleted there."""
        note = self._live.get(path) or next(reversed(self._graves.get(path, ())), None)
        if not isinstance(note, Known):
            return note
        read = partial(self._stored_text, layer_id(note.id, note.number))
        return Held(note.id, path, note.digest, note.key, note.committed, read)

    def entries(self, step: Step, *, force: bool = False) -> Iterator[Entry]:
        """A step that changes nothing gives nothing, unless it is a commit. `force` makes a layer of an equal text."""
        at = max(step.at, self.last + TICK)
        self.problems = {}
        origins = self._origins(step)
        continued = {origin.path for origin in origins.values()}
        for path, origin in origins.items():
            if origin.path != path:
                del self._live[origin.path]

        happened = bool(step.commit)
        for path, read in sorted(step.files.items()):
            ending = [] if path in continued or path in self.problems else self._ending(step, at, path)
            for entry in chain(ending, self._arrival(step, at, path, read, origins.get(path), force) if read else []):
                happened = True
                yield entry
        if happened:
            self.last = at
            yield Moment(at=at, commit=step.commit, head=step.head)

    def _ending(self, step: Step, at: datetime, path: str) -> Iterator[Entry]:
        """The note at a path, if any, goes on in no file."""
        if (was := self.held(path)) and was.digest:
            del self._live[path]
            self._graves.setdefault(path, []).append(was._replace(digest=None, committed=bool(step.commit)))
            yield Change(note=was.id, at=at, path=path, text=None, reason=step.reason, commit=step.commit)
        elif was and not step.files[path]:
            yield from self._credit(step, was)

    def _arrival(
        self, step: Step, at: datetime, path: str, read: Reader, origin: Held | None, force: bool
    ) -> Iterator[Entry]:
        """A file continues its `origin`, else revives the note last deleted at its path, else is a new note."""
        if path in self.problems or (text := self._text(path, read)) is None:
            return
        text_digest = digest(text)
        if origin and (origin.path, origin.digest) == (path, text_digest) and not force:
            yield from self._credit(step, origin)
            return
        source = origin or (self._graves[path].pop() if self._graves.get(path) else None)
        id = source.id if source else digest(path, at.isoformat())
        self._live[path] = Held(id, path, text_digest, identity(text), bool(step.commit), read)
        yield Change(note=id, at=at, path=path, text=text, reason=step.reason, commit=step.commit)

    def _origins(self, step: Step) -> dict[str, Held]:
        """The note that each file continues. Files are read for this only where a rename is possible."""
        present = {path: read for path, read in step.files.items() if read}
        strays = self.strays if present.keys() - self._live.keys() else ()
        live = {path: held for path in (*step.files, *strays) if (held := self.held(path)) and held.digest}
        if live.keys() <= present.keys() and (len(present) == 1 or not any(held.key for held in live.values())):
            return live
        new = {
            path: Version(identity(text), digest(text) if text.strip() else None, partial(_leniently, read))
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

    def _credit(self, step: Step, held: Held) -> Iterator[Credit]:
        if step.commit and not held.committed:
            if held.digest:
                self._live[held.path] = held._replace(committed=True)
            else:
                self._graves[held.path][-1] = held._replace(committed=True)
            yield Credit(note=held.id, commit=step.commit, reason=step.reason)


def _leniently(read: Reader) -> str:
    with suppress(Unreadable):
        return read()
    return ""
