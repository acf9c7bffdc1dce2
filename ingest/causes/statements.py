"""Whether a sentence says outright how its own note and a cited one are related.

Sentences come here with `CITED` in place of each citation, and "this note" in place of "this RFC" and the like.
"""

import re
from typing import Literal, NamedTuple

Relation = Literal["follows", "supersedes", "followed_by", "superseded_by"]

CITED = "§"
REACH = 160  # characters before a citation that are read


class Setting(NamedTuple):
    """Where a sentence stands. A `formal` note is a proposal or a decision record."""

    place: str
    formal: bool
    opens: bool
    """Whether it is the first of its paragraph."""
    follows_other: bool
    """Whether it comes just after the mention of another note, which "it" would then mean."""

    @property
    def prominent(self) -> bool:
        return self.place in ("lead", "summary", "motivation")


_DOCUMENT = (
    r"(?:note|proposal|document|decision|record|plan|design|change|policy|spec|specification|standard|enhancement"
    r"|memo|page|post|work|one|rfc|adr|eip|pep)"
)
_THIS_NOTE = rf"(?:this|the present) (?:new |current )?{_DOCUMENT}"

_REPLACES = (
    r"super[sc]edes?|replaces?|obsoletes?|reverts?|retracts?|(?<=proposes )(?:replacing|super[sc]eding)"
    r"|(?:a |the )?(?:replacement for|successor (?:to|of))"
)
_CONTINUES = (
    r"amends?|buil(?:ds?|t|ding) (?:\w+ly )?(?:up)?(?:on|off)|(?:as )?(?:an? )?follow(?:-?(?:up|on)| up(?= to))"
    r"|follow(?:s|ing)[- ](?:up|on)|expands? (?:up)?on|refines?|revises?|reworks?|generali[sz]es?|subsumes?"
    r"|based (?:up)?on|continues|continuing|deprecates?"
    r"|an? (?:\w+ )?(?:amendment|extension|refinement|revision|continuation|update|response|sequel) (?:to|of)"
)
_USES = r"extends?|depends? (?:up)?on|rel(?:y|ies) (?:up)?on|requires|updates?|modif(?:y|ies)|clarif(?:y|ies)|follows"
_BECAUSE = (
    r"because of|(?<!\bis )(?<!\bare )due to|owing to|as a (?:result|consequence) of|in (?:response|reply) to"
    r"|in (?:the )?light of|(?:motivated|prompted|inspired|caused|triggered|necessitated|sparked) by"
    r"|(?:grew|came) out of|stems from"
)
_WHEN = r"(?: (?:in|on) (?:\w+,? ){0,2}[\d-]{4,10})?"
_REPLACED = (
    rf"(?:super[sc]eded|replaced|obsoleted|made obsolete|reverted){_WHEN} (?:by|with)"
    r"|(?:deprecated|withdrawn|retired) in favou?r of"
)
_CONTINUED = (
    rf"(?:amended|updated|extended|revised|refined|modified|followed(?: up)?|continued){_WHEN} (?:by|in)|led to"
)
_VERB = re.compile(
    rf"\b(?:(?P<replaced>{_REPLACED})|(?P<continued>{_CONTINUED})|(?P<replaces>{_REPLACES})"
    rf"|(?P<replacing>(?<=, )(?:\w+ly |thereby )?(?:super[sc]eding|obsoleting|reverting))|(?P<continues>{_CONTINUES})"
    rf"|(?P<uses>{_USES})|(?P<because>{_BECAUSE})|(?P<makes>makes|renders))\b"
)

_ASIDES = r"(?:(?:also|now|then|thus|hereby|since|later|mostly|in part|\w+ly) )*"
_INTENT = r"(?:(?:proposes?|aims|seeks|attempts|intends|is meant|is intended) to |proposes |will )?"
_BEING = r"(?:(?:is|was|are|am|has been|has \w+ been|has|have) )?"
_OTHER_VERB = rf"(?:\w+ (?:[\w{CITED}]+ ){{0,6}}?and {_BEING})?"  # "updates and supersedes"
_LABEL = rf"^[^\w{CITED}]*+(?:[^:{CITED}]{{1,40}}:\W*+|(?:note|update|edit)\W++)?"
_SUBJECT = re.compile(
    rf"(?:\b(?:(?P<note>{_THIS_NOTE})(?:, which)?|(?P<author>we|i)|(?P<pronoun>this|it)) |{_LABEL})"
    rf"{_ASIDES}{_INTENT}{_BEING}{_ASIDES}{_OTHER_VERB}{_ASIDES}\Z"
)
_BY_THIS_NOTE = re.compile(
    rf" (?:is|was|has been) {_ASIDES}(?:(?P<replaced>{_REPLACED})|{_CONTINUED}) {_THIS_NOTE}\b(?!['’])", re.IGNORECASE
)

