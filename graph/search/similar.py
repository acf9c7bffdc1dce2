"""Notes that a new text may repeat or contradict. No model can tell which, so the writer is shown the sentence."""

from collections.abc import Sequence

from msgspec.structs import asdict

from ..embedding import DEFAULT_MODEL, load_model
from ..results import Ref, Related
from ..text.markup import readable
from ..text.sentences import likeness, paragraphs, parts
from ..view.view import View
from .passages import read_passages
from .query import Query, parse
from .ranking import Candidate, Ranker
from .scope import Scope
from .snippets import LENGTH

MOST = 3
CONSIDERED = 6  # notes
READ = 1_000  # characters of the new text
TERMS = 40
# To be similar, two sentences share this much of their words, or have this cosine by the default model.
LEAST_LIKENESS, LEAST_COSINE = 0.7, 0.66
LEAST_PASSAGE_COSINE = 0.8
LEAST_OTHER_COSINE = 0.95  # other models' cosines have other spreads


def similar(view: View, note: str, old: str, new: str, vector: Sequence[float] | None, *, embed: bool) -> list[Related]:
    """By what the body `new` adds to `old`, the nearest first. A note that is superseded is no rival."""
    if not (added := _added(old, new)):
        return []
    text = " ".join(map(readable, added))[:READ]
    is_default = embed and not vector and view.vault.model == DEFAULT_MODEL and view.vault.dimensions
    model = load_model(DEFAULT_MODEL) if is_default else None
    query = Query(text, parse(text).terms[:TERMS], [])
    ranker = Ranker(Scope(view, False), query, model.embed_query(text) if model else vector, words=True, boosts=False)
    found = [it for it in ranker.rank(1) if it.note != note and it.passages][:CONSIDERED] if query.terms else []
    read_passages(ranker, found, 1, look_again=False)
    pairs = {it.note: pair for it in found if (pair := _nearest_pair(added, it))}
    # Each measure is a share of its own threshold.
    nearness = {id: likeness(*pair) / LEAST_LIKENESS for id, pair in pairs.items()}
    for it in found:
        if it.note in pairs:
            least = LEAST_PASSAGE_COSINE if model else LEAST_OTHER_COSINE
            nearness[it.note] = max(nearness[it.note], it.passages[0].cosine / least)
    if model and pairs:
        sentences = list({sentence for pair in pairs.values() for sentence in pair})
        vectors = dict(zip(sentences, model.embed_passages(list(map(readable, sentences))), strict=True))
        for id, (ours, theirs) in pairs.items():
            nearness[id] = max(nearness[id], float(vectors[ours] @ vectors[theirs]) / LEAST_COSINE)
    refs = view.refs(Ref, sorted((id for id in nearness if nearness[id] >= 1), key=lambda id: -nearness[id]))
    return [Related(**asdict(ref), snippet=pairs[ref.id][1][: 2 * LENGTH]) for ref in refs if not ref.superseded_by][
        :MOST
    ]


def _added(old: str, new: str) -> list[str]:
    """The first sentences that are new. Only paragraphs that changed are parsed."""
    before, after = paragraphs(old), paragraphs(new)
    known, kept = set(before), set(after)
    gone = "\n".join(paragraph for paragraph in before if paragraph not in kept)
    added: list[str] = []
    for paragraph in (paragraph for paragraph in after if paragraph not in known):
        if sum(map(len, added)) >= READ:
            break
        fresh = "\n".join(_without_shared_start(paragraph, gone))
        added += [sentence for sentence in _sentences(fresh[: 4 * READ]) if sentence not in gone]
    return added


def _without_shared_start(paragraph: str, gone: str) -> list[str]:
    """A long list that was appended to is one paragraph, of which only the end is new."""
    lines = paragraph.split("\n")
    known = set(gone.split("\n")) if len(paragraph) > READ else set()
    return lines[next((at for at, line in enumerate(lines) if line not in known), len(lines)) :]


def _sentences(text: str) -> list[str]:
    return [part.text for paragraph in paragraphs(text) for part in parts(paragraph) if part.prose]


def _nearest_pair(added: list[str], candidate: Candidate) -> tuple[str, str] | None:
    """A new sentence and one of the note's best passage. A scrap such as `Done.` counts only if it is all there is."""

    def telling(sentences: list[str]) -> list[str]:
        return [sentence for sentence in sentences if len(sentence) > 20] or sentences

    theirs = telling(_sentences(candidate.passages[0].text or ""))
    pairs = ((ours, other) for ours in telling(added) for other in theirs)
    return max(pairs, key=lambda pair: likeness(*pair), default=None)
