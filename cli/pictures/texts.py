"""The text of many versions for one file. Most blocks outlive many versions, so each is stored once and numbered."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any

from ...graph.analyst.past import PastLayer
from ...graph.db.values import fields_of
from ...graph.view.view import View
from ..web.markdown import Element, elements, link_names, pieces

TEXT_BUDGET = 12_000_000  # characters
NUMBER_WIDTH = 6
BATCH = 200


class Texts:
    """`versions` gives, by layer id, the number of its `fields` and then those of its `pieces`."""

    def __init__(self, view: View, notes: Iterable[Sequence[PastLayer]]) -> None:
        """Read each note's layers. The oldest are left out if the budget runs out."""
        self.versions: dict[str, list[int]] = {}
        self.fields: list[dict[str, Any]] = []
        self.pieces: list[list[Element | str]] = []
        self._field_numbers: dict[str, int] = {}
        self._piece_numbers: dict[str, int] = {}
        self._room = TEXT_BUDGET
        ids = [layer.id for age in zip_longest(*map(reversed, notes)) for layer in age if layer]
        for start in range(0, len(ids), BATCH):
            texts = view.texts(batch := ids[start : start + BATCH])
            headers = view.layers(texts, "frontmatter")
            added = [self._add(id, headers[id]["frontmatter"] or "", texts[id].body) for id in batch if id in texts]
            if added.count(False) > BATCH // 2:
                break

    def link_names(self, layers: Iterable[PastLayer]) -> Iterator[str]:
        """The names that the links of some layers use."""
        numbers = {number for layer in layers for number in self.versions.get(layer.id, [])[1:]}
        return link_names(block for number in numbers for block in self.pieces[number])

    def _add(self, id: str, fields: str, body: str) -> bool:
        parts = pieces(body)
        new = [part for part in dict.fromkeys(parts) if part not in self._piece_numbers]
        cost = NUMBER_WIDTH * len(parts) + sum(map(len, new)) + (0 if fields in self._field_numbers else len(fields))
        if cost > self._room:
            return False
        self._room -= cost
        for part in new:
            self._piece_numbers[part] = len(self.pieces)
            self.pieces.append(elements(part))
        if fields not in self._field_numbers:
            self._field_numbers[fields] = len(self.fields)
            self.fields.append(fields_of(fields))
        self.versions[id] = [self._field_numbers[fields], *(self._piece_numbers[part] for part in parts)]
        return True
