"""Whether a search found nothing about its query. Something is always nearest, so a rank cannot tell."""

import math

from ..embedding import DEFAULT_MODEL
from ..text.words import chunk_words
from .passages import read_passages
from .ranking import DATE_WEIGHT, Candidate, Ranker
from .snippets import stem

JUDGED = 5  # notes
HEADER = 2_000  # characters
# The share of the query's words in one passage that is always enough, and that is needed where cosines cannot help.
ENOUGH, LEAST_ALONE = 0.75, 0.25
# Else the best cosine and a part of that share must reach a bar. It rises with the graph, as chance matches do.
SHARE_WEIGHT = 0.3
BAR, RISE = 0.45, 0.02
SMALL, LARGE = 500, 25_000  # nodes


def is_weak(ranker: Ranker, pending: int) -> bool:
    """Of a ranker that has ranked. A quoted phrase, a name or a day that was found is enough."""
    if not (best := ranker.candidates[:JUDGED]):
        return True
    if not ranker.query.terms or ranker.scope.has_phrases or any(it.boost >= DATE_WEIGHT for it in best):
        return False
    needed, vault = LEAST_ALONE, ranker.scope.view.vault
    if ranker.vector is not None and vault.model == DEFAULT_MODEL:
        cosine = max((passage.cosine for it in ranker.candidates for passage in it.passages), default=0)
        bar = BAR + RISE * math.log(min(max(vault.census[0], SMALL), LARGE) / SMALL)
        needed = min((bar - cosine) / SHARE_WEIGHT, LEAST_ALONE if pending else ENOUGH)
    elif ranker.vector is not None:
        return False  # what another model's cosines mean is not known
    return needed > 0 and _share(ranker, best) < needed


def _share(ranker: Ranker, best: list[Candidate]) -> float:
    """The most of the query's words that a note's best passage has, or its header if they were found only there."""
    read_passages(ranker, best, 1)
    texts = [chunk_words(p.title, p.heading, p.text or "") for it in best for p in it.passages[:1]]
    if layers := [it.source for it in best if it.source == it.layer]:
        found = ranker.scope.view.texts(layers, characters=HEADER)
        texts += [chunk_words("", None, found[layer].whole) for layer in layers]
    starts = {f" {start}" if len(start) > 2 else f" {start} " for start in map(stem, ranker.query.terms)}
    return max((sum(start in f" {text} " for start in starts) for text in texts), default=0) / len(starts)
