"""Whether a sentence says outright how its own note and a cited one are related.

Sentences come here with `CITED` in place of each citation.
"""

import re
from typing import Literal

Relation = Literal["follows", "supersedes", "followed_by", "superseded_by"]

CITED = "§"

_DOCUMENT = r"(?:[a-z]{2,3}[cpr]|proposal|note|document|decision|record|plan|design|change|policy|spec|page|post|one)"
_ASIDES = r"(?:(?:also|now|then|thus|hereby|since|later|mostly|in part|\w+ly) )*"
_INTENT = r"(?:(?:proposes|aims|seeks|attempts|intends|propose|is meant|is intended) to |will )?"
_EARLIER_VERB = r"(?:\w+ (?:\w+ ){0,6}?and )?"  # "updates and supersedes"
_NAMED = rf"(?:\bthis (?:\w+ )?{_DOCUMENT}|\bthe present {_DOCUMENT}|\bwe|\bi)"
_UNNAMED = r"(?:\b(?:this|it))"
_START = rf"(?:^[^\w{CITED}]*+(?:(?:note|update|status|edit|warning)\W++)?)"
_BEING = r"(?:(?:is|was|are|am|has been|has \w+ been|has|have) )?"

_REPLACES = (
    r"super[sc]edes?|replaces?|obsoletes?|reverts?|retracts?|(?:a |the )?(?:replacement for|successor (?:to|of))"
)
_CONTINUES = (
    r"amends?|buil(?:ds?|t|ding) (?:\w+ly )?(?:up)?(?:on|off)|(?:an? )?follow(?:s|ing)?[- ]?(?:up|on)"
    r"|expands? (?:up)?on|refines?|revises?|reworks?|generali[sz]es?|subsumes?|based (?:up)?on"
    r"|continues|continuing|deprecates?"
    r"|an? (?:\w+ )?(?:amendment|extension|refinement|revision|continuation|update|response|sequel) (?:to|of)"
)
_USES = r"extends?|depends? (?:up)?on|rel(?:y|ies) (?:up)?on|requires|updates?|modif(?:y|ies)|clarif(?:y|ies)|follows"
_BECAUSE = (
    r"because of|due to|owing to|as a (?:result|consequence) of|in (?:response|reply) to|in (?:the )?light of"
    r"|(?:motivated|prompted|inspired|caused|triggered|necessitated|sparked) by|(?:grew|came) out of|stems from"
)
_REPLACED = r"(?:super[sc]eded|replaced|obsoleted|made obsolete|reverted) by|(?:deprecated|withdrawn) in favou?r of"
_CONTINUED = r"(?:amended|updated|extended|revised|refined|modified|followed(?: up)?|continued) (?:by|in)|led to"

_VERB = re.compile(
    rf"\b(?:(?P<replaced>{_REPLACED})|(?P<continued>{_CONTINUED})|(?P<replaces>{_REPLACES})"
    rf"|(?P<replacing>(?<=, )(?:\w+ly |thereby )?(?:super[sc]eding|obsoleting|reverting))|(?P<continues>{_CONTINUES})"
    rf"|(?P<uses>{_USES})|(?P<because>{_BECAUSE}))\b"
)
_SUBJECT = re.compile(
    rf"(?:(?P<named>{_NAMED}) |(?P<unnamed>{_UNNAMED}) |{_START}){_ASIDES}{_INTENT}{_BEING}{_ASIDES}{_EARLIER_VERB}"
    rf"{_ASIDES}\Z"
)
_EARLIER_ITEMS = re.compile(rf"(?:{CITED}(?: \([^()]*+\))?[ ,/&]++(?:and |or )?)++\Z")
_WHOLE = re.compile(rf"[ :]*+(?:(?:the|our|my|all of|earlier|previous|old|original|new|newer|{_DOCUMENT}s?|in) )*+\Z")
_NEAR = re.compile(rf"[ :]*+(?:[^\s,;:(){CITED}]++ ){{0,9}}+\(?\Z")
_PARTLY = re.compile(r"\b(?:part(?:ly|ially|s)?|mostly|largely|sections?|portions?)\b")
# What may come after a whole note. "X's rule", "X in part" and "the X rule" are parts.
_AFTER_WHOLE = re.compile(
    r"(?!,? \(?(?:in part|part(?:ly|ially)|only|[Ss]ections?)\b)\s*+(?:$|[^\w'’]|[A-Z][a-z]|(?:with|and|or|as"
    r"|which|while|because|since|by|so|but|from|on|after|entirely|completely|in (?:its|full|favou?r|\d+)|now|today)\b)"
)
_DOUBT = re.compile(
    r"\b(?:not|never|no longer|nor|would|could|might|may|should|if|unless|whether|rather than)\b|n['’]t"
)
REACH = 160  # characters before a citation that are read


def may_state(before: str) -> bool:
    """A quick test of the text before a citation, as it is written."""
    return _VERB.search(before) is not None


def relation_in(before: str, after: str, *, prominent: bool, formal: bool) -> Relation | None:
    """What a sentence states of the citation between its two halves.

    A `prominent` sentence speaks for its whole note, so it may call that "it", or begin with the verb. Only in a
    `formal` note does "Replace X" propose, and not instruct.
    """
    before = _EARLIER_ITEMS.sub("", before.lower())
    for verb in reversed(list(_VERB.finditer(before))):
        lead, gap, kind = before[: verb.start()], before[verb.end() :], verb.lastgroup
        if not _NEAR.match(gap) or _DOUBT.search(f"{lead.rpartition(';')[2]} {gap}") or after.endswith("?"):
            return None
        is_whole = bool(_WHOLE.match(gap)) and not _PARTLY.search(lead) and bool(_AFTER_WHOLE.match(after))
        if kind == "because":
            return "follows" if gap.count(" ") <= 5 and (prominent or not formal) else None
        if kind == "replacing":
            return ("supersedes" if is_whole else "follows") if prominent and formal else None
        if not (subject := _SUBJECT.search(lead)):
            continue
        is_order = not (subject["named"] or subject["unnamed"]) and not re.search(r"s\b|ing\b|ed\b|-| up", verb[0])
        if not subject["named"] and (not prominent and (kind == "uses" or is_order or subject["unnamed"] == "it")):
            continue
        if is_order and not formal:
            continue
        if kind in ("replaced", "continued"):
            if _WHOLE.match(gap) and subject["named"] not in ("we", "i"):
                return "superseded_by" if kind == "replaced" and is_whole else "followed_by"
            continue
        return "supersedes" if kind == "replaces" and is_whole else "follows"
    return None
