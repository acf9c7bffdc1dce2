"""Notes that a new text may repeat or contradict. No model can tell which, so the writer is shown the sentence."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import asdict

from ..domain.errors import ModelError
from ..embedding import DEFAULT_MODEL, Model, load_model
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
SENTENCES = 20
TERMS = 40
# To be similar, two sentences share this much of their words, or have this cosine by the default model.
LEAST_LIKENESS, LEAST_COSINE = 0.7, 0.55
LEAST_PASSAGE_COSINE = 0.7
LEAST_OTHER_COSINE = 0.95  # other models' cosines have other spreads


def similar(view: View, note: str, old: str, new: str, vector: Sequence[float] | None, *, embed: bool) -> list[Related]:
    """By what the body `new` adds to `old`, the nearest first. A note that is superseded is no rival.

    `vector` is the caller's own. Without one, the default model is used, if it is the vault's and we may `embed`.
    """
    added = _added(old, new)
    text = " ".join(map(readable, added))[:READ]
    if not (terms := parse(text).terms[:TERMS]):
        return []
    model = None
    if embed and not vector and view.vault.model == DEFAULT_MODEL and view.vault.dimensions:
        with suppress(ModelError):  # the note is saved already
            model = load_model(DEFAULT_MODEL)
            vector = model.embed_query(text)
    ranker = Ranker(Scope(view, False), Query(text, terms, []), vector, words=True, boosts=False)
    found = [it for it in ranker.rank(1) if it.note != note and it.passages][:CONSIDERED]
    read_passages(ranker, found, 1, look_again=False)
    pairs = {it.note: pair for it in found if (pair := _nearest_pair(added, it))}
    cosines = _cosines(model, pairs) if model and pairs else {}
    least = LEAST_PASSAGE_COSINE if model else LEAST_OTHER_COSINE
    nearness = {  # each measure as a share of its own threshold
        it.note: max(
            likeness(*pair) / LEAST_LIKENESS, cosines.get(it.note, 0) / LEAST_COSINE, it.passages[0].cosine / least
        )
        for it in found
        if (pair := pairs.get(it.note))
    }
    refs = view.refs(Ref, sorted((id for id in nearness if nearness[id] >= 1), key=lambda id: -nearness[id]))
    rivals = [ref for ref in refs if not ref.superseded_by][:MOST]
    return [Related(**asdict(ref), snippet=pairs[ref.id][1][: 2 * LENGTH]) for ref in rivals]


def _cosines(model: Model, pairs: dict[str, tuple[str, str]]) -> dict[str, float]:
    sentences = list({sentence for pair in pairs.values() for sentence in pair})
    vectors = dict(zip(sentences, model.embed_passages([readable(it)[:READ] for it in sentences]), strict=True))
    return {note: float(vectors[ours] @ vectors[theirs]) for note, (ours, theirs) in pairs.items()}


def _added(old: str, new: str) -> list[str]:
    """The first sentences of the lines that changed, but for those that the lines had before."""
    before, after = old.split("\n"), new.split("\n")
    known, kept = set(before), set(after)
    gone = "\n".join(line for line in before if line not in kept)
    fresh = "\n".join("" if line in known else line for line in after).strip()
    return [sentence for sentence in _sentences(fresh[: 4 * READ]) if sentence not in gone][:SENTENCES]


def _sentences(text: str) -> list[str]:
    return [part.text for paragraph in paragraphs(text) for part in parts(paragraph) if part.prose]


def _nearest_pair(added: list[str], candidate: Candidate) -> tuple[str, str] | None:
    """A new sentence and one of the note's best passage. A scrap such as `Done.` counts only if it is all there is."""

    def telling(sentences: list[str]) -> list[str]:
        return [sentence for sentence in sentences if len(sentence) > 20] or sentences

    theirs = telling(_sentences(candidate.passages[0].text or ""))
    pairs = ((ours, other) for ours in telling(added) for other in theirs)
    return max(pairs, key=lambda pair: likeness(*pair), default=None)
