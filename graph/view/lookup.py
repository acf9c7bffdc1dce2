"""Which note a command's NOTE argument means."""

import re
from collections.abc import Sequence

from msgspec import Struct

from ..db.values import native
from ..domain.errors import NotFoundError, UsageError
from ..domain.ids import layer_id
from ..domain.messages import Command, Option
from ..text.names import Names, Naming, file_name, is_note, name_keys, plain, wanted_keys
from ..text.references import SERIES, USUAL_SERIES, numbered, url_of
from .criteria import vault_path
from .view import View

MAX_NAME = 4096
_IDENTIFIER = re.compile(rf"{SERIES}[-_ #]*\d+|[^\s\d]*\d\S*")
_NAME_LIKE = re.compile(rf"[^\s/\\]*+[/\\]\S*+|\S+@\d++|\[\[.*\]\]|(?=.+[-_].)\w++(?:-\w++)*+|{SERIES}[-_ #]*+\d++")
_ID = re.compile(r"([0-9a-f]{16})(?:-(\d{1,9}))?")  # a note's, or a layer's
_TENSES = ("then", "today", "gone")


class Found(Struct, frozen=True):
    """A note, with the number of its last layer that has text at the moment. `path` is its latest."""

    id: str
    path: str
    layer: int
    deleted: bool = False
    pinned: bool = False

    @property
    def layer_id(self) -> str:
        return layer_id(self.id, self.layer)


class _Candidate(Struct):
    id: str
    path: str
    naming: Naming
    former_paths: tuple[str, ...]
    names: tuple[str, ...]


def find_note(view: View, name: str, *, deleted: bool = False, exactly: bool = False) -> Found:
    """`NOTE@3` rewinds the view to that layer. `deleted` allows a note that is gone; `exactly` refuses namesakes."""
    if found := _look_up(view, name, deleted, exactly):
        return found
    raise unknown_note(view, name)


def note_or_words(view: View, text: str) -> Found | None:
    """For an argument that may be a name or words. None means words; a mistyped name raises."""
    if (found := _look_up(view, text, deleted=False, exactly=False)) or not _looks_like_name(text):
        return found
    raise unknown_note(view, text)


def note_to_change(view: View, name: str) -> Found | None:
    """The one note that a name means, deleted or not. Only its present can be changed, so a layer is refused."""
    if (found := _look_up(view, name, deleted=True, exactly=True)) and found.pinned:
        raise UsageError(f"{name} is one layer of a note; give {found.path}, with ", Option("if_layer"), " if need be.")
    if not found and _ID.fullmatch(name):
        raise NotFoundError(f"No note has the id {name}; to make a note of that name, end it with .md.")
    return found


def note_identified(view: View, text: str) -> str | None:
    """The note that a query names by path or by number, as `EIP-1559` does. Only names of the moment count."""
    text = text.strip()
    if len(text) <= MAX_NAME and (is_note(text) or _IDENTIFIER.fullmatch(text)):
        return _id_of(view, text, tenses=["then"])
    return None


def _id_of(
    view: View, name: str, *, deleted: bool = False, exactly: bool = False, tenses: Sequence[str] = _TENSES
) -> str | None:
    if _ID.fullmatch(name) and view.ask("read/with_id", id=name):
        return name
    if url_of(name):
        return _by_name(view, name, deleted, exactly, tenses)
    path = vault_path(name.removeprefix("[[").removesuffix("]]"), view.vault.source)
    if rows := view.ask("read/at_path", path=path):
        return str(rows[0]["id"])
    found = _by_name(view, path, deleted, exactly, tenses)
    if not found and not exactly and (cited := numbered(path)) and cited.series in USUAL_SERIES:
        found = _by_name(view, str(cited.number), deleted, exactly, tenses)
    return found


def _look_up(view: View, name: str, deleted: bool, exactly: bool) -> Found | None:
    name = name[:MAX_NAME].encode(errors="replace").decode().strip()
    if (layer := _ID.fullmatch(name)) and layer[2] and view.ask("read/with_id", id=layer[1]):
        name = f"{layer[1]}@{layer[2]}"
    name, number = (pin[1], int(pin[2])) if (pin := re.fullmatch(r"(.+)@(\d{1,9})", name)) else (name, None)
    if not (id := _id_of(view, name, deleted=deleted or number is not None, exactly=exactly)):
        return None

    [row] = view.ask("read/last_layer", id=id, number=number)
    if not row["layer"] and number is not None:
        raise NotFoundError(f"{name} has no text at layer {number}; ", Command("history", name), " lists its layers.")
    if not row["layer"]:
        raise NotFoundError(f"{name} did not exist yet at that time; try a later ", Option("as_of"), ".")
    if number is not None:
        view.rewind(native(row["recorded_at"]))
    elif row["ended"] and not deleted:
        raise NotFoundError(
            f"{name} was deleted on {native(row['ended']):%Y-%m-%d}; ask with an earlier ",
            Option("as_of"),
            f", or for {name}@{row['layer']}.",
        )
    return Found(id, row["path"], row["layer"], deleted=bool(row["ended"]), pinned=number is not None)


def _looks_like_name(text: str) -> bool:
    """Whether an argument that names no note is a mistyped name, as against words to search for."""
    return is_note(text) or text.isdecimal() or bool(_ID.fullmatch(text) or _NAME_LIKE.fullmatch(text.strip()))


def _by_name(view: View, name: str, deleted: bool, exactly: bool, tenses: Sequence[str]) -> str | None:
    """By the names that notes had at the moment, then by today's, then among deleted notes."""
    rows = view.ask("read/named", keys=wanted_keys(name))
    if deleted and not any(row["then"] and plain(row["then"][0]) == plain(name) for row in rows):
        for row in rows:  # a deleted note's own path counts for more than another note's file name
            if row["gone"] and plain(row["gone"][0]) == plain(name):
                return str(row["id"])
    for when in tenses:
        candidates = (_candidate(row["id"], *row[when]) for row in rows if row[when])
        if found := Names(candidates).resolve(name):
            if others := sorted({note.path for note in found} - {found[0].path})[:3]:
                if exactly:
                    raise UsageError(f"{name} could be {found[0].path} or {others[0]}; give its whole path.")
                if when == "then":
                    view.notice(f"Took {name} to be {found[0].path}; it could also be {', '.join(others)}.")
            return found[0].id
    return None


def _candidate(id: str, path: str, title: str, names: list[list[str] | None], former: list[str]) -> _Candidate:
    naming = Naming(title, *(tuple(some or ()) for some in names))
    return _Candidate(id, path, naming, tuple(former), name_keys(path, naming, former))


def unknown_note(view: View, name: str) -> NotFoundError:
    from difflib import get_close_matches

    paths = {file_name(path): path for path in view.ask("read/paths")[0]["paths"]}
    nearest = [paths[key] for key in get_close_matches(file_name(name[:200]), paths)]
    cure = f"did you mean {' or '.join(nearest)}?" if nearest else (Command("search"), " finds notes by their words.")
    return NotFoundError(f"There is no note {name[:200]}; ", cure)
