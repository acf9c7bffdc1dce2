"""Which note a name means. Links in notes and NOTE arguments in commands both resolve here."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, Protocol, TypeVar

SUFFIXES = (".md", ".markdown")
_NUMBER = re.compile(r"\d{4}[-.]\d\d[-.]\d\d|(\d{1,9})")  # the digits of a date number nothing
RECORD_PREFIX = r"(?i:adr|rfc|eip|pep)[-_ #]*"
"""A name such as `ADR-15` also means the note numbered 15."""


class Named(Protocol):
    """A note as the resolver sees it. `names` are its `name_keys`."""

    id: str
    path: str
    aliases: tuple[str, ...]
    former_paths: tuple[str, ...]
    names: tuple[str, ...]


N = TypeVar("N", bound=Named)


def is_note(path: str) -> bool:
    return path.lower().endswith(SUFFIXES)


def plain(name: str) -> str:
    """A name without its letter case or its `.md`."""
    name = name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold()
    return name.rpartition(".")[0] if name.endswith(SUFFIXES) else name


def file_name(name: str) -> str:
    return plain(name.rpartition("/")[2])


def name_keys(path: str, aliases: Iterable[str], former_paths: Iterable[str]) -> tuple[str, ...]:
    """The keys to file a note under. Any name that can mean it has one of them among its `wanted_keys`."""
    keys = [file_name(name) for name in (path, *aliases, *former_paths)]
    if (number := _NUMBER.search(keys[0])) and number[1]:
        keys.append(f"#{int(number[1])}")
    return tuple(dict.fromkeys(keys))


def wanted_keys(name: str) -> tuple[str, ...]:
    key = file_name(name)
    return (key, f"#{int(key)}") if key.isdecimal() and len(key) < 10 and "/" not in name else (key,)


class Names(Generic[N]):
    """An index of notes by every name they have."""

    def __init__(self, notes: Iterable[N] = ()) -> None:
        self._by_path: dict[str, dict[str, N]] = {}
        self._by_key: dict[str, dict[str, N]] = {}
        for note in notes:
            self.add(note)

    def add(self, note: N) -> None:
        self._by_path.setdefault(plain(note.path), {})[note.id] = note
        for key in note.names:
            self._by_key.setdefault(key, {})[note.id] = note

    def remove(self, note: N) -> None:
        del self._by_path[plain(note.path)][note.id]
        for key in note.names:
            del self._by_key[key][note.id]

    def resolve(self, name: str, origin: str = "") -> list[N]:
        """The notes that `name` could mean when the note at `origin` writes it, nearest first."""
        folder = origin.rpartition("/")[0]
        return _nearest(next(filter(None, self._matches(name, folder)), []), folder)

    def namesakes(self, name: str, origin: str) -> dict[str, N]:
        """By id, every note that `name` could mean, even if another is a better match."""
        return {note.id: note for notes in self._matches(name, origin.rpartition("/")[0]) for note in notes}

    def _matches(self, name: str, folder: str) -> Iterator[list[N]]:
        """The notes that each rule gives, the best rule first."""
        for path in (posixpath.normpath(f"/{folder}/{name}" if name[:1] != "/" else name), name):
            path = path.lstrip("/")
            if found := list(self._by_path.get(plain(path), {}).values()):
                yield [note for note in found if path in (note.path, note.path.rpartition(".")[0])] or found

        key, *number = wanted_keys(name)
        wanted = plain(name)
        tail = "/" + re.sub(r"^(?:\.{0,2}/)+", "", wanted)
        filed = self._by_key.get(key, {}).values()
        yield [note for note in filed if f"/{plain(note.path)}".endswith(tail)]
        yield [note for note in filed if any(plain(alias) == wanted for alias in note.aliases)]
        yield [note for note in filed if any(f"/{plain(path)}".endswith(tail) for path in note.former_paths)]
        yield [note for key in number for note in self._by_key.get(key, {}).values()]


def _nearest(notes: Sequence[N], folder: str) -> list[N]:
    """By the steps up from `folder`, then the steps down."""
    if len(notes) < 2:
        return list(notes)
    here = folder.split("/")

    def distance(note: N) -> tuple[int, int, str]:
        there = note.path.split("/")[:-1]
        shared = len(posixpath.commonprefix([here, there]))
        return -shared, len(there), note.path

    return sorted(notes, key=distance)
