"""Which notes the links in a note's text lead to."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from ...graph.domain.edges import meaning, with_past
from ...graph.text.names import Names, Naming, name_keys
from ...graph.view.view import View


class Target(Struct):
    id: str
    path: str
    naming: Naming
    former_paths: tuple[str, ...]
    names: tuple[str, ...]


class Links:
    """A name is looked for only among the notes that the graph says were linked to, from `since` up to the moment."""

    def __init__(self, view: View, ids: list[str], since: datetime) -> None:
        self._linked: dict[str, list[Target]] = defaultdict(list)
        types = with_past(*meaning("cause", "link", "relation"))
        for row in view.ask("pictures/linked", ids=ids, types=types, since=since):
            naming = Naming(row["title"], *(tuple(some or ()) for some in row["names"]))
            keys = name_keys(row["path"], naming, row["paths"])
            for source in row["sources"]:
                self._linked[source].append(Target(row["id"], row["path"], naming, tuple(row["paths"]), keys))

    def resolve(self, id: str, path: str, names: Iterable[str]) -> dict[str, Target]:
        """Those of `names` that mean a note, when the note `id` writes them at `path`."""
        known = Names(self._linked[id])
        series = tuple({series for target in self._linked[id] for series in target.naming.series})
        return {name: found[0] for name in sorted(set(names)) if (found := known.resolve(name, path, series))}
