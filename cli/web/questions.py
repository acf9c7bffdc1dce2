"""What the served page asks. Sentences come without their markup, and a note's text as a tree of elements."""

from pathlib import PurePath
from typing import Any

from msgspec import structs

from ...graph.analyst.past import MissingCause, PastLayer, missing_causes, past_layers, stamp
from ...graph.db.values import fields_of
from ...graph.domain.edges import meaning, with_past
from ...graph.domain.ids import note_of
from ...graph.questions import causes, notes
from ...graph.results import Edge, FullNote, Hit, Ref, Result, Search, Trace, Walk
from ...graph.text.markup import readable
from ...graph.view.lookup import find_note
from ...graph.view.view import View
from ...ingest.opening import Graph
from .links import Links
from .markdown import Element, elements, link_names, pieces

MOST_HITS = 20
MOST_LATEST = 40
MOST_CHANGED = 500
MOST_NEIGHBOURS = 200


class Moment(Result, frozen=True, kw_only=True):
    """The last change up to a time: when it was, why, and to which notes; and when those on either side of it were."""

    vault: str
    timezone: str
    at: str | None
    earlier: str | None
    later: str | None
    reason: str | None
    changed: list[str]


class Change(Result, frozen=True, kw_only=True):
    at: str
    change: str
    number: int
    path: str
    title: str
    reason: str | None
    author: str | None


class Latest(Result, frozen=True, kw_only=True):
    changes: list[Change]


class Text(Result, frozen=True, kw_only=True):
    fields: dict[str, Any]
    blocks: list[Element | str]


class Reading(Result, frozen=True, kw_only=True):
    """A note in one version, with the notes next to it then. `links` are paths, by the names that its text uses.

    `text` is None if it was pruned. `before` is the text of the version before, if that was asked for and is kept.
    """

    note: FullNote
    versions: list[PastLayer]
    text: Text | None
    before: Text | None
    links: dict[str, str]
    neighbours: list[Ref]
    edges: list[Edge]
    missing: list[MissingCause]
    outlinks: list[str]
    backlinks: list[str]
    notices: list[str]


class Causes(Result, frozen=True, kw_only=True):
    """A walk, and which of its notes name each missing cause."""

    walk: Walk
    missing: list[MissingCause]


def moment(graph: Graph, *, as_of: str | None = None) -> Moment:
    """Where a time falls among the vault's changes."""

    def ask(view: View) -> Moment:
        [row] = view.ask("pictures/moments", now=view.now, limit=MOST_CHANGED)
        said = list(view.attributions(row["layers"][:1]).values())
        return Moment(
            vault=PurePath(view.vault.source).name,
            timezone=view.vault.calendar.timezone,
            **{key: row[key] and stamp(row[key]) for key in ("at", "earlier", "later")},
            reason=said[0]["reason"] if said else None,
            changed=[note_of(layer) for layer in row["layers"]],
        )

    return graph.answer(ask, as_of=as_of)


def latest(graph: Graph, *, as_of: str | None = None) -> Latest:
    """The last versions recorded, newest first."""

    def ask(view: View) -> Latest:
        rows = {row.pop("id"): row for row in view.ask("pictures/latest", limit=MOST_LATEST)}
        said = view.attributions(rows)
        return Latest(
            changes=[
                Change(at=stamp(row.pop("at")), **row, reason=said[id]["reason"], author=said[id]["author"])
                for id, row in rows.items()
            ]
        )

    return graph.answer(ask, as_of=as_of)


def note(
    graph: Graph, *, note: str, version: int | None = None, changes: bool = False, as_of: str | None = None
) -> Reading:
    """A note to read. A deleted one is given as it last was. With `changes`, the version before comes too."""
    return graph.answer(lambda view: _reading(view, note, version, changes), as_of=as_of)


