"""Turns steps, which speak of files, into log entries, which speak of notes."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import NamedTuple

from ...graph.digests import digest
from ...graph.results import Problem, layer_id
from ...graph.vocabulary import DAWN, TICK
from ..log.records import Change, Credit, Entry, Moment
from ..notes import Unreadable, identity
from ..replay.ledger import Known, Ledger
from .folder import unreadable
from .renames import Version, match
from .step import Reader, Step


class Held(NamedTuple):
    """The note at a path. `digest` is None if it was deleted there."""

    id: str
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
        return Held(note.id, note.digest, note.key, note.committed, read)

    def entries(self, step: Step, *, force: bool = False) -> Iterator[Entry]:
        """A step that changes nothing gives nothing, unless it is a commit. `force` makes a layer of an equal text."""
        at = max(step.at, self.last + TICK)
        self.problems = {}
        before = {path: held for path in step.files if (held := self.held(path))}
        origins = self._origins(step, before)
        continued = set(origins.values())
        happened = bool(step.commit)

        for path, read in sorted(step.files.items()):
            was = before.get(path)
            if was and was.digest and path not in continued and path not in self.problems:
                happened = True
                del self._live[path]
                self._graves.setdefault(path, []).append(was._replace(digest=None, committed=bool(step.commit)))
                yield Change(note=was.id, at=at, path=path, text=None, reason=step.reason, commit=step.commit)
            elif path in continued and origins.get(path) != path:
                del self._live[path]
            elif was and not was.digest and not read:
                yield from self._credit(step, path, was)

            if not read or path in self.problems or (text := self._text(path, read)) is None:
                continue
            source = before[origins[path]] if path in origins else was if was and not was.digest else None
            text_digest = digest(text)
            if source and origins.get(path) == path and source.digest == text_digest and not force:
                yield from self._credit(step, path, source)
                continue
            happened = True
            id = source.id if source else digest(path, at.isoformat())
            if source and not source.digest:
                self._graves[path].pop()
            self._live[path] = Held(id, text_digest, identity(text), bool(step.commit), read)
            yield Change(note=id, at=at, path=path, text=text, reason=step.reason, commit=step.commit)

        if happened:
            self.last = at
            yield Moment(at=at, commit=step.commit, head=step.head)

    def _origins(self, step: Step, before: dict[str, Held]) -> dict[str, str]:
        """New path to old path. Files are read for it only where a rename is possible."""
        live = {path: held for path, held in before.items() if held.digest}
        present = {path: read for path, read in step.files.items() if read}
        if live.keys() <= present.keys() and (len(present) == 1 or not any(held.key for held in live.values())):
            return {path: path for path in live}
        new = {
            path: Version(identity(text), digest(text) if text.strip() else None, partial(_leniently, read))
            for path, read in present.items()
            if (text := self._text(path, read)) is not None
        }
        old = {
            path: Version(held.key, held.digest, held.read) for path, held in live.items() if path not in self.problems
        }
        return match(old, new)

    def _text(self, path: str, read: Reader) -> str | None:
        try:
            return read()
        except Unreadable as error:
            self.problems[path] = unreadable(path, error.code, str(error))
            return None

    def _credit(self, step: Step, path: str, held: Held) -> Iterator[Credit]:
        if step.commit and not held.committed:
            if held.digest:
                self._live[path] = held._replace(committed=True)
            else:
                self._graves[path][-1] = held._replace(committed=True)
            yield Credit(note=held.id, commit=step.commit, reason=step.reason)


def _leniently(read: Reader) -> str:
    with suppress(Unreadable):
        return read()
    return ""
