"""Which note a name means. Links in notes and NOTE arguments in commands both resolve here."""

import posixpath
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC
from functools import lru_cache
from typing import NamedTuple, Protocol
from urllib.parse import unquote

from .periods import parse_period
from .references import USUAL_SERIES, Numbered, Url, numbered, url_of
from .slugs import slug

SUFFIXES = (".md", ".markdown", ".mdx", ".qmd", ".rmd", ".mdown", ".mkd")
INDEX_PAGES = ("index", "readme", "_index")
_NUMBER = re.compile(r"\d{4}[-._]\d\d[-._]\d\d|(\d+)")  # the digits of a date number nothing
_MOST_DIGITS = 17  # a Zettelkasten id may run to milliseconds
_DISTINCTIVE = re.compile(r"(?=.*\d\d)(?=.*[a-z]).*|(?:[^-_. ]+[-_. ]){2}.+")


class Naming(NamedTuple):
    """What a note is called, besides its path."""

    title: str = ""
    aliases: tuple[str, ...] = ()
    others: tuple[str, ...] = ()
    """Keys that mean it exactly: its own URLs, and the ids of its blocks."""
    series: tuple[str, ...] = ()
    """The series that its number is in, as far as it says."""


class Named(Protocol):
    """A note as the resolver sees it. `names` are its `name_keys`."""

    id: str
    path: str
    naming: Naming
    former_paths: tuple[str, ...]
    names: tuple[str, ...]


def is_note(path: str) -> bool:
    return path.lower().endswith(SUFFIXES)


@lru_cache(maxsize=1024)
def plain(name: str) -> str:
    """A name without its letter case or its `.md`."""
    name = name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold()
    return name.rpartition(".")[0] if name.endswith(SUFFIXES) else name


def file_name(name: str) -> str:
    return plain(name.rpartition("/")[2])


@lru_cache(maxsize=1024)
def page_path(path: str) -> str:
    """A path in plain form; for a folder's index page, the folder's."""
    folder, _, name = plain(path).rpartition("/")
    return folder if folder and name in INDEX_PAGES else plain(path)


def number_of(path: str) -> int | None:
    """The first number in a note's name."""
    found = _NUMBER.search(page_path(path).rpartition("/")[2])
    return int(found[1]) if found and found[1] and len(found[1]) <= _MOST_DIGITS else None


def name_keys(path: str, naming: Naming, former_paths: Iterable[str]) -> tuple[str, ...]:
    """The keys to file a note under. Any name that can mean it has one of them among its `wanted_keys`."""
    keys = [file_name(name) for name in (path, page_path(path), *naming.aliases, *former_paths)]
    keys += [*naming.others, *_loose_names(path, naming)]
    if (number := number_of(path)) is not None:
        keys.append(f"#{number}")
    return tuple(dict.fromkeys(keys))


@lru_cache(maxsize=65536)
def wanted_keys(name: str) -> tuple[str, ...]:
    if url := url_of(name):
        return url.key, *url.parts[-1:], *([f"#{url.request.number}"] if url.request else [])
    keys = [file_name(name.rstrip("/")), *_loose_keys(name)]
    if (number := _number_in(name)) is not None:
        keys.append(f"#{number}")
    return tuple(dict.fromkeys(keys))


