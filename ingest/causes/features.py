"""What can be seen of one citation: where in its note it stands, and how its sentence is worded."""

import re
from collections.abc import Iterator

from ...graph.text.markup import readable
from ...graph.text.outline import Outline, Sentence
from ...graph.text.sections import ROLL_CALL, purpose_of
from .statements import CITED, Setting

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
    rf"\b(?:(?P<after>after|following)|(?:{_TOLD}|found|shown|seen|saw|learnt) (?:in|at|by|during|from))"
    r" (?:(?:the|our|my|that|last|\S+['’]s) )*+[*_]*+\Z"
)
_RECALL_AFTER = re.compile(rf"[*_]*+\s(?:{_TOLD}|found|shows|led to|made it clear)\b")
_QUOTING = re.compile(r":\s++>")
_LEAD_IN = re.compile(r"^([^\n.]++)(?<=:)\s*+(?:[-*+] .*+\n)*+[-*+] \Z", re.MULTILINE)
_AROUND = 120  # characters


def setting_of(outline: Outline, sentence: Sentence, formal: bool, other: int) -> tuple[Setting | None, str]:
    """Where a sentence stands, unless it is not the note's own; and the words that lead in to its list, if any.

    `other` is where another note was last mentioned.
    """
    text, start = outline.text, sentence.start
    margin = text[text.rfind("\n", 0, start) + 1 : start][:40]
    between = text[other:start] if 0 <= start - other < 300 and other >= 0 else None
    if ROLL_CALL.match(sentence.text) or (between and ">" in margin and _QUOTING.search(between)):
        return None, ""
    block = outline.block_at(start)
    opens = not block or not any(map(str.isalpha, text[block[0] : start][-300:].replace("[x]", "")))
    is_nested = opens and margin[:1] in (" ", "\t")
    follows_other = between is not None and (
        between.count("\n") == 1 if is_nested else not opens and other > (block or (0,))[0]
    )
    lead_in = (
        _LEAD_IN.search(text[max(start - 600, 0) : start]) if opens and margin.strip() in ("-", "*", "+") else None
    )
    setting = Setting(_place_of(outline, start), formal, opens, follows_other)
    return setting, f"{readable(lead_in[1])} " if lead_in else ""


def _place_of(outline: Outline, offset: int) -> str:
    """The purpose of the section that holds an offset; `lead` before any but the title's, and `body` if it has none."""
    trail = outline.trail(offset)
    purposes = [purpose for section in trail if (purpose := purpose_of(section.title))]
    for purpose in ("listing", "aside", *purposes[:1]):
        if purpose in purposes:
            return purpose
    return "lead" if not trail or (trail == outline.sections[1:2] and trail[0].level == 1) else "body"


def recalls(before: str, after: str, *, prominent: bool) -> bool:
    """Whether a citation is of something that happened: "after X", "agreed in X", "X showed".

    Deep in a note, "after X" is more often a step in some instructions.
    """
    recalled = _RECALL_BEFORE.search(before[-60:].lower())
    return bool(_RECALL_AFTER.match(after) or (recalled and (prominent or not recalled["after"])))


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
