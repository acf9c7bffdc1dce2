"""What can be seen of one citation: where in its note it stands, and how its sentence is worded."""

import re
from collections.abc import Iterator

from ...graph.text.outline import Outline
from ...graph.text.sections import purpose_of
from .statements import CITED

_WORDINGS = {
    "history": r"\b(?:introduc|specifi|defin|establish|describ|add|propos|accept|decid|agre|chang|show|reveal)ed\b"
    r"|\b(?:previous(?:ly)?|earlier|original(?:ly)?|since|after|following|found|learn[et]d?|led)\b",
    "building": r"\b(?:exten[ds]\w*|build\w*|based|depend\w*|rel(?:y|ies)|requir\w+|modif\w+|amend\w*|updat\w+"
    r"|replac\w+|reus\w+|same|identical)\b",
    "example": r"\b(?:examples?|e\.g|such as|like|unlike|similar\w*|see|cf|compared?|alternative\w*|other)\b",
    "hedge": r"\b(?:would|could|might|may|if|once|future|possibl\w+)\b",
}
_PATTERNS = {name: re.compile(words) for name, words in _WORDINGS.items()}
_TOLD = r"(?:decid|agre|discuss|propos|introduc|report|rais|identifi|learn|conclud|establish|show|reveal|expos|prov)ed"
_RECALL_BEFORE = re.compile(
    rf"\b(?:after|following|(?:{_TOLD}|found|shown|seen|saw|learnt) (?:in|at|by|during|from))"
    r" (?:(?:the|our|my|that|last|\S+['’]s) )*+[*_]*+\Z"
)
_RECALL_AFTER = re.compile(rf"[*_]*+\s(?:{_TOLD}|found|shows|led|taught|left|made it clear)\b")
_AROUND = 120  # characters


def place_of(outline: Outline, offset: int) -> str:
    """The purpose of the section that holds an offset; `lead` before any but the title's, and `body` if it has none."""
    trail = outline.trail(offset)
    purposes = [purpose for section in trail if (purpose := purpose_of(section.title))]
    for purpose in ("listing", "aside", *purposes[:1]):
        if purpose in purposes:
            return purpose
    return "lead" if not trail or (trail == outline.sections[1:2] and trail[0].level == 1) else "body"


def recalls(before: str, after: str) -> bool:
    """Whether a citation is of something that happened: "after X", "agreed in X", "X showed"."""
    return bool(_RECALL_AFTER.match(after) or _RECALL_BEFORE.search(before[-60:].lower()))


def wording(before: str, after: str) -> Iterator[str]:
    """The features of a sentence, from its halves as `statements` takes them."""
    near = f"{before[-_AROUND:]}{CITED}{after[:_AROUND]}".lower()
    yield from (name for name, pattern in _PATTERNS.items() if pattern.search(near))
    if near.count(CITED) > 2:
        yield "one_of_many"
    if before.count("(") > before.count(")"):
        yield "bracketed"
    if len(before) < 5 and after.rstrip().endswith((".", ":")):
        yield "subject"
