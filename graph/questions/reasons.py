"""The sentences in which a note says why."""

import re
from itertools import takewhile

from ..text.markup import readable
from ..text.outline import Outline, Sentence
from ..text.sections import purpose_of

MOST = 3
READ = 30_000  # characters of a note

_GIVES_A_REASON = re.compile(
    r"\b(?:because|due to|in order to|so that|(?:the|one|our|main) (?:reason|motivation|goal|aim|problem))\b",
    re.IGNORECASE,
)
_NAMES_A_NEED = re.compile(
    r"\b(?:however|unfortunately|but|currently|today|cannot|can['’]t|no (?:way|longer)|problems?|lacks?|needs?|wants?"
    r"|difficult|hard|impossible|painful|confusing|error-prone|expensive|slow|fail\w*|too)\b",
    re.IGNORECASE,
)
# Too short to say much, or about the sentence before.
_NEEDS_CONTEXT = re.compile(
    r".{,60}\Z|\(|For example|(?:\w+, )?(?:[Tt]his (?![A-Z]|proposal)|[Tt]hat |[Tt]hese |[Ii]t )", re.DOTALL
)


def reasons(outline: Outline) -> list[str]:
    """From its motivation or context, in order. With no such section, only those that give a reason outright."""
    sentences = list(takewhile(lambda sentence: sentence.start < READ, outline.sentences()))
    purposes = {section: _purposes(outline, section.body) for section in outline.sections_in(0, READ)}
    placed = [(sentence, purposes[outline.section_at(sentence.start)]) for sentence in sentences]
    if motivation := [sentence for sentence, under in placed if "motivation" in under and _stands_alone(sentence)]:
        best = sorted(enumerate(motivation), key=lambda pair: -_worth(*pair))[:MOST]
        return [sentence.text for _, sentence in sorted(best)]
    candidates = (sentence for sentence, under in placed if not under & {"aside", "listing"})
    return [it.text for it in candidates if _GIVES_A_REASON.search(it.text) and _stands_alone(it)][:MOST]


def _purposes(outline: Outline, offset: int) -> set[str | None]:
    return {purpose_of(section.title) for section in outline.trail(max(offset - 1, 0))}


def _stands_alone(sentence: Sentence) -> bool:
    """Not a row, an image, or the lead-in to a list or to code."""
    text = sentence.text
    return not text.startswith(("|", "![")) and not text.endswith(":") and 20 <= len(readable(text).encode()) <= 500


def _worth(position: int, sentence: Sentence) -> float:
    cues = 2 * bool(_GIVES_A_REASON.search(sentence.text)) + bool(_NAMES_A_NEED.search(sentence.text))
    return cues + 2 / (1 + position) - position / 8 - 2 * bool(_NEEDS_CONTEXT.match(sentence.text))
