"""What a note's Markdown says outside its code and comments: links, tags and the title."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise, takewhile
from typing import Any

import pyromark

from .links import LINK, targets_of, without_links
from .note import Link

_MARKDOWN = pyromark.Markdown(options=pyromark.Options.ENABLE_FOOTNOTES)
_IN_TAG = r"[^\x00-,./:-@\[-^`{-\x7f\s]"  # letters, digits, `_`, `-`, and for now all that is not ASCII
TAG = re.compile(rf"#(?<!\S#)(?<!\]\( #)({_IN_TAG}++(?:[/.]{_IN_TAG}++)*+(?:\+\+|#(?!\w))?)")
_COLOUR = re.compile(r"(?=.*\d|(.)\1)[0-9a-f]{6}(?:[0-9a-f]{2})?|([a-f])\2\2", re.IGNORECASE)
_MARK = "\x1a"
_CAN_HIDE = ("`", "<", "    ", "\t", "~~~")
_HIDDEN = re.compile(
    rf"""<(?: (code|pre|script|style)\b(?:[^<]++|<(?!/?\1))*+</\1
            | !--(?:[^<-]++|<(?!!--)|-(?!->))*+-->
            | [a-zA-Z][^<>{_MARK}]*+{_MARK}[^<>]*+> )""",
    re.VERBOSE,
)
_MARKED = re.compile(rf"{_MARK}([0-9]{{1,9}}){_MARK}")


def in_prose(body: str, offsets: Iterable[int]) -> set[int]:
    """Those of `offsets` that are not in code, a comment or an HTML tag.

    Each is marked in the text, and looked for in the rendered page: several times faster than walking the
    parser's events in Python, and as exact.
    """
    cuts = sorted(offsets)
    if not cuts or not any(map(body.__contains__, _CAN_HIDE)):
        return set(cuts)
    body = body.replace(_MARK, " ")
    marked = "".join([f"{body[start:end]}{_MARK}{end}{_MARK}" for start, end in pairwise([0, *cuts])])
    page = _MARKDOWN.html(marked + body[cuts[-1] :])
    return set(map(int, _MARKED.findall(_HIDDEN.sub("", page))))


def links_and_tags(body: str, line: int) -> tuple[list[Link], list[str]]:
    """The links and `#tags` of a body that starts on `line`, in order."""
    links = {found.start(): targets for found in LINK.finditer(body) if (targets := targets_of(found))}
    tags = {found.start(): tag for found in TAG.finditer(body) if (tag := _tag(found[1]))}
    prose = in_prose(body, [*links, *tags])
    kept, previous = [], 0
    for offset, targets in links.items():
        if offset in prose:
            line += body.count("\n", previous, offset)
            previous = offset
            kept.append(Link("link", targets, line))
    return kept, [tag for offset, tag in tags.items() if offset in prose]


def _tag(text: str) -> str | None:
    if not text.isascii():
        text = "".join(takewhile(lambda c: c.isascii() or unicodedata.category(c)[0] in "LMN", text))
    return text if any(map(str.isalpha, text)) and not _COLOUR.fullmatch(text) else None


def first_heading(body: str) -> str:
    """The text of the first top-level heading, without its markup."""
    if "# " not in body and "#\t" not in body and "\n=" not in body:
        return ""
    events: Any = _MARKDOWN.events(body)
    for event in events:
        match event:
            case {"Start": {"Heading": {"level": "H1"}}}:
                inside = takewhile(lambda event: event != {"End": {"Heading": "H1"}}, events)
                if title := " ".join(without_links("".join(map(_text, inside))).split()):
                    return title
    return ""


def _text(event: Any) -> str:
    match event:
        case {"Text": str(text)} | {"Code": str(text)}:
            return text
        case {"InlineHtml": str(text)} if not text.startswith(("<!--", "<a ", "</a>", "<img ")):
            return text
    return " " if event == "SoftBreak" else ""
