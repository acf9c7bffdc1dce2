"""Searches, lists and states."""

from collections.abc import Iterator

from ...graph.results import GroupHit, GroupList, Hit, NoteList, Search, State, Timeline
from .text import bold, cite, clean, count, dim, flow, lines, listing, table


@lines.register
def _search(search: Search) -> Iterator[str]:
    for rank, hit in enumerate(search.results, 1):
        if rank > 1:
            yield ""
        if isinstance(hit, Hit):
            written = f"written {hit.written}" if hit.date and hit.written != hit.date[:10] and hit.written else ""
            yield from flow([*cite(hit), dim(f"layer {hit.layer}"), dim(written)], f"{rank:2}. ", "    ")
            under = (
                f"{hit.heading}:" if hit.heading and hit.heading != hit.title and hit.heading not in hit.snippet else ""
            )
            if hit.snippet:
                yield from flow([dim(clean(under)), *clean(hit.snippet).split()], "    ", "    ", " ")
        elif isinstance(hit, GroupHit):
            yield f"{rank:2}. {bold(clean(hit.slug))}"
            yield from listing(hit.notes, "    ")


@lines.register
def _notes(found: NoteList) -> Iterator[str]:
    return listing(found.notes)


@lines.register
def _groups(found: GroupList) -> Iterator[str]:
    def span(first: object, last: object) -> str:
        return "" if not first else str(first) if first == last else f"{first} to {last}"

    return table(
        [
            (
                bold(clean(g.slug)),
                count(g.notes, "note"),
                dim(span(g.first, g.last)),
                clean(g.name if g.name != g.slug else ""),
            )
            for g in found.groups
        ]
    )


@lines.register
def _timeline(timeline: Timeline) -> Iterator[str]:
    for period in timeline.periods:
        yield bold(clean(period.label))
        yield from listing(period.notes, "  ")


@lines.register
def _state(state: State) -> Iterator[str]:
    if state.snapshots:
        yield bold("Latest snapshots")
        yield from listing(state.snapshots, "  ")
        yield bold("Not covered by them" if state.notes else "They cover every other note.")
    yield from listing(state.notes, "  " if state.snapshots else "")
