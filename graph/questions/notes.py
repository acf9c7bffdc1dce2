"""Notes and their groups: `list-notes`, the other lists, `timeline` and `get-note`."""

from datetime import date
from typing import Literal

from msgspec import structs

from ..db.values import fields_of, natives
from ..domain.edges import meaning, with_past
from ..domain.filters import Order
from ..domain.ids import GroupKind, group_key
from ..domain.messages import Option, some
from ..results import FullNote, Group, GroupList, Groups, NoteList, Ref, Timeline, TimelinePeriod
from ..search.successors import current_successors
from ..text.headings import find_section
from ..view.lookup import find_note
from ..view.view import View

By = Literal["day", "week", "month", "episode"]


def list_notes(view: View, order: Order, limit: int | None, offset: int) -> NoteList:
    total, ids = view.select(order, offset=offset, limit=limit)
    if offset and ids:
        view.notice(f"Showing {offset + 1:,} to {offset + len(ids):,} of {total:,} notes.")
    elif offset and total:
        view.notice(Option("offset", offset), f" is past the last of {total:,} notes.")
    else:
        view.cut_short(len(ids), total)
    return NoteList(total=total, notes=view.refs(Ref, ids), notices=view.notices)


def list_groups(view: View, kind: GroupKind, limit: int | None) -> GroupList:
    scope = view.scope()
    groups, total = _groups(view, kind, scope, limit, "groups")
    if not total and scope != []:
        field = {"chain": "causal_chain_id", "episode": "episode_id", "tag": "tags"}.get(kind, kind)
        view.notice(f"These notes have no {kind}; a note's `{field}:` field gives it one.")
    return GroupList(total=total, groups=groups, notices=view.notices)


def all_groups(view: View, limit: int | None) -> Groups:
    scope = view.scope()
    kinds: dict[str, GroupKind] = {"projects": "project", "tags": "tag", "entities": "entity"}
    found = {name: _groups(view, kind, scope, limit, name)[0] for name, kind in kinds.items()}
    return Groups(**found, notices=view.notices)


def _groups(
    view: View, kind: GroupKind, scope: list[str] | None, limit: int | None, called: str
) -> tuple[list[Group], int]:
    rows = view.ask("read/groups", prefix=group_key(kind, ""), ids=scope)
    view.cut_short(len(rows[:limit]), len(rows), called)
    return [Group(**natives(row)) for row in rows[:limit]], len(rows)


def timeline(view: View, by: By, limit: int | None) -> Timeline:
    total, ids = view.select("date-asc", limit=limit)
    notes = view.refs(Ref, ids)
    episodes = view.layers(ids, "episodes") if by == "episode" else {}
    periods: dict[str, list[Ref]] = {}
    for note in notes:
        labels = (
            (episodes[note.layer_id]["episodes"] or ["no episode"]) if by == "episode" else [period_label(note, by)]
        )
        for label in labels:
            periods.setdefault(label, []).append(note)
    # Notes in several time zones can come in another order than their days.
    labels = sorted(periods, key=lambda label: label == "no episode") if by == "episode" else sorted(periods)
    view.cut_short(len(notes), total)
    return Timeline(
        periods=[TimelinePeriod(label=label, notes=periods[label]) for label in labels], notices=view.notices
    )


def period_label(note: Ref, by: By) -> str:
    if not note.date:
        return "undated"
    if by == "week":
        year, week, _ = date.fromisoformat(note.date[:10]).isocalendar()
        return f"{year:04}-W{week:02}"
    return note.date[: 7 if by == "month" else 10]


def get_note(view: View, name: str, section: str | None = None) -> FullNote:
    found = find_note(view, name)
    layer = view.layers([found.layer_id], "frontmatter")[found.layer_id]
    text = view.texts([found.layer_id])[found.layer_id]
    [near] = view.ask("read/links", id=found.id, types=with_past(*meaning("cause", "link", "relation")))
    whole, body = text.whole, text.body
    if section is not None:
        extent = find_section(body, section)
        whole = body = body[extent.start : extent.end]
    extras = {
        "text": whole,
        "frontmatter": fields_of(layer["frontmatter"]),
        "body": body,
        "links": [path for _, path in near["links"]],
        "backlinks": [path for _, path in near["backlinks"]],
        "notices": view.notices,
    }
    [note] = view.refs(FullNote, [found.layer_id], {found.layer_id: extras})
    if note.superseded_by:
        current = [ref.path for ref in view.refs(Ref, current_successors(view, [note.id]).get(note.id, ()))]
        later = f"; what holds now is {', '.join(current)}" if current and current != note.superseded_by else ""
        view.notice(f"{note.path} is superseded by {', '.join(note.superseded_by)}{later}.")
        note = structs.replace(note, successors=current)
    if note.stale:
        moved = {shift["now"]: shift["how"] for shift in view.shifts([note.id])["moved"]}
        causes = some(f"{cause.path} ({moved[cause.layer_id]})" for cause in view.refs(Ref, moved))
        view.notice(f"{note.path} is stale: it rests on {causes}.")
    return note
