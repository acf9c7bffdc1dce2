"""The evidence in a note's text for each note that it may cite. Which notes those are is known only later."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from ...graph.text.markup import readable
from ...graph.text.names import number_of
from ...graph.text.outline import Outline, Sentence
from ...graph.text.references import numbered
from ...graph.text.sections import purpose_of
from ..notes.note import Mention, ParsedNote
from .features import place_of, recalls, wording
from .statements import CITED, REACH, Relation, may_state, relation_in
from .weights import WEIGHTS

LONGEST_QUOTE = 600
MOST_MENTIONS = 2000  # in one note; more is an index, which argues nothing
_PROMINENT = frozenset({"lead", "summary", "motivation"})


class Site(NamedTuple):
    """One place where a note cites something."""

    targets: tuple[str, ...]
    features: tuple[str, ...]
    relation: Relation | None
    quote: str

    @property
    def odds(self) -> float:
        return math.exp(sum(WEIGHTS[feature] for feature in self.features)) if self.features else 0

    @property
    def worth(self) -> float:
        """As a quote. A link that stands alone shows a reader nothing."""
        return self.odds if self.quote.count(" ") > 3 else self.odds / 100


class Citation(Struct, frozen=True, array_like=True, gc=False):
    """All that a note says of one target: the sum of its sites' `odds`, and the best one's `worth` and words."""

    targets: tuple[str, ...]
    odds: float
    worth: float
    relation: Relation | None
    quote: str
    specified: bool
    """Whether a specification cites it, which may be revised to depend on a later note."""


def strength(relation: Relation | None, worth: float) -> tuple[int, float]:
    """Orders evidence: a replacement, then any other statement, then by worth."""
    return 0 if not relation else 2 if relation.startswith("supersede") else 1, worth


def citations(path: str, note: ParsedNote) -> tuple[Citation, ...]:
    by_targets: dict[tuple[str, ...], list[Site]] = {}
    for site in sites(path, note):
        by_targets.setdefault(site.targets, []).append(site)
    return tuple(map(_citation, by_targets.values()))


def _citation(sites: list[Site]) -> Citation:
    best = max(sites, key=lambda site: strength(site.relation, site.worth))
    specified = any("specification" in site.features for site in sites)
    return Citation(best.targets, sum(site.odds for site in sites), best.worth, best.relation, best.quote, specified)


def sites(path: str, note: ParsedNote) -> Iterator[Site]:
    """In a wiki most links are not causes. Outside a proposal, one counts only if a note opens by recalling it."""
    outline = note.outline
    if not 0 < len(note.mentions) <= MOST_MENTIONS:
        return
    formal = bool(note.naming.series) or any(purpose_of(section.title) == "motivation" for section in outline.sections)
    if not (formal or any(_is_cued(outline, mention) for mention in note.mentions)):
        return
    own = number_of(path) if note.naming.series else None
    for sentence, group in groupby(_merged(note.mentions), lambda mention: outline.sentence_at(mention.start)):
        mentions = list(group)
        if not sentence or not (formal or any(_is_cued(outline, mention) for mention in mentions)):
            continue
        spans = tuple((m.start - sentence.start, m.end - sentence.start, _is_own(m, own)) for m in mentions)
        read = _read(sentence.text, spans, place_of(outline, sentence.start), formal)
        for mention, (features, relation) in zip(mentions, read, strict=True):
            if features or relation:
                yield Site(mention.targets, features, relation, _quote(sentence, mention))


def _is_cued(outline: Outline, mention: Mention) -> bool:
    """Spares most links the cost of reading their sentences."""
    if not (block := outline.block_at(mention.start)):
        return False
    before = outline.text[max(block[0], mention.start - REACH) : mention.start].rpartition("\n|")[2]
    return _has_cue(before) or recalls("", outline.text[mention.end : mention.end + 20])


@lru_cache(maxsize=4096)
def _has_cue(before: str) -> bool:
    before = re.sub(r"\s+", " ", before.lower())
    return may_state(before) or recalls(before, "")


@lru_cache(maxsize=16384)  # most sentences recur in each version of a note
def _read(
    sentence: str, spans: tuple[tuple[int, int, bool], ...], place: str, formal: bool
) -> list[tuple[tuple[str, ...], Relation | None]]:
    """The features and the relation of each citation in a sentence."""
    pieces, done = [], 0
    for start, end, is_own in spans:
        pieces += [sentence[done:start].replace(CITED, ""), "this note" if is_own else CITED]
        done = end
    text = readable("".join(pieces) + sentence[done:].replace(CITED, ""))
    found: list[tuple[tuple[str, ...], Relation | None]] = []
    at, prominent = -1, place in _PROMINENT
    for _, _, is_own in spans:
        if is_own or (at := text.find(CITED, at + 1)) < 0:
            found.append(((), None))
            continue
        before, after = text[max(at - REACH, 0) : at], text[at + 1 : at + LONGEST_QUOTE]
        relation = relation_in(before, after, prominent=prominent, formal=formal)
        is_weighed = formal or (prominent and recalls(before, after))
        found.append(((place, *wording(before, after)) if is_weighed else (), relation))
    return found


def _merged(mentions: list[Mention]) -> list[Mention]:
    """A link and the reference in its label are one citation."""
    merged: list[Mention] = []
    for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        if merged and mention.start < (last := merged[-1]).end:
            targets = tuple(dict.fromkeys(last.targets + mention.targets))
            merged[-1] = Mention(last.start, max(last.end, mention.end), targets)
        else:
            merged.append(mention)
    return merged


def _is_own(mention: Mention, number: int | None) -> bool:
    cited = numbered(mention.targets[0])
    return cited is not None and cited.number == number


def _quote(sentence: Sentence, mention: Mention) -> str:
    """The sentence, or of a very long one the words around the citation."""
    if len(sentence.text) <= LONGEST_QUOTE:
        return sentence.text
    start = max(mention.end - sentence.start - LONGEST_QUOTE * 3 // 4, 0)
    words = sentence.text[start : start + LONGEST_QUOTE]
    return (words.partition(" ")[2] if start else words).rpartition(" ")[0].strip() or words
