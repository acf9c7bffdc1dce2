"""How the vault changed: `history`, `diff` and `changes`."""

import difflib
from datetime import date, datetime

from msgspec import structs

from ..db.connection import Row
from ..db.values import fields_of, native, natives
from ..domain.errors import NotFoundError, UsageError
from ..domain.filters import Time
from ..domain.ids import layer_id
from ..domain.messages import Option
from ..domain.times import EARLIEST, TICK
from ..results import Changes, Diff, FieldChange, FieldChanges, FieldDiff, History, Layer, NetChange
from ..text.slugs import field_key
from ..view.lookup import find_note
from ..view.view import View


def history(view: View, name: str, field: str | None, limit: int | None, embeddings: bool) -> History:
    found = find_note(view, name, deleted=True)
    rows = view.ask("time/history", id=found.id)
    attributions = view.attributions(row["id"] for row in rows)
    layers: list[Layer] = []
    for row in rows:
        attributes = fields_of(row.pop("fields"))
        value = attributes.get(field_key(field)) if field else None
        if not field or (not row["pruned"] and value != (layers[-1].value if layers else None)):
            layers.append(Layer(**natives(row), **attributions[row["id"]], attributes=attributes, value=value))
    if field and not layers:
        known = sorted(
            {key for row in view.layers([found.layer_id], "fields").values() for key in fields_of(row["fields"])}
        )
        view.notice(
            f"No layer has a field {field!r}; "
            + (f"the note has {', '.join(known)}." if known else "it has no header.")
        )
    if any(row["pruned"] for row in rows):
        view.notice("Some layers were pruned: only their times, paths and reasons are left.")
    shown = layers[::-1][:limit]
    if embeddings:
        vectors = {row["id"]: row["vector"] for row in view.ask("time/embeddings", ids=[layer.id for layer in shown])}
        shown = [structs.replace(layer, embedding=vectors.get(layer.id)) for layer in shown]
    view.cut_short(len(shown), len(layers), "layers")
    return History(path=rows[-1]["path"], field=field, layers=shown, notices=view.notices)


def diff(view: View, name: str, start: Time | int, end: Time | int) -> Diff:
    found = find_note(view, name, deleted=True)
    rows = view.ask("time/history", id=found.id)
    last = _number(view, rows, end, "to") if end is not None else len(rows)
    first = _number(view, rows, start, "from_") if start is not None else max(last - 1, 0)
    ids = [layer_id(found.id, first), layer_id(found.id, last)]
    layers = view.layers(ids, "path", "fields", "pruned", "unformatted")
    old, new = (layers.get(id, {}) for id in ids)
    if old.get("pruned") or new.get("pruned"):
        raise NotFoundError(f"Layer {first if old.get('pruned') else last} of {name} was pruned; compare later ones.")

    before, after = fields_of(old.get("fields")), fields_of(new.get("fields"))
    fields = {
        key: FieldDiff(from_=before.get(key), to=after.get(key))
        for key in before | after
        if before.get(key) != after.get(key)
    }
    source, target = [
        f"{layer['path']}@{number}" if layer else "/dev/null" for layer, number in ((old, first), (new, last))
    ]
    texts = view.texts(ids)
    old_lines, new_lines = (_lines(texts[id].whole) for id in ids)
    text = "".join(f"{line}\n" for line in difflib.unified_diff(old_lines, new_lines, source, target, lineterm=""))
    if not text:
        moved = f", but moved from {old['path']} to {new['path']}" if old and new and old["path"] != new["path"] else ""
        view.notice(f"Layers {first} and {last} have the same lines{moved}.")
    formatting = bool(text) and old.get("unformatted") == new.get("unformatted")
    return Diff(
        path=rows[-1]["path"],
        from_=first,
        to=last,
        fields=fields,
        diff=text,
        formatting=formatting,
        notices=view.notices,
    )


def _number(view: View, layers: list[Row], given: str | date | int, option: str) -> int:
    """A layer's number, or that of the layer current at a moment. `2022` is a year unless there are so many layers."""
    if isinstance(given, int) or (isinstance(given, str) and given.isdecimal() and len(given) < 7):
        if 0 <= int(given) <= len(layers):
            return int(given)
        if len(str(given)) < 4 or isinstance(given, int):
            raise NotFoundError(f"There is no layer {given}; the note has {len(layers)}.")
    moment = view.instant(given, option)
    return sum(native(layer["valid_from"]) <= moment for layer in layers)


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def changes(view: View, start: Time, end: Time, limit: int | None) -> Changes:
    """The net change: a note that came and went, or changed and changed back, is in no list."""
    [net] = view.ask("time/changes", since=_window(view, start, end), limit=None if view.filtered else limit)
    kinds, extras = {}, {}
    lasts = {}
    for id, kind, last, at, was, formatting in net["changes"]:
        kinds[id], lasts[id], extras[id] = (
            kind,
            last,
            {"at": datetime.fromisoformat(at), "was": was, "formatting": formatting},
        )
    total, ids = net["total"], list(kinds)
    if view.filtered:
        total, ids = view.select("path", among=ids, limit=limit)
    attributions = view.attributions(lasts[id] for id in ids)
    for id in ids:
        extras[id] |= _why_and_who(attributions[lasts[id]])
    lists: dict[str, list[NetChange]] = {"added": [], "changed": [], "renamed": [], "deleted": []}
    for ref in view.refs(NetChange, ids, extras):
        lists[kinds[ref.layer_id]].append(ref)
    _explain(view, len(ids), total)
    return Changes(**lists, notices=view.notices)


def field_changes(view: View, field: str, start: Time, end: Time, limit: int | None) -> FieldChanges:
    key = field_key(field)
    ids = view.ask("time/field_changes", since=_window(view, start, end), key=f"attr_{key}")[0]["ids"]
    passing = set(view.select(among=ids)[1]) if view.filtered else set(ids)
    [shown] = view.ask("time/transitions", ids=[id for id in ids if id in passing][:limit])
    attributions = view.attributions(id for id, *_ in shown["transitions"])
    extras = {
        id: {
            "at": datetime.fromisoformat(at),
            **_why_and_who(attributions[id]),
            "from_": fields_of(before).get(key),
            "to": fields_of(after).get(key),
        }
        for id, at, before, after in shown["transitions"]
    }
    _explain(view, len(extras), len(passing))
    return FieldChanges(changes=view.refs(FieldChange, extras, extras), notices=view.notices)


def _why_and_who(attribution: Row) -> Row:
    return {"reason": attribution["reason"], "author": attribution["author"]}


def _window(view: View, start: Time, end: Time) -> datetime:
    """Rewinds the view to the window's end, and returns its start."""
    since = EARLIEST if start is None else view.instant(start, "from_", start=True)
    if end is not None:
        if (until := view.instant(end, "to")) < since:
            raise UsageError(Option("from_"), f" {start} is after ", Option("to"), f" {end}; swap them.")
        view.rewind(until)
    view.warn_if_pruned(since - TICK)
    return since


def _explain(view: View, shown: int, total: int) -> None:
    if not total:
        view.notice(
            "No such change was recorded in that time; try a wider ",
            Option("from_"),
            " and ",
            Option("to"),
            ", or fewer filters.",
        )
    view.cut_short(shown, total, "changes")
