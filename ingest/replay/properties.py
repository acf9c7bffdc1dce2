"""A parsed note as the properties of its `Note` and `Layer` nodes."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, tzinfo

from msgspec import json

from ...graph.db.connection import Row
from ...graph.domain.ids import group_key
from ...graph.text.markup import without_encoded
from ...graph.text.words import layer_words
from ..notes.note import ParsedNote, When


def shared_properties(path: str, note: ParsedNote, first_day: date | None, zone: tzinfo) -> Row:
    """What the `Note` node and the `Layer` node both say. Absent values are left out."""
    when = _when(note, first_day, zone)
    properties = {
        "path": path,
        "title": note.title,
        "date": when and when.instant,
        "day": when and when.day,
        "date_text": when and when.text,
        "date_source": note.date_source or (when and "recorded"),
        "updated": note.updated and note.updated.instant,
        "state_snapshot": note.state_snapshot,
        "range_start": note.range and note.range[0],
        "range_end": note.range and note.range[1],
        **{f"attr_{key}": value for key, value in note.attrs.items()},
    }
    return {key: value for key, value in properties.items() if value is not None}


def layer_properties(note: ParsedNote) -> Row:
    """What only the `Layer` node says."""
    slugs = {
        kind: [group.slug for group in note.groups if group.kind == kind] for kind in ("project", "tag", "episode")
    }
    is_summary = bool(note.range) or any(link.kind == "summarizes" for link in note.links)
    return {
        "groups": list(dict.fromkeys(_filter_keys(note))),
        "project": next(iter(slugs["project"]), None),
        "tags": slugs["tag"] or None,
        "episodes": slugs["episode"] or None,
        "aliases": note.naming.aliases or None,
        "other_names": note.naming.others or None,
        "series": note.naming.series or None,
        "section_days": sorted(set(filter(None, note.days))) or None,
        "is_summary": is_summary,
        "stands_in": is_summary or note.state_snapshot or None,
        "frontmatter": json.encode(note.frontmatter).decode(),
        "fields": json.encode(note.fields).decode(),
        "header": note.header,
        "body": note.body,
        "words": layer_words(
            note.title, [*note.naming.aliases, *map(without_encoded, _texts(note.frontmatter))], note.outline.text
        ),
    }


def assumed_start(note: ParsedNote, recorded_at: datetime) -> datetime:
    """When a note that was there at the start of the record counts from."""
    if not note.date:
        return recorded_at
    return min(recorded_at, max(when.instant for when in (note.date, note.updated) if when))


def _when(note: ParsedNote, first_day: date | None, zone: tzinfo) -> When | None:
    if note.date_source or not first_day:
        return note.date
    return When(datetime.combine(first_day, time.min, zone).astimezone(UTC), first_day, first_day.isoformat())


def _filter_keys(note: ParsedNote) -> Iterator[str]:
    """A note tagged `a/b` also passes a filter on `a`."""
    for group in note.groups:
        parts = group.slug.split("/")
        yield from (group_key(group.kind, "/".join(parts[:end])) for end in range(len(parts), 0, -1))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    elif value is not None and not isinstance(value, bool):
        yield str(value)