def walk(graph: Graph, *, note: str, direction: causes.Direction = "why", as_of: str | None = None) -> Causes:
    """What led to a note, or what came of it."""

    def ask(view: View) -> Causes:
        found = readable_walk(causes.walk(view, direction, note))
        ids = [step.id for step in (found.note, *found.notes)]
        return Causes(walk=found, missing=missing_causes(view, ids) if found.missing else [])

    return graph.answer(ask, as_of=as_of)


def search(graph: Graph, *, query: str, as_of: str | None = None) -> Search:
    """The notes that best match some words."""
    found = graph.search(query, limit=MOST_HITS, as_of=as_of)
    hits = [structs.replace(hit, snippet=readable(hit.snippet)) for hit in found.results if isinstance(hit, Hit)]
    return structs.replace(found, results=hits)


def trace(graph: Graph, *, query: str, as_of: str | None = None) -> Trace:
    """The sentences about a topic as they came, changed and went."""
    found = graph.trace(query, as_of=as_of)
    entries = [structs.replace(it, text=readable(it.text), was=it.was and readable(it.was)) for it in found.entries]
    return structs.replace(found, entries=entries)


def readable_walk(found: Walk) -> Walk:
    """With no markup in the sentences that it quotes."""
    return structs.replace(
        found,
        edges=_readable_edges(found.edges),
        reasons=[readable(reason) for reason in found.reasons],
        related=[structs.replace(other, snippet=readable(other.snippet)) for other in found.related],
    )


def _readable_edges(edges: list[Edge]) -> list[Edge]:
    return [structs.replace(edge, evidence=edge.evidence and readable(edge.evidence)) for edge in edges]


def _reading(view: View, name: str, version: int | None, changes: bool) -> Reading:
    found = find_note(view, name, deleted=True)
    versions = past_layers(view, [found.id])[found.id]  # before the view is rewound to one of them
    asked = len(versions) if version is None else version
    if any(layer.number == asked and layer.change == "deleted" for layer in versions):
        version = asked - 1
    shown = notes.get_note(view, name if version is None else f"{name}@{version}")
    earlier = [layer for layer in versions if layer.number < shown.layer and layer.change != "deleted"]
    text = None if shown.pruned else _text(shown.frontmatter, shown.body)
    before = None
    if changes and earlier and not (layer := earlier[-1]).pruned:
        fields = fields_of(view.layers([layer.id], "frontmatter")[layer.id]["frontmatter"])
        before = _text(fields, view.texts([layer.id])[layer.id].body)

    linked = Links(view, [found.id], view.moment).resolve(found.id, shown.path, link_names(text.blocks if text else []))
    [causal] = view.ask("read/links", id=found.id, types=with_past(*meaning("cause")))
    [plain] = view.ask("read/links", id=found.id, types=with_past(*meaning("link", "relation")))
    lists = [*causal.values(), *plain.values()]
    neighbours = view.refs(Ref, dict.fromkeys(id for some in lists for id, _ in some[:MOST_NEIGHBOURS]))
    is_cut = any(some[MOST_NEIGHBOURS:] for some in lists)
    edges = causes.edges_among(view, [shown, *neighbours], "likely")
    return Reading(
        note=structs.replace(shown, text="", body="", frontmatter={}, links=[], backlinks=[], notices=[]),
        versions=versions,
        text=text,
        before=before,
        links={name: target.path for name, target in linked.items()},
        neighbours=neighbours,
        edges=_readable_edges([edge for edge in edges if shown.path in (edge.from_, edge.to)]),
        missing=missing_causes(view, [found.id]),
        outlinks=[path for _, path in plain["links"][:MOST_NEIGHBOURS]],
        backlinks=[path for _, path in plain["backlinks"][:MOST_NEIGHBOURS]],
        notices=[f"Each of these lists stops at {MOST_NEIGHBOURS} notes."] if is_cut else [],
    )


def _text(fields: dict[str, Any], body: str) -> Text:
    return Text(fields=fields, blocks=[block for piece in pieces(body) for block in elements(piece)])
