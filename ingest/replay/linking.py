"""Which edges a note gives, by its fields and its text, given the notes that exist."""

from collections.abc import Iterator
from posixpath import dirname
from typing import NamedTuple

from msgspec import structs

from ...graph.domain.edges import GROUP_EDGES, Basis
from ...graph.domain.ids import group_key
from ...graph.text.references import url_of
from ..causes.citations import Citation
from ..causes.scoring import judge
from ..notes.note import Flaw, Link
from .ledger import Binding, Edge, EdgeKey, Ledger, NoteRecord

MOST_NAMESAKES = 2  # a reference that could be any of more notes than this names none
_TYPES = {
    "follows": ("FOLLOWS",),
    "supersedes": ("FOLLOWS", "SUPERSEDES"),
    "superseded_by": ("FOLLOWS", "SUPERSEDES"),
    "summarizes": ("SUMMARIZES",),
    "link": ("LINKS_TO",),
}
_REVERSED = ("followed_by", "superseded_by")
_DECLARED = (("basis", "declared"), ("confidence", 1.0))


class Linked(NamedTuple):
    edges: tuple[Edge, ...]
    flaws: tuple[Flaw, ...]


def inward_edges(note: NoteRecord, ledger: Ledger) -> tuple[Edge, ...]:
    """The edges that a note declares or states from other notes to itself."""
    edges = [
        Edge(type, found[0].id, note.id, _DECLARED)
        for link in note.links
        if link.kind == "superseded_by" and (found := _resolve(link, note, ledger)) and found[0] is not note
        for type in _TYPES[link.kind]
    ]
    if any(citation.relation in _REVERSED for citation in note.citations):
        edges += [edge for edge in _read_from_text(note, ledger) if edge.target == note.id]
    return tuple(edges)


def outward_edges(note: NoteRecord, ledger: Ledger, basis: Basis) -> Linked:
    """Every edge that leaves a note, whichever end gives it, and what is wrong with the note's own links."""
    edges = [Edge(GROUP_EDGES[key.partition(":")[0]].name, note.id, key) for key in note.groups]
    flaws = []
    causal = {link.targets for link in note.links if link.kind != "link"}
    for link in note.links:
        found = _resolve(link, note, ledger)
        if not found and url_of(link.targets[0]):
            continue  # it is a page on the web
        if link.kind != "link" or link.targets not in causal:  # `follows: "[[b]]"` is two links, and one problem
            flaws += _flaws(link, found)
        if not found:
            if link.kind in ("follows", "supersedes"):
                edges.append(Edge(GROUP_EDGES["missing"].name, note.id, group_key("missing", _name(link))))
        elif link.kind != "superseded_by" and (found[0] is not note or link.kind == "follows"):
            properties = _DECLARED if "FOLLOWS" in _TYPES[link.kind] else ()
            edges += [Edge(type, note.id, found[0].id, properties) for type in _TYPES[link.kind]]
    for targets in note.references:
        if other := _referred_to(targets, note, ledger):
            edges.append(Edge("LINKS_TO", note.id, other.id))
    inward = ledger.given_from(note.id)
    first: dict[EdgeKey, Edge] = {}
    for edge in (*edges, *(edge for edge in inward if edge.properties == _DECLARED)):
        first.setdefault(edge.key, edge)
    if note.citations or inward:
        own = [edge for edge in _read_from_text(note, ledger) if edge.source == note.id]
        _add_read(first, [*own, *inward], note, basis)
    return Linked(tuple(first.values()), tuple(flaws))


def _read_from_text(note: NoteRecord, ledger: Ledger) -> Iterator[Edge]:
    """The edges, from a note or to it, that its prose gives."""
    by_note: dict[NoteRecord, list[Citation]] = {}
    for citation in note.citations:
        if other := _referred_to(citation.targets, note, ledger):
            by_note.setdefault(other, []).append(citation)
    for other, citations in by_note.items():
        if verdict := judge(citations, note, other, len(by_note)):
            relation, basis, confidence, evidence = verdict
            ends, side = ((other.id, note.id), "cause") if relation in _REVERSED else ((note.id, other.id), "effect")
            said = ("basis", basis), ("confidence", confidence), ("evidence", evidence), ("evidence_in", side)
            yield Edge("LIKELY_FOLLOWS" if basis == "likely" else "FOLLOWS", *ends, said)
            if relation.startswith("supersede") and relation not in note.given:
                yield Edge("SUPERSEDES", *ends, said)