_EARLIER_ITEMS = re.compile(rf"(?:{CITED}(?: \([^()]*+\))?[ ,/&]++(?:and |or )?)++\Z")
_NEAR = re.compile(rf"[ :]*+(?:[^\s,;:(){CITED}]++ ){{0,9}}+\(?\Z")
_CLAUSE_BREAK = re.compile(r";|, (?:so|and|but) ")
_NEGATION = re.compile(r"\b(?:not|never|no longer|nor|nothing|none)\b|n['’]t")
_DOUBT = re.compile(
    r"\b(?:would|could|might|(?<!in )may(?! \d)|should|if|unless|whether|rather than|before|until|future"
    r"|potentially|possibly|perhaps|maybe|eventually|a later)\b"
)

_PARTLY = re.compile(r"\b(?:part(?:ly|ially|s)?|mostly|largely|sections?|portions?)\b|\b(?:in|of) this ")
_BEFORE_WHOLE = re.compile(
    r"[ :]*+(?:(?:the|our|my|both|all of|earlier|previous(?:ly)?|old|original|new|newer|existing|accepted|withdrawn"
    rf"|following|{_DOCUMENT}s?|in)[ :]++)*+\Z"
)
# "X's rule", "X in part" and "the X rule" are parts.
_AFTER_WHOLE = re.compile(
    rf"(?![^.;]*\bonly\b|-|,? \(?(?:in part|part(?:ly|ially)|[Ss]ections?|with re(?:spect|gard))\b)"
    rf"\s*+(?:$|[^\w'’]|[A-Z][a-z]|(?:(?i:{_DOCUMENT})|with|and|or|as|which|while|because|since|by|so|but|from|after"
    r"|entirely|completely|obsolete|(?:in|on) (?:its|full|favou?r|\d+)|now|today)\b)"
)


def may_state(before: str, after: str) -> bool:
    """A quick test of the text around a citation, as it is written."""
    return bool(_VERB.search(before) or _BY_THIS_NOTE.match(after))


def is_whole(after: str) -> bool:
    """Whether the words after a citation leave it meaning the whole note."""
    return _AFTER_WHOLE.match(after) is not None


def relation_in(before: str, after: str, setting: Setting) -> Relation | None:
    """What a sentence states of the citation between its two halves."""
    before = _EARLIER_ITEMS.sub("", before.lower())
    if after.endswith("?") or before.count('"') % 2 or before.count("“") > before.count("”"):
        return None
    if (passive := _BY_THIS_NOTE.match(after)) and not (_DOUBT.search(before) or _NEGATION.search(before)):
        whole = passive["replaced"] and not _PARTLY.search(passive[0].removesuffix("note")) and len(before.split()) < 2
        return "supersedes" if whole else "follows"
    for verb in reversed(list(_VERB.finditer(before))):
        lead, gap, kind = before[: verb.start()], before[verb.end() :], verb.lastgroup or ""
        clause = _CLAUSE_BREAK.split(lead)[-1]
        negatable = f"{clause[-12:] if kind == 'because' else clause} {gap}"  # "we didn't ship because of X"
        if not _NEAR.match(gap) or _DOUBT.search(f"{clause} {gap}"):
            return None
        if _NEGATION.search(negatable) and (kind != "because" or lead.endswith("not ")):
            return None
        whole = bool(_BEFORE_WHOLE.match(gap)) and not _PARTLY.search(clause) and is_whole(after)
        if kind == "because":
            is_own = setting.prominent or not setting.formal or re.match(r"\W*we\b", clause)
            return "follows" if gap.count(" ") <= 5 and is_own and setting.place != "aside" else None
        if kind == "makes" and not after.startswith(" obsolete"):
            continue
        if not _is_of_this_note(lead, verb[0], kind, setting):
            continue
        if kind not in ("replaced", "continued"):
            return "supersedes" if kind in ("replaces", "replacing", "makes") and whole else "follows"
        if _BEFORE_WHOLE.match(gap):
            return "superseded_by" if kind == "replaced" and whole else "followed_by"
    return None


def _is_of_this_note(lead: str, verb: str, kind: str, setting: Setting) -> bool:
    """Whether the subject of a verb is the note itself. The less it is spelled out, the more its place must say so."""
    is_abstract = setting.formal and setting.place in ("summary", "lead")
    if kind == "replacing":
        return is_abstract and CITED not in lead and not setting.follows_other
    if not (subject := _SUBJECT.search(lead)):
        return False
    if subject["note"]:
        return True
    is_passive = kind in ("replaced", "continued")
    if setting.place == "aside":
        return False
    if subject["author"]:  # elsewhere people replace taps, and rely on databases
        return not is_passive and (kind == "continues" or (is_abstract if kind == "replaces" else setting.formal))
    if setting.follows_other or CITED in lead[: subject.start()]:
        return False
    if is_passive:
        return setting.opens and subject["pronoun"] != "it"
    if subject["pronoun"] == "it" or not (subject["pronoun"] or re.search(r"s\b|ing\b|ed\b|-| up", verb)):
        return is_abstract  # there "Replace X" proposes, and does not instruct
    return kind != "uses" or setting.prominent
