"""The past of some notes as numbered frames, one for each moment at which any of them changed.

Only frame numbers reach the page, so what ends after the last frame cannot be told from what never ends.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from datetime import date

from msgspec import Struct

from ...graph.analyst.past import Span, past_layers, past_links
from ...graph.domain.edges import Basis
from ...graph.text.markup import readable
from ...graph.view.view import View

# In characters. Half of the budget is shared out among the notes as they stand, and their past has the rest.
TEXT_BUDGET = 3_000_000
LONGEST_TEXT = 40_000
NUMBER_WIDTH = 6
LAYERS_WITH_TEXT = 50

_PARAGRAPH_BREAK = re.compile(r"\n\n+|(?<=\n---)\n|^(#+ .*)\n+", re.MULTILINE)  # the group keeps a heading

FrameRange = tuple[int, int]
"""The first frame in which something holds, and the first in which it no longer does."""


class Version(Struct, frozen=True):
    """A layer. `text` is a list of paragraph numbers, since most paragraphs outlive many layers."""

    span: FrameRange
    number: int
    assumed: bool
    path: str
    title: str
    day: date | None
    reason: str | None
    text: list[int]
    whole: bool


class Card(Struct, frozen=True):
    """A `former` note is not in the answer, and is shown only in the frames where it is linked to one that is."""

    versions: list[Version]
    superseded: list[FrameRange]
    former: bool


class Tie(Struct, frozen=True):
    """What joined two notes for a time. A plain link has no `basis`."""

    span: FrameRange
    basis: Basis | None
    evidence: str | None


class Arrow(Struct, frozen=True):
    """Of its `ties` that hold, the first is shown."""

    cause: int
    effect: int
    ties: list[Tie]


class Frames(Struct, frozen=True):
    """`moments` are the frames' captions."""

    moments: list[str]
    paragraphs: list[str]
    notes: list[Card]
    arrows: list[Arrow]


def frames_of(view: View, ids: list[str], former: list[str], basis: Basis, *others: str) -> Frames:
    """The notes in the order of `ids`, with an arrow for each cause, and each link of `others` types."""
    share = min(LONGEST_TEXT, TEXT_BUDGET // 2 // max(len(ids), 1))
    layers = past_layers(view, ids, newest=LAYERS_WITH_TEXT, characters=share)
    links = past_links(view, ids, basis, *others)
    ends = {end for span in (*layers, *links) for end in (span.valid_from, span.valid_to)}
    moments = sorted(end for end in ends if end <= view.moment)

    def frame_range(span: Span) -> FrameRange:
        return bisect_left(moments, span.valid_from), bisect_left(moments, span.valid_to)

    texts = _Texts()
    versions = defaultdict(list)
    for layer in sorted(layers, key=lambda layer: frame_range(layer)[1], reverse=True):  # the oldest text is cut first
        text = texts.add(layer.text)
        facts = layer.number, layer.assumed, layer.path, layer.title, layer.day, layer.reason
        versions[layer.note].append(Version(frame_range(layer), *facts, text or [], layer.whole and text is not None))

    position = {id: number for number, id in enumerate(ids)}
    superseded = defaultdict(list)
    arrows = defaultdict(list)
    for link in sorted(links, key=lambda link: not link.basis):
        if link.type == "SUPERSEDES":
            superseded[link.cause].append(frame_range(link))
        else:
            tie = Tie(frame_range(link), link.basis, link.evidence and readable(link.evidence))
            arrows[position[link.cause], position[link.effect]].append(tie)

    return Frames(
        [f"{moment.astimezone(view.vault.calendar.zone):%Y-%m-%d %H:%M %Z}" for moment in moments],
        list(texts.paragraphs),
        [Card(sorted(versions[id], key=lambda version: version.number), superseded[id], id in former) for id in ids],
        [Arrow(*ends, ties) for ends, ties in sorted(arrows.items())],
    )


class _Texts:
    """Numbers each distinct paragraph, until the budget is spent."""

    def __init__(self) -> None:
        self.paragraphs: dict[str, int] = {}
        self._room = TEXT_BUDGET

    def add(self, text: str) -> list[int] | None:
        parts = [part for part in _PARAGRAPH_BREAK.split(text.strip()) if part]
        cost = sum(NUMBER_WIDTH + (0 if part in self.paragraphs else len(part)) for part in parts)
        if cost > self._room:
            return None
        self._room -= cost
        return [self.paragraphs.setdefault(part, len(self.paragraphs)) for part in parts]
