"""The Markdown parser's events, reduced to the spans that an outline needs."""

from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import pyromark

Span = tuple[int, int]

_MARKDOWN = pyromark.Markdown(options=pyromark.Options.ENABLE_FOOTNOTES | pyromark.Options.ENABLE_MATH)
_CONTAINERS = frozenset({"List", "BlockQuote", "FootnoteDefinition"})
_BLOCKS = _CONTAINERS | {"Paragraph", "Heading", "CodeBlock", "HtmlBlock"}
_UNSEEN_TAGS = ("<!--", "<a ", "</a>", "<img ")


class Parsed(NamedTuple):
    """Each list is in order of offset, in characters."""

    blocks: list[Span]
    """Paragraphs, and the text of list items."""
    literal: list[Span]
    """Code and formulas."""
    html: list[Span]
    headings: list[tuple[Span, int, str, bool]]
    """With the level, the plain text, and whether it is nested in a container."""
    references: list[tuple[Span, str]]
    """Reference-style links, with the addresses of their definitions."""


def parse_markdown(text: str) -> Parsed:
    """This loop sees every event of every version of every note, so its commonest cases come first."""
    parsed = blocks, literal, html, headings, references = Parsed([], [], [], [], [])
    title: list[str] | None = None
    in_item, depth, image_end = False, 0, 0
    events: Any = _MARKDOWN.events_with_range(text)
    for event, place in events:
        if type(event) is str:
            if title is not None:
                title.append(" ")
            continue
        [(kind, what)] = event.items()
        if kind == "Text":
            if title is not None and place["start"] >= image_end:
                title.append(what)
            continue
        detail: Any
        name, detail = next(iter(what.items())) if type(what) is dict else (what, None)
        if kind == "End":
            if name == "Heading":
                headings.append(((place["start"], place["end"]), int(detail[1]), "".join(title or ()), depth > 0))
                title = None
            elif name == "Item":
                in_item = False
            elif name in _CONTAINERS:
                depth -= 1
            continue
        span = place["start"], place["end"]
        if kind == "Start":
            if in_item and name in _BLOCKS:  # a tight item's own text ends where its first block begins
                blocks[-1], in_item = (blocks[-1][0], span[0]), False
            if name in ("Paragraph", "Item"):
                blocks.append(span)
                in_item = name == "Item"
            elif name == "Heading":
                title = []
            elif name == "Image":
                image_end = span[1]
            elif name == "CodeBlock":
                literal.append(span)
            elif name == "HtmlBlock":
                html.append(span)
            elif name in _CONTAINERS:
                depth += 1
            elif name == "Link" and detail["link_type"] in ("Reference", "Collapsed", "Shortcut"):
                references.append((span, detail["dest_url"]))
        elif kind in ("Code", "InlineMath", "DisplayMath", "InlineHtml"):
            (html if kind == "InlineHtml" else literal).append(span)
            if title is not None and not what.startswith(_UNSEEN_TAGS):
                title.append(what)
    return parsed if text.isascii() else _in_characters(parsed, text.encode())


def _in_characters(parsed: Parsed, data: bytes) -> Parsed:
    """The parser counts bytes."""
    spans = parsed.blocks + parsed.literal + parsed.html
    spans += [heading[0] for heading in parsed.headings] + [link[0] for link in parsed.references]
    offsets = sorted({0, *(offset for span in spans for offset in span)})
    lengths = (len(data[start:end].decode()) for start, end in pairwise(offsets))
    at = dict(zip(offsets, accumulate(lengths, initial=0), strict=True))
    blocks, literal, html = ([(at[start], at[end]) for start, end in some] for some in parsed[:3])
    headings = [((at[start], at[end]), level, title, nested) for (start, end), level, title, nested in parsed.headings]
    return Parsed(
        blocks, literal, html, headings, [((at[start], at[end]), to) for (start, end), to in parsed.references]
    )
