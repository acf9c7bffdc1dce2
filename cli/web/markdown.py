"""A note's body as a tree of harmless elements, from which the page builds its own. No HTML reaches the page."""

import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from typing import Any
from urllib.parse import unquote

import pyromark
from msgspec import Struct

from ...graph.text.markup import URL, readable, without_encoded
from ...ingest.notes.links import targets_of

DEEPEST = 40

_MARKDOWN = pyromark.Markdown(
    options=pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_GFM
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_WIKILINKS
)
_HOLD_BLOCKS = {"blockquote", "details", "div", "dl", "ol", "table", "tbody", "tfoot", "thead", "tr", "ul"}
_BLOCKS = _HOLD_BLOCKS | {"dd", "dt", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "li", "p", "pre", "summary", "td", "th"}
_KEPT = _BLOCKS | {"a", "br", "code", "em", "kbd", "s", "strong", "sub", "sup", "u"}
_RENAMED = {"b": "strong", "i": "em", "del": "s", "strike": "s", "tt": "code", "center": "div", "figure": "div"}
_UNWRAPPED = {"abbr", "caption", "col", "colgroup", "figcaption", "font", "ins", "mark", "picture", "small", "span"}
_EMPTY = {"br", "hr"}
_NUMBERS = ("start", "colspan", "rowspan")
_WEB = re.compile(r"https?://|mailto:", re.IGNORECASE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
# On markup that is left open, Python's parser takes quadratic time or raises, so it is given only whole tags.
_NO_TAG = re.compile(r"""<(?!/?[a-zA-Z](?:[^<>"']|"[^<>"]*+"|'[^<>']*+')*+>)""")
_BOUNDARY = re.compile(
    rf"{_COMMENT.pattern}|<(?P<closes>/)?(?P<holder>blockquote|details|div|dl|ol|table|ul)\b"
    r"|\n(?=<(?:p|h[1-6r]|pre|blockquote|div|ol|table|ul)\b)",
    re.DOTALL,
)


class Element(Struct, array_like=True):
    """A link's `attributes` hold its `href` on the web, the `names` by which it may mean a note, and its `anchor`."""

    tag: str
    children: list[Element | str] = []
    attributes: dict[str, Any] = {}


def pieces(body: str) -> list[str]:
    """A body as HTML, cut between its outermost blocks. Most pieces recur from one version to the next."""
    html = _MARKDOWN.html(without_encoded(body))
    found, start, depth = [], 0, 0
    for mark in _BOUNDARY.finditer(html):
        if mark["holder"]:
            depth = max(depth + (-1 if mark["closes"] else 1), 0)
        elif mark[0] == "\n" and not depth:
            found.append(html[start : mark.start()])
            start = mark.end()
    return [*found, html[start:].rstrip()]


def elements(piece: str) -> list[Element | str]:
    """One piece as a tree. A tag that is not known to be harmless becomes text, and comments are left out."""
    builder = _Builder()
    builder.feed(_NO_TAG.sub("&lt;", _COMMENT.sub("", piece)))
    builder.close()
    return _tidied(builder.open[0]).children


def link_names(nodes: Iterable[Element | str]) -> Iterator[str]:
    """Every name by which the links in a tree may mean a note."""
    for node in nodes:
        if isinstance(node, Element):
            yield from node.attributes.get("names", ())
            yield from link_names(node.children)


class _Builder(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("div")]
        self._spellings: dict[str, str] = {}

    def set_cdata_mode(self, *_: object, **__: object) -> None:
        """A `<script>` is only text here, so it does not change how the rest is read."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        tag = _RENAMED.get(tag, tag)
        if tag == "img":
            source = given.get("src", "")
            self.open[-1].children.append(Element("image", [given.get("alt") or "Image"], {"address": source}))
        elif tag == "input" and given.get("type") == "checkbox":
            self.handle_data("☑" if "checked" in given else "☐")
        elif tag == "span" and given.get("class", "").startswith("math "):
            self._begin(Element("span"))
        elif tag in _KEPT:
            self._begin(Element(tag, [], _attributes(given)))
        elif tag not in _UNWRAPPED:
            written = self.get_starttag_text() or ""
            self._spellings[tag] = written[1 : len(tag) + 1]
            self.handle_data(written)

    def handle_endtag(self, tag: str) -> None:
        tag = _RENAMED.get(tag, tag)
        if depths := [depth for depth, element in enumerate(self.open) if depth and element.tag == tag]:
            del self.open[depths[-1] :]
        elif tag not in _KEPT and tag not in _UNWRAPPED:
            self.handle_data(f"</{self._spellings.get(tag, tag)}>")

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        depth = len(self.open)
        self.handle_starttag(tag, attrs)
        del self.open[depth:]

    def handle_data(self, data: str) -> None:
        children = self.open[-1].children
        if children and isinstance(last := children[-1], str):
            children[-1] = last + data
        else:
            children.append(data)

    def _begin(self, element: Element) -> None:
        if len(self.open) < DEEPEST:
            self.open[-1].children.append(element)
            if element.tag not in _EMPTY:
                self.open.append(element)


def _attributes(given: dict[str, str]) -> dict[str, Any]:
    kept: dict[str, Any] = {
        name: int(given[name]) for name in _NUMBERS if re.fullmatch("[0-9]{1,9}", given.get(name, ""))
    }
    if "href" in given:
        kept["address"] = given["href"]
    if place := given.get("id") or given.get("name"):
        kept["place"] = place
    return kept


def _tidied(element: Element, *, verbatim: bool = False, in_link: bool = False) -> Element:
    """With its links read, and no space that a reader would not see, so that a reflowed paragraph is unchanged."""
    tag, attributes = element.tag, element.attributes
    verbatim |= tag == "pre"
    in_link |= tag in ("a", "code", "image", "pre")
    holds_blocks = tag in _HOLD_BLOCKS or any(getattr(child, "tag", "") in _BLOCKS for child in element.children)
    children: list[Element | str] = []
    for child in element.children:
        if isinstance(child, Element):
            children.append(_tidied(child, verbatim=verbatim, in_link=in_link))
        elif verbatim:
            children.append(child)
        elif not (holds_blocks and child.isspace() and "\n" in child):
            text = re.sub(r"[ \t\r\n]+", " ", child)
            children += [text] if in_link else _with_urls(text)
    if (address := attributes.pop("address", None)) is not None:
        return _link(tag, address, children, attributes)
    return Element("code" if tag == "span" else tag, children, attributes)


def _with_urls(text: str) -> Iterator[Element | str]:
    done = 0
    for found in URL.finditer(text):
        url = found[0].rstrip(".,;:!?")
        yield from filter(None, [text[done : found.start()], _link("a", url, [url], {})])
        done = found.start() + len(url)
    if text[done:]:
        yield text[done:]


def _link(tag: str, address: str, children: list[Element | str], attributes: dict[str, Any]) -> Element:
    """The parser writes a wikilink as it writes any other, so an address is read both ways."""
    if _WEB.match(address):
        return Element(tag, children, attributes | {"href": address, "names": [address.partition("#")[0]]})
    written, label = unquote(address), children[0] if len(children) == 1 and isinstance(children[0], str) else ""
    piped = f"{written}|{label}"
    if label.startswith("dendron://") or (label and not re.search(r"[./#\[\]]", written) and "]" not in label):
        children = [readable(f"[[{piped}]]") or label]  # Dendron puts the label first
    names = list(dict.fromkeys([*targets_of("inline", address), *targets_of("wiki", piped)]))
    read = {"names": names, "anchor": unquote(address.partition("#")[2])}
    return Element(tag, children, attributes | {name: value for name, value in read.items() if value})
