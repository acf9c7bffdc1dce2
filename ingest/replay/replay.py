"""Derives the graph from the log. The same entries give the same rows, wherever the batches are cut."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

from msgspec import json, structs

from ...graph.db.connection import Row
from ...graph.domain.edges import GROUP_EDGES
from ...graph.domain.ids import group_key, layer_id
from ...graph.text.digests import digest
from ...graph.text.names import Naming, name_keys
from ...graph.text.words import chunk_words
from ..causes.citations import citations
from ..log.records import Branch, Change, Entry, Header, LateCommit, Moment, Rewording
from ..notes import parse
from ..notes.chunks import split
from ..notes.note import ParsedNote
from ..notes.substance import digests
from .batch import Batch
from .ledger import Edge, Ledger, NoteRecord
from .linking import bindings, inward_edges, outward_edges
from .properties import assumed_start, layer_properties, shared_properties

Hidden = Callable[[Change], bool]
"""Whether a layer is of a note that the settings ignore."""


class Replay:
    """Applies entries to a ledger. `midway` means that the last run stopped within a moment."""

    def __init__(self, ledger: Ledger, header: Header, *, midway: bool = False, hidden: Hidden | None = None) -> None:
        self._hidden = hidden
        self._ledger = ledger
        self._header = header
        self._zone = header.settings.zone
        self._batch = Batch()
        self._touched: set[int] = set()
        self._unlinked = set(ledger.notes) if midway else set()
        self._changed_names: set[str] = set()

    def batches(self, entries: Iterable[Entry]) -> Iterator[Batch]:
        """A batch ends before the entry last read, so a run that resumes after the batch starts with that entry."""
        for entry in entries:
            if self._batch.full:
                yield self._cut()
            match entry:
                case Change() if self._hidden and self._hidden(entry):
                    self._hide(entry)
                case Rewording() | LateCommit() if not self._is_shown(entry):
                    pass
                case Branch():
                    self._batch.vault["branch"] = entry.name
                case Change():
                    self._change(entry)
                case Rewording():
                    self._reword(entry)
                case LateCommit():
                    self._late_commit(entry)
                case Moment():
                    yield from self._close_moment(entry)
        yield self._cut()

    def _cut(self) -> Batch:
        batch, self._batch = self._batch, Batch()
        batch.pages = {number: self._ledger.page(number) for number in self._touched}
        self._touched.clear()
        return batch

    def _touch(self, note: NoteRecord) -> NoteRecord:
        self._touched.add(note.page)
        self._unlinked.add(note.id)
        self._batch.vault["midway"] = True
        return note

    # Layers and chunks

    def _hide(self, change: Change) -> None:
        """A note that moves to an ignored path for a time is absent for that time."""
        if (note := self._ledger.notes.get(change.note)) and note.digest:
            self._change(Change(note=note.id, at=change.at, path=note.path, text=None, commit=change.commit))

    def _is_shown(self, entry: Rewording | LateCommit) -> bool:
        """Whether the layer that an entry amends is in the graph."""
        note = self._ledger.notes.get(entry.note)
        return bool(note and (note.digest or (isinstance(entry, LateCommit) and not note.committed)))

    def _change(self, change: Change) -> None:
        ledger, batch, at = self._ledger, self._batch, change.at
        if not ledger.started:
            ledger.started = batch.vault["started"] = at
        first_day = None if at == ledger.started else at.astimezone(self._zone).date()
        note = self._touch(ledger.notes.get(change.note) or ledger.add(change.note, change.path, at, first_day))

        kind = _kind_of(change, note)
        batch.changes[kind] += 1
        if note.digest:
            batch.layers.end(layer_id(note.id, note.number), at)
        if note.pruned:
            batch.vault["pruned_until"] = at
        note.number += 1
        note.pruned = change.pruned is not None
        note.committed = change.commit is not None
        parsed = parse(change.path, change.text or "", self._header.settings)
        note.since = assumed_start(parsed, at) if at == ledger.started else at
        text_digest = None if change.deletes else change.pruned or digest(change.text or "")
        if text_digest and text_digest != note.last_digest:
            note.text_since = at
        was = note.digest, note.unformatted
        self._rename(note, change.path, note.naming if change.deletes else parsed.naming, text_digest)

        layer: Row = {
            "change": kind,
            "recorded_at": at,
            "reason": change.reason,
            "author": change.author,
            "commit": change.commit,
        }
        if change.text is None:
            layer |= self._blank(note, pruned=not change.deletes)
        else:
            layer |= self._describe(note, parsed, change)
            if note.digest != was[0] and note.unformatted == was[1]:
                layer["formatting"] = True
        batch.layers.begin(layer["id"], note.since, layer)
        batch.deleted[note.id] = change.deletes
        if change.deletes:
            batch.layers.end(layer["id"], at)

    def _reword(self, rewording: Rewording) -> None:
        note = self._touch(self._ledger.notes[rewording.note])
        parsed = parse(note.path, rewording.text, self._header.settings)
        self._rename(note, note.path, parsed.naming, digest(rewording.text))
        self._batch.rewordings.append(self._describe(note, parsed, rewording))

    def _late_commit(self, late: LateCommit) -> None:
        note = self._touch(self._ledger.notes[late.note])
        note.committed = True
        self._batch.late_commits.append(
            {
                "id": layer_id(note.id, note.number),
                "commit": late.commit,
                "at": late.at,
                "reason": late.reason,
                "author": late.author,
            }
        )

    def _rename(self, note: NoteRecord, path: str, naming: Naming, text_digest: str | None) -> None:
        """Index the note under its new names, and mark links to its old or new names to be resolved again."""
        was_live, note.digest, note.last_digest = bool(note.digest), text_digest, text_digest or note.last_digest
        if (was_live, note.path, note.naming) == (bool(text_digest), path, naming):
            return
        with self._ledger.renaming(note, was_live):
            self._changed_names.update(before := note.names)
            note.former_paths = tuple(old for old in dict.fromkeys([*note.former_paths, note.path]) if old != path)
            note.path, note.naming = path, naming
            note.names = name_keys(path, naming, note.former_paths)
            note.past_names = tuple(key for key in dict.fromkeys([*note.past_names, *before]) if key not in note.names)
            self._changed_names.update(note.names)

    def _describe(self, note: NoteRecord, parsed: ParsedNote, entry: Change | Rewording) -> Row:
        """Update the note's record from its text. Returns the properties of its layer."""
        note.key, note.flaws = parsed.key, parsed.flaws
        note.links, note.references = parsed.links, parsed.references
        note.groups = tuple(self._group(group.kind, group.slug, group.name) for group in parsed.groups)
        self._ledger.note_links(note)
        shared = shared_properties(note.path, parsed, note.first_day, self._zone)
        self._store_note(note, shared)
        note.given = tuple(sorted(parsed.given))
        note.citations = citations(note.path, parsed) if self._header.settings.basis != "declared" else ()
        if note.day != (day := shared.get("day")):  # a likely cause must not be later than its effect
            note.day = day
            self._changed_names.update(note.names)
        self._batch.text_size += len(parsed.header) + len(parsed.body)
        self._chunk(note, parsed, entry.vector if entry.vector_model == self._header.model else None)
        note.may_have_vector = bool(entry.vector)
        note.unformatted, substance = digests(parsed, self._header.settings)
        own = {"vector": entry.vector, "vector_model": entry.vector_model, "substance": substance}
        own["unformatted"] = note.unformatted
        return self._layer_identity(note) | shared | layer_properties(parsed) | own

    def _blank(self, note: NoteRecord, *, pruned: bool) -> Row:
        """A deletion, or the stub of a pruned layer: no text, so no chunks, groups or links."""
        note.key = note.unformatted = None
        note.links = note.references = note.citations = note.given = note.flaws = note.groups = ()
        self._set_chunks(note, {})
        shared = {"path": note.path, "title": note.naming.title}
        if pruned:
            self._store_note(note, shared)
        return self._layer_identity(note) | shared | {"pruned": pruned or None, "groups": []}

    def _layer_identity(self, note: NoteRecord) -> Row:
        id = layer_id(note.id, note.number)
        return {
            "id": id,
            "note_id": note.id,
            "number": note.number,
            "digest": note.digest,
            "text_since": note.text_since,
        }

    def _store_note(self, note: NoteRecord, shared: Row) -> None:
        self._batch.notes[note.id] = {"id": note.id, "names": note.names + note.past_names, **shared}
        self._batch.problems.pop(note.id, None)
        note.problems = ()  # the node's properties are all replaced

    def _group(self, kind: str, slug: str, name: str) -> str:
        key = group_key(kind, slug)
        self._batch.groups.setdefault(key, {"key": key, "label": GROUP_EDGES[kind].target, "slug": slug, "name": name})
        return key

    def _chunk(self, note: NoteRecord, parsed: ParsedNote, vector: list[float] | None) -> None:
        own = repr(vector) if vector else ""
        pieces = {
            digest(parsed.title, piece.heading or "", piece.text, f"{own}{piece.sections}{piece.day}"): piece
            for piece in split(parsed.outline, parsed.days)
        }
        if vector:
            self._batch.vault["dimensions"] = len(vector)
        kept = set(note.chunks)
        rows = {
            key: {}
            if key in kept
            else {
                "note_id": note.id,
                "key": key,
                "title": parsed.title,
                "heading": piece.heading,
                "text": piece.text,
                "day": piece.day,
                "sections": json.encode(piece.sections).decode() if piece.sections else None,
                "words": chunk_words(parsed.title, piece.heading, piece.text),
                "embedding": vector,
            }
            for key, piece in pieces.items()
        }
        self._set_chunks(note, rows)

    def _set_chunks(self, note: NoteRecord, rows: dict[str, Row]) -> None:
        """`rows` has every chunk of the note's new text; those it has already are empty."""
        for key in note.chunks:
            if key not in rows:
                self._batch.chunks.end((note.id, key), note.since)
        for key, row in rows.items():
            if row:
                self._batch.chunks.begin((note.id, key), note.since, row)
        note.chunks = tuple(rows)

    # Edges, once all of a moment's notes are in

    def _close_moment(self, moment: Moment) -> Iterator[Batch]:
        ledger = self._ledger
        if self._changed_names and len(self._unlinked) < len(ledger.notes):
            self._unlinked |= ledger.linking_to(self._changed_names)
        for id in list(self._unlinked):
            self._link_inward(ledger.notes[id])
        for id in sorted(self._unlinked, key=lambda id: (ledger.notes[id].page, id)):  # a batch touches few pages
            if self._batch.full:
                yield self._cut()
            self._link(ledger.notes[id], moment.at)
        self._unlinked.clear()
        self._changed_names.clear()

        self._batch.vault |= {"moment": moment.at, "midway": False}
        if head := moment.head or moment.commit:
            self._batch.vault["head"] = head
        if moment.shallow:
            self._batch.vault["shallow"] = True
        if moment.commit:
            self._batch.commits.append((moment.commit, moment.at))

    def _link_inward(self, note: NoteRecord) -> None:
        if (edges := inward_edges(note, self._ledger)) != note.inward:
            self._unlinked.update(edge.source for edge in (*edges, *note.inward))
            self._ledger.set_inward(self._touch(note), edges)

    def _link(self, note: NoteRecord, at: datetime) -> None:
        edges, link_flaws = outward_edges(note, self._ledger, self._header.settings.basis)
        problems = note.flaws + link_flaws
        bound = bindings(note, self._ledger)
        if (edges, problems, bound) == (note.edges, note.problems, note.bindings):
            return
        self._touch(note).bindings = bound
        before, after = set(note.edges), set(edges)
        for edge in note.edges:
            if edge not in after:
                self._batch.edges.end(edge.key, at)
        for edge in edges:
            if edge not in before:
                target = self._ledger.notes.get(edge.target, note)
                self._begin(edge, max(note.since, target.since) if at == self._ledger.started else at)
        if problems != note.problems:
            self._batch.problems[note.id] = json.encode(problems).decode() if problems else None
        note.edges, note.problems = edges, problems

    def _begin(self, edge: Edge, at: datetime) -> None:
        kind, _, name = edge.target.partition(":")
        if kind == "missing":
            self._group(kind, name, name)
        self._batch.edges.begin(edge.key, at, structs.asdict(edge))


def _kind_of(change: Change, note: NoteRecord) -> str:
    if change.deletes:
        return "deleted"
    if not note.digest:
        return "added"
    return "changed" if change.path == note.path else "renamed"
