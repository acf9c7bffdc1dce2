"""The lives of sentences: when each appeared in its note, was reworded and vanished. None of it is stored."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from ..db.texts import Text
from ..domain.ids import layer_id
from ..text.markup import without_encoded
from ..text.sentences import folded, holding, is_same, likeness, paragraphs, parts, probe
from ..view.view import View

MOST_COMPARED, FEW = 1000, 4
LEAST_LIKENESS = 0.5  # of a sentence and its rewording

Change = Literal["added", "reworded", "removed"]
Probe = tuple[list[str], int]
"""Some words, and how many of them a passage must have."""


class Version(Struct, frozen=True):
    """A layer. It is `dated` if it has dated headings."""

    note: str
    number: int
    path: str
    title: str
    at: datetime
    dated: bool
    date: str | None

    @property
    def id(self) -> str:
        return layer_id(self.note, self.number)


class Event(NamedTuple):
    """`text` stands in the note's text `within`, which for a removal is that of the layer before."""

    change: Change
    text: str
    was: str | None
    version: Version
    within: Text
    source: Version
    """The layer of that text."""
    replaces: str | None = None
    """The removed sentence whose place it took."""


class Watch(NamedTuple):
    """What to follow in one note: `find` gives the sentences in a text, and the rest says which layers to read."""

    find: Callable[[Text], list[str]]
    probes: list[Probe]
    layers: Sequence[int] = ()


def like(sentences: Sequence[str]) -> Watch:
    """Follows some sentences through their other wordings."""
    probes = [(words, (len(words) + 1) // 2) for words in map(probe, sentences)]
    known: dict[str, list[str]] = {}

    def in_paragraph(paragraph: str) -> list[str]:
        words = folded(paragraph)
        if not any(sum(word in words for word in some) >= least for some, least in probes):
            return []
        found = (part.text for part in parts(paragraph) if part.prose)
        return [text for text in found if any(likeness(text, other) >= LEAST_LIKENESS for other in sentences)]

    def find(text: Text) -> list[str]:
        for paragraph in (all_ := paragraphs(without_encoded(text.body))):
            if paragraph not in known:
                known[paragraph] = in_paragraph(paragraph)
        return [sentence for paragraph in all_ for sentence in known[paragraph]]

    return Watch(find, probes)


def with_phrases(phrases: Sequence[str], layers: Sequence[int]) -> Watch:
    """Follows whatever holds a phrase, be it code or a field. `layers` are the numbers of those that have it."""

    def find(text: Text) -> list[str]:
        all_ = [*text.header.split("\n"), *paragraphs(without_encoded(text.body))]
        found = []
        for phrase in phrases:
            for run in holding(all_, phrase):
                pieces = [part.text for paragraph in all_[run] for part in parts(paragraph)]
                found += [" ".join(pieces[some]) for some in holding(pieces, phrase)] or [" ".join(all_[run])]
        return found

    has = set(layers)
    edges = [number for number in has if number - 1 not in has] + [
        number + 1 for number in has if number + 1 not in has
    ]
    return Watch(find, [([phrase], 1) for phrase in phrases], edges)


def events(view: View, watches: Mapping[str, Watch]) -> list[Event]:
    """For each note in turn, in the order of its layers. Only layers where a passage of interest changed are read."""
    asked = [[note, watch.probes, watch.layers] for note, watch in watches.items()]
    versions = msgspec.convert(view.ask("time/touching", notes=asked)[0]["layers"], list[Version])
    texts = view.texts(version.id for version in versions)
    found: list[Event] = []
    for note, own in groupby(versions, lambda version: version.note):
        held: list[str] = []
        last = None
        for version in own:
            now = list(dict.fromkeys(watches[note].find(texts[version.id])))
            for change, text, was in _changes(held, now):
                source = last if last and change == "removed" else version
                found.append(Event(change, text, was, version, texts[source.id], source))
            held, last = now, version
    return found


def replacements(view: View, found: list[Event]) -> list[Event]:
    """The sentences that took the places of removed ones. They may be on the same subject in quite other words."""
    removals = [event for event in found if event.change == "removed"]
    pairs = {event.version: layer_id(event.version.note, event.version.number - 1) for event in removals}
    texts = view.texts([*pairs.values(), *(version.id for version in pairs)])
    known = {(event.version, event.text) for event in found}
    more = []
    for event in removals:
        before, after = texts[pairs[event.version]], texts[event.version.id]
        text = _in_place_of(event.text, before.body, after.body)
        if text and (event.version, text) not in known:
            known.add((event.version, text))
            more.append(Event("added", text, None, event.version, after, event.version, event.text))
    return more


def _in_place_of(sentence: str, before: str, after: str) -> str | None:
    """Only where a few sentences gave way to a few others is it plain which."""
    old, new = paragraphs(before), paragraphs(after)
    for _ in ("paragraphs", "sentences"):
        blocks = SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if len(old) < MOST_COMPARED else []
        block = next((block for block in blocks if any(sentence in text for text in old[block[1] : block[2]])), None)
        if not block or block[0] != "replace":
            return None
        sides = old[block[1] : block[2]], new[block[3] : block[4]]
        old, new = ([part.text for text in side for part in parts(text) if part.prose] for side in sides)
    if sentence not in old or not 0 < len(new) <= FEW >= len(old):
        return None
    return new[min(old.index(sentence), len(new) - 1)]


def _changes(before: list[str], after: list[str]) -> Iterator[tuple[Change, str, str | None]]:
    kept = set(before) & set(after)
    gone, new = ([text for text in side if text not in kept] for side in (before, after))
    gone, new = (
        [a for a in one if not any(is_same(a, b) for b in other)] for one, other in ((gone, after), (new, before))
    )
    pairs = sorted(((likeness(old, text), old, text) for old in gone for text in new), key=lambda pair: -pair[0])
    was: dict[str, str] = {}
    for share, old, text in pairs:
        if share >= LEAST_LIKENESS and text not in was and old in gone:
            was[text] = old
            gone.remove(old)
    yield from (("removed", text, None) for text in gone)
    yield from (("reworded" if text in was else "added", text, was.get(text)) for text in new)
