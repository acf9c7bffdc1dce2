"""Which edges a note declares, given the notes that exist."""

from typing import NamedTuple

from ...graph.domain.edges import GROUPINGS
from ...graph.domain.ids import group_key
from ..notes.note import Flaw, Link
from .ledger import EdgeKey, Ledger, NoteRecord

_TYPES = {
    "follows": ("FOLLOWS",),
    "supersedes": ("FOLLOWS", "SUPERSEDES"),
    "superseded_by": ("FOLLOWS", "SUPERSEDES"),
    "summarizes": ("SUMMARIZES",),
    "link": ("LINKS_TO",),
}


class Declared(NamedTuple):
    edges: tuple[EdgeKey, ...]
    flaws: tuple[Flaw, ...]


def declared(note: NoteRecord, ledger: Ledger) -> Declared:
    edges = [(GROUPINGS[key.partition(":")[0]].edge, note.id, key) for key in note.groups]
    flaws = []
    causal = {link.targets for link in note.links if link.kind != "link"}
    for link in note.links:
        found = next(filter(None, (ledger.names.resolve(target, note.path) for target in link.targets)), [])
        if link.kind != "link" or link.targets not in causal:  # `follows: "[[b]]"` is two links, and one problem
            flaws += _flaws(link, found)
        if not found:
            if link.kind in ("follows", "supersedes"):
                edges.append((GROUPINGS["missing"].edge, note.id, group_key("missing", _name(link))))
        elif found[0] is not note or link.kind == "follows":
            ends = (found[0].id, note.id) if link.kind == "superseded_by" else (note.id, found[0].id)
            edges += [(type, *ends) for type in _TYPES[link.kind]]
    return Declared(tuple(dict.fromkeys(edges)), tuple(flaws))


def _flaws(link: Link, found: list[NoteRecord]) -> list[Flaw]:
    if len(found) > 1:
        message = f"{_name(link)!r} could be {found[0].path} (taken, as the nearest) or {found[1].path}; write its path"
        return [Flaw(link.line, "warning", "ambiguous_link", message)]
    if found:
        return []
    if link.kind == "link":
        return [Flaw(link.line, "warning", "missing_link", f"no note is called {_name(link)!r}")]
    return [
        Flaw(link.line, "error", "missing_cause", f"`{link.kind}` names {_name(link)!r}, but no note is called that")
    ]


def _name(link: Link) -> str:
    return link.targets[0][:200]
