"""What replay remembers: a small record a note, however long its history."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from functools import cached_property
from operator import attrgetter

from msgspec import Struct, msgpack

from ...graph.text.names import Names, Naming, wanted_keys
from ..causes.citations import Citation
from ..notes.note import Flaw, Link

PAGE = 64

EdgeKey = tuple[str, str, str]
"""An edge's type, the id of the note it leaves, and the id of a note or the key of a group."""

Properties = tuple[tuple[str, str | float], ...]


class Edge(Struct, frozen=True, array_like=True, gc=False):
    """An edge, without its times. When its `properties` change, it ends and another begins."""

    type: str
    source: str
    target: str
    properties: Properties = ()

    @property
    def key(self) -> EdgeKey:
        return self.type, self.source, self.target


class Binding(Struct, frozen=True, array_like=True, gc=False):
    """The note that a causal link was taken to mean, and the `namesakes` that it was preferred to."""

    note: str
    namesakes: tuple[str, ...]


class NoteRecord(Struct, array_like=True, gc=False, eq=False):
    """A note as of the last entry replayed. `digest` is None while it is deleted."""

    id: str
    page: int
    path: str
    since: datetime
    """When its current layer began."""
    text_since: datetime
    first_day: date | None
    """The day it was first recorded, unless it was there from the start."""
    number: int = 0
    digest: str | None = None
    last_digest: str | None = None
    """That of its last text, deleted or not."""
    unformatted: str | None = None
    """The digest of its current text without formatting."""
    committed: bool = False
    pruned: bool = False
    key: str | None = None
    """Its header's `id`."""
    naming: Naming = Naming()
    former_paths: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    past_names: tuple[str, ...] = ()
    """Keys that no longer find it, but that a question about the past may use."""
    groups: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    references: tuple[tuple[str, ...], ...] = ()
    citations: tuple[Citation, ...] = ()
    given: tuple[str, ...] = ()
    """The kinds of causal link that it has a field for, which overrides its prose."""
    day: date | None = None
    chunks: tuple[str, ...] = ()
    edges: tuple[Edge, ...] = ()
    """The stored edges that leave it and that hold."""
    inward: tuple[Edge, ...] = ()
    """The edges that it declares or states from other notes to itself, as `superseded_by` does."""
    bindings: dict[tuple[str, ...], Binding] = {}
    """By the targets of each causal link."""
    flaws: tuple[Flaw, ...] = ()
    problems: tuple[Flaw, ...] = ()
    """Its flaws and those of its links, as last stored."""
    may_have_vector: bool = True
    """False where its last layer with text is known to have no vector of the caller's."""


_decode_page = msgpack.Decoder(list[NoteRecord]).decode


class Ledger:
    """All known notes. It is stored in the graph in pages, with each batch, so the two never disagree."""

    def __init__(self, pages: Iterable[bytes] = (), started: datetime | None = None) -> None:
        self.started = started
        self._pages = [_decode_page(page) for page in pages]
        self.notes = {note.id: note for page in self._pages for note in page}
        self._inward: dict[str, list[Edge]] = {}
        for note in self.notes.values():
            for edge in note.inward:
                self._inward.setdefault(edge.source, []).append(edge)

    @property
    def live(self) -> list[NoteRecord]:
        return [note for note in self.notes.values() if note.digest]

    @cached_property
    def names(self) -> Names[NoteRecord]:
        return Names(self.live)

    def add(self, id: str, path: str, at: datetime, first_day: date | None) -> NoteRecord:
        """Begin the record of a new note."""
        if len(self.notes) % PAGE == 0:
            self._pages.append([])
        note = self.notes[id] = NoteRecord(id, len(self._pages) - 1, path, at, at, first_day)
        self._pages[-1].append(note)
        return note

    def page(self, number: int) -> bytes:
        return msgpack.encode(self._pages[number])

    @contextmanager
    def renaming(self, note: NoteRecord, was_live: bool) -> Iterator[None]:
        """Keep `names` up to date while a note's names change."""
        built = "names" in vars(self)
        if built and was_live:
            self.names.remove(note)
        yield
        if built and note.digest:
            self.names.add(note)

    def note_links(self, note: NoteRecord) -> None:
        """Keep `linking_to` up to date with a note's new links."""
        if "_linkers" in vars(self):
            _add_links(note, self._linkers)

    def linking_to(self, keys: Iterable[str]) -> set[str]:
        """The notes whose links may mean something else once these name keys come or go; and perhaps a few more."""
        return {id for key in keys for id in self._linkers.get(key, ())}

    def given_from(self, source: str) -> list[Edge]:
        """The edges that other notes give from `source`."""
        return sorted(self._inward.get(source, ()), key=attrgetter("key"))

    def set_inward(self, note: NoteRecord, edges: tuple[Edge, ...]) -> None:
        for edge in note.inward:
            self._inward[edge.source].remove(edge)
        for edge in edges:
            self._inward.setdefault(edge.source, []).append(edge)
        note.inward = edges

    @cached_property
    def _linkers(self) -> dict[str, set[str]]:
        linkers: dict[str, set[str]] = {}
        for note in self.notes.values():
            _add_links(note, linkers)
        return linkers


def _add_links(note: NoteRecord, linkers: dict[str, set[str]]) -> None:
    for targets in (*(link.targets for link in note.links), *note.references):
        for target in targets:
            for key in wanted_keys(target):
                linkers.setdefault(key, set()).add(note.id)
