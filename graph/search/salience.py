"""Which sentences say most about a query. `trace`, `context` and `summarize` all choose by this."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import TYPE_CHECKING

from msgspec import Struct

from ..embedding import Model
from ..text.markup import readable
from ..text.sections import ROLL_CALL, purpose_of
from ..text.sentences import folded, paragraphs, parts, words_of
from .snippets import Sections, sections_of, stem

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

LEAST_RELEVANCE = 0.4  # to be about a query
OUTCOME_GAIN = 0.8
PLACE_GAINS: dict[str | None, float] = {"summary": 0.3, "motivation": 0.1, "aside": -0.2, "listing": -0.3}
REPEAT_SHARE = 0.94
CHANCE_COSINE, FULL_COSINE = 0.15, 0.65
RECURRING = 3  # a line in this many notes or sections is a template's

_OUTCOME = re.compile(
    r"\b(?:deci(?:ded|sion)|agreed|resol(?:ved|ution)|conclu(?:ded|sion)|consensus|voted"
    r"|the vote|vote(?= \d| was)|motion|carri(?:ed|es)"
    r"|outcome|approved?|adopt(?:ed)?|(?:was|were|been) accepted|rejected|declined|postponed|withdrawn?|cancell?ed"
    r"|abandon\w*|dropp(?:ed|ing)|chose|settled|switch(?:ed|ing)|reversed|revert\w*|supersede\w*|deprecated?"
    r"|(?:we|i) (?:will|ll|now|have|ve) (?:not |now )?(?:use|keep|go|moved?|switch|stop|stay|prefer|think|believe)"
    r"|(?:increase|decrease|raise|reduce|lower)[sd]? (?:\w+ ){0,9}to \d+|this \w+ (?:proposes|introduces)"
    r"|chang\w+ (?:my|our) minds?|no longer|any ?more|(?:was|were) wrong|after all|turn(?:s|ed) out|in hindsight"
    r"|c[ao]me (?:a?round|back)|(?:going|went|moved|moving) back|g[ai]v(?:e|en|ing) up|on reflection)\b"
)
_UNSURE = re.compile(r"\b(?:if|whether|would|could|might|can|to be|not yet|alternative)\b")
_LEANS_ON_OTHERS = re.compile(
    r"(?:But|Again|Also|First|Second|Third|So|Then|Thus|Of course|For example|As we)\b|[a-z(]"
)
_OUTCOME_HEADING = re.compile(r"\b(?:decisions?|conclusions?|outcomes?|resolutions?|results?)\b", re.IGNORECASE)
_ROLL_CALL_HEADING = re.compile(r"\W*(?:attend\w+|present|participants|agenda|roll call)\W*", re.IGNORECASE)


class Said(Struct, eq=False):
    """A sentence where it stands. `source` is the caller's own mark of that, and `nearness` its passage's, up to 1."""

    text: str
    source: str
    title: str
    heading: str | None
    before: str = ""
    day: date | None = None
    nearness: float = 0
    relevance: float = 0
    score: float = 0
    vector: NDArray[float32] | None = None


def sentences_in(
    text: str,
    heading: str | None,
    sections: Sections,
    source: str,
    title: str,
    *,
    day: date | None,
    nearness: float = 0,
) -> Iterator[Said]:
    """The sentences of a passage that starts under `heading`, but for those that say nothing."""
    for start, end, under in sections_of(text, heading, sections):
        before = ""
        for paragraph in paragraphs(text[start:end]):
            for part in parts(paragraph):
                if part.prose and not _is_filler(said := Said(part.text, source, title, under, before, day, nearness)):
                    yield said
                before = part.text


def is_outcome(said: Said) -> bool:
    """Whether it reports a decision or a change of mind, and does not just ask about one."""
    sure = _UNSURE.split(" ".join(words_of(said.text)), 1)[0]
    reports = _OUTCOME.search(sure) or _OUTCOME_HEADING.search(said.heading or "")
    return bool(reports) and not said.text.endswith("?")


def ranked(
    sentences: Iterable[Said], terms: Sequence[str], vector: Sequence[float] | None, model: Model | None, embed: int
) -> list[Said]:
    """The best first. Words choose up to `embed` of them, which the model then judges by meaning too.

    With no `vector`, it judges how near each is to the middle of all.
    """
    found = _once_each(list(sentences))
    stems = set(map(stem, terms))
    covers = {said: _cover(said, stems) for said in found}
    _score(found, {said: 0.75 * covers[said] + 0.25 * said.nearness for said in found})
    if model and (found := found[:embed]):
        # An outcome often leaves its subject to its heading.
        vectors = model.embed_passages(
            [f"{it.heading or it.title}: " * is_outcome(it) + readable(it.text) for it in found]
        )
        middle = vectors.mean(axis=0)
        cosines = vectors @ (middle / (middle @ middle) ** 0.5 if vector is None else vector)
        meanings = ((cosines - CHANCE_COSINE) / (FULL_COSINE - CHANCE_COSINE)).clip(0.01, 1).tolist()
        for said, own in zip(found, vectors, strict=True):
            said.vector = own
        _score(found, {said: 0.45 * covers[said] + 0.55 * near for said, near in zip(found, meanings, strict=True)})
    return found


def _score(sentences: list[Said], relevances: dict[Said, float]) -> None:
    """Each is worth less for every better one from its note, or from its dated section."""
    for said in sentences:
        said.relevance = relevances[said]
        gain = OUTCOME_GAIN if is_outcome(said) else -0.2 * bool(_LEANS_ON_OTHERS.match(said.text))
        gain += PLACE_GAINS.get(purpose_of(said.heading), 0) - 0.2 * (said.text.rstrip('*_)"”')[-1:] not in ".!。")
        said.score = said.relevance * (1 + gain + 0.4 * said.nearness)
    better: Counter[object] = Counter()
    for said in sorted(sentences, key=lambda said: -said.score):
        said.score *= REPEAT_SHARE ** min(better[said.source, said.day], 12)
        better[said.source, said.day] += 1
    sentences.sort(key=lambda said: -said.score)


def _cover(said: Said, stems: set[str]) -> float:
    """The share of the query's words that it has, or for less that its surroundings have."""

    def share(*texts: str) -> float:
        words = " ".join(("", *texts))
        return float((sum(f" {stem}" in words for stem in stems) / (len(stems) or 1)) ** 1.5)

    own = " ".join(words_of(said.text))
    around = share(own, *map(folded, (said.before, said.heading or "", said.title)))
    return max(share(own), around * (0.85 if is_outcome(said) else 0.45 if said.before else 0.7))


def _once_each(sentences: list[Said]) -> list[Said]:
    """Without repeats, and without lines that recur as a template's do."""
    places: dict[tuple[tuple[str, ...], str, str | None], Said] = {}
    for said in sentences:
        places.setdefault((words_of(said.text), said.source, said.heading), said)
    counts = Counter(words for words, _, _ in places)
    own = [said for (words, _, _), said in places.items() if counts[words] < RECURRING or is_outcome(said)]
    return own or sentences[:1]


def _is_filler(said: Said) -> bool:
    """A title, a roll call, a scrap, a row with no figure, or code."""
    text, words = said.text, words_of(said.text)
    if len(words) < (2 if is_outcome(said) else 3) or len(text) > 1200 or text.startswith(("![", "<", "//")):
        return True
    if text.startswith("|") and not any(map(str.isdecimal, words)):
        return True
    if ROLL_CALL.match(text) or _ROLL_CALL_HEADING.fullmatch(said.heading or ""):
        return True
    return " ".join(words) == folded(said.title) or len(re.findall(r"[{}=;]", readable(text))) > len(words) / 6
