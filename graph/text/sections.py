"""What a section is for, by its heading, in the words that proposals and decision records use."""

import re
from functools import lru_cache
from typing import Literal

Purpose = Literal["summary", "motivation", "specification", "design", "aside", "listing", "other"]

_PURPOSES: dict[Purpose, str] = {
    "summary": r"(?:simple |executive )?summary|abstract|tl;? ?dr|synopsis|overview|introduction",
    "motivation": r"motivations?(?: and .*)?|background(?: .*)?|(?:the )?problems?(?: statement| description)?"
    r"|context(?: and .*)?|why\??|decision drivers",
    "specification": r"(?:technical )?specifications?|requirements|dependencies",
    "design": r"(?:detailed |proposed )?(?:design|solution)|proposal|details"
    r"|decision(?: outcome)?|(?:guide|reference)[- ]level explanation|explanation|implementation",
    "aside": r"(?:rationale and )?alternatives?(?: considered| solutions?)?|considered options|rejected ideas"
    r"|drawbacks?|prior art|related work|(?:unresolved|open) (?:questions?|issues)|future \w+|appendix.*|faq"
    r"|non-goals|examples?",
    "listing": r"see also|references|links|related(?: \w+)?|further reading|resources|(?:table of )?contents"
    r"|next steps|backlinks|changelog|acknowledge?ments|copyright",
    "other": r"status|rationale|consequences|backwards? compatibility|security considerations|test cases|notes?"
    r"|description|goals?|history|purpose",
}
_PATTERNS = {purpose: re.compile(rf"[\d.\W]*+(?:{names})[\s:.]*") for purpose, names in _PURPOSES.items()}


@lru_cache(maxsize=4096)
def purpose_of(heading: str | None) -> Purpose | None:
    """None for a heading of the author's own."""
    return next((purpose for purpose, pattern in _PATTERNS.items() if pattern.fullmatch((heading or "").lower())), None)