def _add_read(edges: dict[EdgeKey, Edge], read: list[Edge], note: NoteRecord, basis: Basis) -> None:
    """A field outranks a sentence, and that a guess. A `follows` field lists all but what is superseded."""
    replacements = {edge.target: edge for edge in reversed(read) if edge.type == "SUPERSEDES"}
    effects = {edge.source for edge in note.inward}
    for edge in sorted(read, key=lambda edge: edge.type == "LIKELY_FOLLOWS"):
        if replacement := replacements.get(edge.target):
            edge = structs.replace(edge, properties=replacement.properties)
        elif "follows" in note.given:
            continue
        is_known = edge.target in effects or any(
            (type, note.id, edge.target) in edges for type in ("FOLLOWS", "SUMMARIZES")
        )
        if edge.type != "LIKELY_FOLLOWS" or (basis == "likely" and not is_known):
            edges.setdefault(edge.key, edge)


def bindings(note: NoteRecord, ledger: Ledger) -> dict[tuple[str, ...], Binding]:
    """What each causal link means, to hold it to that when a namesake appears. They outlast a deletion."""
    if not note.digest:
        return note.bindings
    bound = {}
    for link in (link for link in note.links if link.kind != "link"):
        before = note.bindings.get(link.targets)
        if before and not ledger.notes[before.note].digest:
            bound[link.targets] = before
        elif found := _resolve(link, note, ledger):
            bound[link.targets] = Binding(found[0].id, tuple(sorted(_namesakes(link, note, ledger))))
    return bound


def _resolve(link: Link, note: NoteRecord, ledger: Ledger) -> list[NoteRecord]:
    """The note that a link means, and then any that it might as well mean."""
    found = _named(link.targets, note, ledger)
    if not (binding := note.bindings.get(link.targets)):
        return found
    if bound := _namesakes(link, note, ledger).get(binding.note):
        return [bound, *(other for other in found if other is not bound)]
    if ledger.notes[binding.note].digest:
        return found  # it has given up the name
    return [other for other in found if other.id not in binding.namesakes]


def _named(targets: tuple[str, ...], note: NoteRecord, ledger: Ledger) -> list[NoteRecord]:
    for target in targets:
        if found := ledger.names.resolve(target, note.path, note.naming.series):
            return found
    return []


def _referred_to(targets: tuple[str, ...], note: NoteRecord, ledger: Ledger) -> NoteRecord | None:
    found = _named(targets, note, ledger)
    if not found or note in found:
        return None
    beside = [other for other in found if dirname(other.path) == dirname(note.path)]
    return found[0] if len(beside or found) <= MOST_NAMESAKES else None


def _namesakes(link: Link, note: NoteRecord, ledger: Ledger) -> dict[str, NoteRecord]:
    return {
        id: other
        for target in link.targets
        for id, other in ledger.names.namesakes(target, note.path, note.naming.series).items()
    }


def _flaws(link: Link, found: list[NoteRecord]) -> list[Flaw]:
    if len(found) > 1:
        message = f"{_name(link)!r} could be {found[0].path} (taken) or {found[1].path}; write its path"
        return [Flaw(link.line, "warning", "ambiguous_link", message)]
    if found:
        return []
    if link.kind == "link":
        return [
            Flaw(
                link.line,
                "warning",
                "unwritten_page" if link.wiki else "missing_link",
                f"no note is called {_name(link)!r}",
            )
        ]
    return [
        Flaw(link.line, "error", "missing_cause", f"`{link.kind}` names {_name(link)!r}, but no note is called that")
    ]


def _name(link: Link) -> str:
    return link.targets[0][:200]
