"""Notes and their groups: `list-notes`, the other lists, `timeline` and `get-note`."""

from datetime import date
from typing import Literal

from ..filters import Order
from ..lookup import find_note
from ..reading import Reading
from ..results import FullNote, Group, GroupList, NoteList, Ref, Timeline, TimelinePeriod
from ..stored import fields_of, natives, text_of
from ..vocabulary import GroupKind, ever, group_key

By = Literal["day", "week", "month", "episode"]


def list_notes(reading: Reading, order: Order, limit: int | None, offset: int) -> NoteList:
    total, ids = reading.select(order, offset=offset, limit=limit)
    if offset and total:
        shown = f"Showing {offset + 1:,} to {offset + len(ids):,}" if ids else f"--offset {offset} is past the last"
        reading.notice(f"{shown} of {total:,} notes.")
    else:
        reading.cut_short(len(ids), total)
    return NoteList(total=total, notes=reading.refs(Ref, ids), notices=reading.notices)


def list_groups(reading: Reading, kind: GroupKind, limit: int | None) -> GroupList:
    scope = reading.scope()
    rows = reading.ask("read/groups", prefix=group_key(kind, ""), ids=scope)
    if not rows and scope != []:
        field = {"chain": "causal_chain_id", "episode": "episode_id", "tag": "tags"}.get(kind, kind)
        reading.notice(f"These notes have no {kind}; a note's `{field}:` field gives it one.")
    groups = [Group(**natives(row)) for row in rows[:limit]]
    reading.cut_short(len(groups), len(rows), "groups")
    return GroupList(total=len(rows), groups=groups, notices=reading.notices)


def timeline(reading: Reading, by: By, limit: int | None) -> Timeline:
    total, ids = reading.select("date-asc", limit=limit)
    notes = reading.refs(Ref, ids)
    episodes = reading.layers(ids, "episodes") if by == "episode" else {}
    periods: dict[str, list[Ref]] = {}
    for note in notes:
        labels = (episodes[note.layer_id]["episodes"] or ["no episode"]) if by == "episode" else [_label(note, by)]
        for label in labels:
            periods.setdefault(label, []).append(note)
    # Notes in several time zones can come in another order than their days.
    labels = sorted(periods, key=lambda label: label == "no episode") if by == "episode" else sorted(periods)
    reading.cut_short(len(notes), total)
    return Timeline(
        periods=[TimelinePeriod(label=label, notes=periods[label]) for label in labels], notices=reading.notices
    )


def _label(note: Ref, by: By) -> str:
    if not note.date:
        return "undated"
    if by == "week":
        year, week, _ = date.fromisoformat(note.date[:10]).isocalendar()
        return f"{year:04}-W{week:02}"
    return note.date[: 7 if by == "month" else 10]


def get_note(reading: Reading, name: str) -> FullNote:
    found = find_note(reading, name)
    layer = reading.layers([found.layer_id], "header", "body", "frontmatter")[found.layer_id]
    [near] = reading.ask("read/links", id=found.id, types=ever("FOLLOWS", "SUMMARIZES", "LINKS_TO"))
    extras = {
        "text": text_of(layer),
        "frontmatter": fields_of(layer["frontmatter"]),
        "body": layer["body"] or "",
        "links": [path for _, path in near["links"]],
        "backlinks": [path for _, path in near["backlinks"]],
        "notices": reading.notices,
    }
    [note] = reading.refs(FullNote, [found.layer_id], {found.layer_id: extras})
    if note.superseded_by:
        reading.notice(f"{note.path} is superseded by {', '.join(note.superseded_by)}.")
    return note
