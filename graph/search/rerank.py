"""Late interaction: scores the best notes again, by how well their tokens answer each of the query's."""

import re

import numpy as np
from numpy.typing import NDArray

from ..embedding import DEFAULT_MODEL, load_model
from ..embedding.minilm import MiniLM
from ..embedding.tokens import RECENT, Tokens
from ..text.words import UNINDEXED
from .passages import read_passages
from .query import ASKING
from .ranking import NAME_WEIGHT, Candidate, Ranker

NOTES = 15
PASSAGES = 2  # of each
READ = 1_000  # characters of a passage, which is as long as a chunk
STRETCH_WEIGHT = NOTE_WEIGHT = 4.0

# The model was trained on a few sentences at a time.
_STRETCH = re.compile(r".{1,380}\Z|.{150,380}\n|.{150,380}[.?!] |.{150,380} |.{380}", re.DOTALL)


def reranked(ranker: Ranker, candidates: list[Candidate]) -> list[Candidate]:
    """Each of the best gains by its best stretch, and by all its stretches together. The least gains nothing."""
    best = candidates[:NOTES]
    if len(best) < 2 or not ranker.query.text.strip():
        return candidates
    read_passages(ranker, best, PASSAGES)
    read = [(candidate, texts) for candidate in best if (texts := _texts(candidate))]
    model = load_model(DEFAULT_MODEL)
    assert isinstance(model, MiniLM)
    texts = [ranker.query.text, *(text for _, own in read for text in own)]
    tokens = dict(zip(texts, RECENT.tokens(model, texts), strict=True))
    query = tokens[ranker.query.text]
    weights = _weights(query, [tokens[text] for _, own in read for text in own[1:]], ranker.query.terms)
    gains = {}
    for candidate, own in read:
        cosines = np.array([query.cosines(tokens[text]) for text in own])
        cosines = np.maximum(cosines, cosines[0])  # the title is part of every stretch
        gains[candidate.note] = float(
            STRETCH_WEIGHT * (cosines @ weights).max() + NOTE_WEIGHT * cosines.max(axis=0) @ weights
        )
    ordered = sorted(gains.values()) or [0]
    for candidate in best:
        # The note that the query names stays first. One that matched only in its header cannot be judged.
        gain = ordered[-1] if candidate.boost == NAME_WEIGHT else gains.get(candidate.note, ordered[len(ordered) // 2])
        candidate.closer = gain - ordered[0]
        candidate.score += candidate.closer
    return sorted(candidates, key=lambda candidate: -candidate.score)


def _texts(candidate: Candidate) -> list[str]:
    """A note's title, then the stretches of its best passages."""
    passages = candidate.passages[:PASSAGES]
    stretches = (stretch for passage in passages for stretch in _STRETCH.findall((passage.text or "")[:READ]))
    return [passages[0].title, *filter(str.strip, stretches)] if passages else []


def _weights(query: Tokens, stretches: list[Tokens], terms: list[str]) -> NDArray[np.float64]:
    """Each token's rarity among the stretches, adding up to 1. Marks, and words that only make a question, get none."""
    held = [set(stretch.words) for stretch in stretches]
    counts = np.array([sum(word in words for words in held) for word in query.words])
    idle = (ASKING | UNINDEXED).difference(terms)
    telling = np.array([word.removeprefix("##").isalnum() and word not in idle for word in query.words])
    weights: NDArray[np.float64] = np.log(1 + (len(held) - counts + 0.5) / (counts + 0.5)) * telling
    return weights / (weights.sum() or 1)
