"""Which edges a note declares, given the notes that exist."""

from typing import NamedTuple

from ...graph.domain.edges import GROUP_EDGES
from ...graph.domain.ids import group_key
from ...graph.text.references import url_of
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


class Linked(NamedTuple):
    edges: tuple[Edge, ...]
    flaws: tuple[Flaw, ...]


def inward_edges(note: NoteRecord, ledger: Ledger) -> tuple[Edge, ...]:
    """The edges that a note declares from other notes to itself."""
    return tuple(
        Edge(type, found[0].id, note.id)
        for link in note.links
        if link.kind == "superseded_by" and (found := _resolve(link, note, ledger)) and found[0] is not note
        for type in _TYPES[link.kind]
    )


def outward_edges(note: NoteRecord, ledger: Ledger) -> Linked:
    """Every edge that leaves a note, whichever end declares it, and what is wrong with the note's own links."""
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
            edges += [Edge(type, note.id, found[0].id) for type in _TYPES[link.kind]]
    for targets in note.references:
        if 0 < len(found := _named(targets, note, ledger)) <= MOST_NAMESAKES and note not in found:
            edges.append(Edge("LINKS_TO", note.id, found[0].id))
    first: dict[EdgeKey, Edge] = {}
    for edge in (*edges, *ledger.declared_from(note.id)):
        first.setdefault(edge.key, edge)
    return Linked(tuple(first.values()), tuple(flaws))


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
