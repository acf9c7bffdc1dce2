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
from .features import recalls, setting_of, wording
from .statements import CITED, REACH, Relation, Setting, may_state, relation_in
from .weights import WEIGHTS

LONGEST_QUOTE = 600
MOST_MENTIONS = 2000  # in one note; more is an index, which argues nothing

_UNSAID = "¤"
_STRUCK = re.compile(r"~~[^~]++(?:~~|\Z)")
_THIS_ACRONYM = re.compile(r"\b[Tt]his ([A-Z]{2,5})\b")
_A_PART = re.compile(r"[^\s\[(]#(?!\d|issuecomment)|\[(?:the )?(?:[Ss]ections?|[Pp]art|[Aa]ppendix) ")
_DROPPED = re.compile(r"rejected|withdrawn|abandoned|declined", re.IGNORECASE)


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
    """In a wiki most links are not causes. Outside a proposal, one counts only if the note recalls it."""
    outline, series = note.outline, note.naming.series
    if not 0 < len(note.mentions) <= MOST_MENTIONS:
        return
    formal = bool(series) or any(purpose_of(section.title) == "motivation" for section in outline.sections)
    if not (formal or any(_is_cued(outline, mention) for mention in note.mentions)):
        return
    own = number_of(path) if series else None
    is_dropped = bool(_DROPPED.match(str(note.fields.get("status"))))
    other = -1  # where the last citation ends that was not the object of a statement
    for sentence, group in groupby(_merged(note.mentions), lambda mention: outline.sentence_at(mention.start)):
        mentions = list(group)
        if sentence and (formal or any(_is_cued(outline, mention) for mention in mentions)):
            spans = tuple((m.start - sentence.start, m.end - sentence.start, _is_own(m, own)) for m in mentions)
            setting, lead_in = setting_of(outline, sentence, formal, other)
            read = _read(sentence.text, spans, setting, lead_in, series) if setting else [((), None)] * len(spans)
        else:
            read = [((), None)] * len(mentions)
        for mention, (features, relation) in zip(mentions, read, strict=True):
            if relation == "supersedes" and (is_dropped or _A_PART.search(outline.text, *mention[:2])):
                relation = "follows"
            other = other if relation else mention.end
            if sentence and (features or relation):
                yield Site(mention.targets, features, relation, _quote(sentence, mention))


def _is_cued(outline: Outline, mention: Mention) -> bool:
    """Spares most links the cost of reading their sentences."""
    if not (block := outline.block_at(mention.start)):
        return False
    before = outline.text[max(block[0], mention.start - REACH) : mention.start].rpartition("\n|")[2]
    after = outline.text[mention.end : mention.end + 60]
    return _has_cue(before) or may_state("", after) or recalls("", after, prominent=True)


@lru_cache(maxsize=4096)
def _has_cue(before: str) -> bool:
    before = re.sub(r"\s+", " ", before.lower())
    return may_state(before, "") or recalls(before, "", prominent=True)


@lru_cache(maxsize=16384)  # most sentences recur in each version of a note
def _read(
    sentence: str, spans: tuple[tuple[int, int, bool], ...], setting: Setting, lead_in: str, series: tuple[str, ...]
) -> list[tuple[tuple[str, ...], Relation | None]]:
    """The features and the relation of each citation in a sentence."""
    pieces, done = [], 0
    for start, end, is_own in spans:
        pieces += [sentence[done:start].replace(CITED, ""), "this note" if is_own else CITED]
        done = end
    text = "".join(pieces) + sentence[done:].replace(CITED, "")
    text = readable(_STRUCK.sub(lambda struck: _UNSAID * struck[0].count(CITED), text))
    text = _THIS_ACRONYM.sub(lambda this: "this note" if this[1].lower() in series else this[0], text)
    marks = re.finditer(f"[{CITED}{_UNSAID}]", text)
    found: list[tuple[tuple[str, ...], Relation | None]] = []
    for _, _, is_own in spans:
        if is_own or not (mark := next(marks, None)) or mark[0] == _UNSAID:
            found.append(((), None))
            continue
        at = mark.start()
        before, after = text[max(at - REACH, 0) : at], text[at + 1 : at + LONGEST_QUOTE]
        relation = relation_in(before or lead_in, after, setting)
        if setting.formal:
            found.append(((setting.place, *wording(before, after)), relation))
        else:
            is_recalled = setting.place not in ("aside", "listing") and recalls(
                before, after, prominent=setting.prominent
            )
            found.append((("lead", *wording(before, after)) if is_recalled else (), relation))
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