class Names[N: Named]:
    """An index of notes by every name they have."""

    def __init__(self, notes: Iterable[N] = ()) -> None:
        self._by_path: dict[str, dict[str, N]] = {}
        self._by_key: dict[str, dict[str, N]] = {}
        self._resolved: dict[tuple[str, str, tuple[str, ...]], list[N]] = {}
        for note in notes:
            self.add(note)

    def add(self, note: N) -> None:
        self._resolved.clear()
        self._by_path.setdefault(plain(note.path), {})[note.id] = note
        for key in note.names:
            self._by_key.setdefault(key, {})[note.id] = note

    def remove(self, note: N) -> None:
        self._resolved.clear()
        del self._by_path[plain(note.path)][note.id]
        for key in note.names:
            del self._by_key[key][note.id]

    def resolve(self, name: str, origin: str = "", series: tuple[str, ...] = ()) -> list[N]:
        """The notes that `name` could mean, nearest first, when the note at `origin`, of these `series`, writes it."""
        asked = _, folder, _ = name, origin.rpartition("/")[0], series
        if (found := self._resolved.get(asked)) is None:
            found = self._resolved[asked] = _nearest(next(filter(None, self._matches(*asked)), []), folder)
        return found

    def namesakes(self, name: str, origin: str, series: Collection[str]) -> dict[str, N]:
        """By id, every note that `name` could mean, even if another is a better match."""
        return {note.id: note for notes in self._matches(name, origin.rpartition("/")[0], series) for note in notes}

    def _filed(self, key: str) -> Collection[N]:
        return self._by_key.get(key, {}).values()

    def _matches(self, name: str, folder: str, series: Collection[str]) -> Iterator[list[N]]:
        """The notes that each rule gives, the best rule first."""
        if url := url_of(name):
            yield from self._by_url(url, series)
            return
        name = name.rstrip("/") or name
        paths = [
            path.lstrip("/") for path in (posixpath.normpath(name if name[:1] == "/" else f"/{folder}/{name}"), name)
        ]
        for path in paths:
            if found := list(self._by_path.get(plain(path), {}).values()):
                yield [note for note in found if path in (note.path, note.path.rpartition(".")[0])] or found

        wanted = plain(name)
        tail = "/" + re.sub(r"^(?:\.{0,2}/)+", "", wanted)
        filed = self._filed(file_name(name))
        yield [note for note in filed if f"/{plain(note.path)}".endswith(tail)]
        yield [note for note in filed if name in note.naming.others or wanted in map(plain, note.naming.aliases)]
        yield [note for note in filed if any(f"/{plain(path)}".endswith(tail) for path in note.former_paths)]
        yield [note for note in filed if page_path(note.path) == plain(paths[0])]
        yield [note for note in filed if f"/{page_path(note.path)}".endswith(tail)]
        if name.isdecimal():
            yield list(self._filed(f"#{_number_in(name)}"))
        elif cited := numbered(name):
            yield self._in_series(cited, series)
        for key in _loose_keys(name):
            yield [note for note in self._filed(key) if key == _loose(file_name(note.path))]
            yield [note for note in self._filed(key) if key in _loose_names(note.path, note.naming)]

    def _by_url(self, url: Url, series: Collection[str]) -> Iterator[list[N]]:
        """A note's own URL; or one that ends in its name, if that is too particular to be some other site's too."""
        if request := url.request:  # others may give it too, as that of an earlier proposal
            yield [note for note in self._filed(url.key) if number_of(note.path) == request.number]
        yield list(self._filed(url.key))
        if request:
            yield self._in_series(request, series)
        for name in url.parts[-1:]:
            notes = [note for note in self._filed(name) if name == file_name(page_path(note.path))]
            if url.parts[1:] and name not in INDEX_PAGES:
                yield [note for note in notes if f"/{page_path(note.path)}".endswith(f"/{url.parts[-2]}/{name}")]
            if _DISTINCTIVE.fullmatch(name):
                yield notes
                yield [note for note in self._filed(name) if len(name) > 15 and name in map(plain, note.naming.aliases)]

    def _in_series(self, cited: Numbered, series: Collection[str]) -> list[N]:
        """A note is in the series that it says. One that is named by its bare number is in the citing note's too."""

        def belongs(note: N) -> bool:
            if cited.series in note.naming.series:
                return True
            is_bare = re.match(r"\d{3}", file_name(page_path(note.path)))
            is_unknown = not (series or note.naming.series) and cited.series in USUAL_SERIES
            return bool(is_bare) and (cited.series in series or is_unknown)

        return list(filter(belongs, self._filed(f"#{cited.number}")))


def _number_in(name: str) -> int | None:
    if name.isdecimal():
        return int(name) if len(name) <= _MOST_DIGITS else None
    return cited.number if (cited := numbered(name)) else None


def _loose(name: str) -> str:
    """Equal for names that differ only in their spaces and punctuation."""
    return slug(unquote(name) if "%" in name else name)


def _loose_names(path: str, naming: Naming) -> list[str]:
    return list(filter(None, map(_loose, (file_name(path), naming.title, *naming.aliases))))


@lru_cache(maxsize=8192)
def _loose_keys(name: str) -> tuple[str, ...]:
    """Of a name that is no file's path. A day, however it is written, names that day's note."""
    if is_note(name) or name.startswith((".", "/")) or not (key := _loose(name)):
        return ()
    with suppress(ValueError):
        if (
            len(name) >= 8
            and name[-2:].isdigit()
            and (day := parse_period(name, UTC)).first_day == day.last_day
            and not day.timed
        ):
            return key, day.first_day.isoformat()
    return (key,)


def _nearest[N: Named](notes: Sequence[N], folder: str) -> list[N]:
    """By the steps up from `folder`, then the steps down."""
    if len(notes) < 2:
        return list(notes)
    here = folder.split("/")

    def distance(note: N) -> tuple[int, int, str]:
        there = note.path.split("/")[:-1]
        shared = len(posixpath.commonprefix([here, there]))
        return -shared, len(there), note.path

    return sorted(notes, key=distance)
