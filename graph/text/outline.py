"""One parse of a note's Markdown: its sections, sentences and links, with their offsets. Nothing else parses a body."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from .markdown import Span, parse_markdown
from .markup import LINK, URL, without_encoded

_IN_HTML = re.compile(
    r"""<(?: (code|pre|script|style)\b(?:[^<]++|<(?!/?\1))*+</\1
           | !--(?:[^<-]++|<(?!!--)|-(?!->))*+-->
           | [a-zA-Z][^<>]*+> )""",
    re.VERBOSE,
)
_CONFLICT = re.compile(r"^<{7} .*\n(?:(?!<{7} |={7}$).*\n)*+(={7})\n(?:(?!<{7} |>{7} ).*\n)*+>{7} ", re.MULTILINE)
_MARKER = re.compile(r"(?:\s++|>|(?:[-*+]|\d{1,9}[.)])(?=\s)|\[[ xX]\](?=\s))*+")
_SENTENCE_END = re.compile(r"""[.!?]["'”’)\]*_]{0,3}+(?=\s++[^\sa-z])|[。！？]|\n(?=[ \t>]*+\|)|\|[ \t]*+(?=\n)""")
_ABBREVIATION = re.compile(r"(?:\b(?:e\.g|i\.e|vs|cf|viz|eg|ie|al|Mr|Ms|Mrs|Dr|St|No|Fig|approx)|(?<!\S)[A-Z])\Z")
_NOT_TITLE = re.compile(r"%%.*?%%|\{:? ?#[\w-]++ ?\}\s*$")  # a comment, or the heading's anchor
_VISIBLE = ("`", "$", "<b>", "<i>", "<em>", "<strong>")
LONGEST_TITLE = 200
SHORT = 5000  # characters, in which to count lines is quicker than to list them


class Section(NamedTuple):
    """A heading and the text up to the next. The first section is what precedes any heading, and has level 0."""

    start: int
    body: int
    level: int
    title: str | None
    nested: bool = False
    """Whether the heading is inside a list or a quotation."""


class Link(NamedTuple):
    """`address` is all that is between the brackets of a wikilink. A `url` is written bare."""

    start: int
    end: int
    address: str
    form: Literal["wiki", "inline", "reference", "definition", "url"]


class Sentence(NamedTuple):
    start: int
    end: int
    text: str


class Outline:
    """Offsets are into `text`, which is the body without its encoded data."""

    def __init__(self, body: str) -> None:
        self.text = without_encoded(body)
        self.conflicts: list[int] = []
        """Where each unresolved merge conflict starts."""
        found = parse_markdown(self._without_conflict_rules())
        self._blocks = found.blocks
        self._references = [Link(*span, address, "reference") for span, address in found.references]
        self._hidden = _edges([*found.literal, *self._in_html(found.html)])
        if "%%" in self.text:  # Obsidian's comments
            marks = [mark.start() for mark in re.finditer("%%", self.text) if self.is_prose(mark.start())]
            comments = [(start, end + 2) for start, end in zip(marks[::2], marks[1::2], strict=False)]
            self._hidden = _edges([*zip(self._hidden[::2], self._hidden[1::2], strict=True), *comments])
        self.conflicts = list(filter(self.is_prose, self.conflicts))
        self.sections = [Section(0, 0, 0, None)]
        for (start, end), level, title, nested in found.headings:
            if self.is_prose(start) or self.text[start] in "`<$":
                title = " ".join(_NOT_TITLE.sub("", title).split())[:LONGEST_TITLE]
                self.sections.append(Section(self.text.rfind("\n", 0, start) + 1, end, level, title or None, nested))
        self._starts = [section.start for section in self.sections]
        self._sentences: dict[Span, list[Sentence]] = {}

    def is_prose(self, offset: int) -> bool:
        """Whether this is outside code, formulas, comments and HTML tags."""
        return bisect_right(self._hidden, offset) % 2 == 0

    def prose(self, start: int, end: int) -> str:
        """A stretch of the text, with a space for each character that is not prose."""
        edges = self._hidden[(first := bisect_right(self._hidden, start)) : bisect_left(self._hidden, end)]
        pieces = enumerate(pairwise([start, *edges, end]), first)
        return "".join(" " * (stop - at) if number % 2 else self.text[at:stop] for number, (at, stop) in pieces)

    def section_at(self, offset: int) -> Section:
        return self.sections[bisect_right(self._starts, offset) - 1]

    def sections_in(self, start: int, end: int) -> list[Section]:
        """Those that a stretch of the text touches."""
        return self.sections[bisect_right(self._starts, start) - 1 : bisect_left(self._starts, end)]

    def end_of(self, section: Section) -> int:
        later = bisect_right(self._starts, section.start) if section.level else 1
        return self._starts[later] if later < len(self._starts) else len(self.text)

    def trail(self, offset: int) -> list[Section]:
        """The sections that hold an offset, the outermost first."""
        trail, index = [], bisect_right(self._starts, offset) - 1
        while index > 0:
            trail.append(self.sections[index])
            index = self._parents[index]
        return trail[::-1]

    def line_at(self, offset: int) -> int:
        """From 0."""
        return bisect_right(self._line_ends, offset) if len(self.text) > SHORT else self.text.count("\n", 0, offset)

    @cached_property
    def links(self) -> list[Link]:
        """In order. People write more forms than CommonMark has, so only reference-style links are the parser's."""
        links = list(self._references)
        if "[" in self.text:
            for found in LINK.finditer(self.text):
                form = found.lastgroup or ""
                links.append(Link(found.start(), found.end(), found[form], _FORMS[form]))
        if "://" in self.text:
            taken = _edges([(link.start, link.end) for link in links])
            bare = (url for url in URL.finditer(self.text) if bisect_right(taken, url.start()) % 2 == 0)
            links += [Link(url.start(), url.end(), url[0].rstrip(".,;:!?"), "url") for url in bare]
        return sorted(link for link in links if self.is_prose(link.start))

    def links_in(self, sentence: Sentence) -> list[Link]:
        return self.links[bisect_left(self.links, (sentence.start,)) : bisect_left(self.links, (sentence.end,))]

    def sentences(self) -> Iterator[Sentence]:
        """Those of paragraphs and list items, in order. A row of a table counts as one."""
        return (sentence for block in self._blocks for sentence in self._split(block))

    def block_at(self, offset: int) -> Span | None:
        """The paragraph or list item that holds an offset."""
        index = bisect_left(self._blocks, (offset + 1,)) - 1
        return self._blocks[index] if index >= 0 and offset < self._blocks[index][1] else None

    def sentence_at(self, offset: int) -> Sentence | None:
        sentences = self._split(block) if (block := self.block_at(offset)) else []
        before = bisect_left(sentences, (offset + 1,)) - 1
        return sentences[before] if before >= 0 and offset < sentences[before].end else None

    @cached_property
    def _line_ends(self) -> list[int]:
        return list(accumulate(len(line) + 1 for line in self.text.split("\n")))

    @cached_property
    def _parents(self) -> list[int]:
        parents = [0]
        for index, section in enumerate(self.sections[1:]):
            while self.sections[index].level >= section.level:
                index = parents[index]
            parents.append(index)
        return parents

    @cached_property
    def _in_links(self) -> list[int]:
        return _edges([(link.start, link.end - 1) for link in self.links])

    def _split(self, block: Span) -> list[Sentence]:
        if block not in self._sentences:
            text, cuts = self.text, [block[0]]
            for stop in _SENTENCE_END.finditer(text, *block):
                at = stop.start()
                is_inside = not self.is_prose(at) or bisect_right(self._in_links, at) % 2
                if not (is_inside or (text[at] == "." and _ABBREVIATION.search(text, max(at - 7, 0), at))):
                    cuts.append(stop.end())
            self._sentences[block] = sentences = []
            for start, end in pairwise([*cuts, block[1]]):
                start = marker.end() if (marker := _MARKER.match(text, start, end)) else start
                if (said := text[start:end].rstrip()) and (self.is_prose(start) or said.startswith(_VISIBLE)):
                    sentences.append(Sentence(start, start + len(said), said))
        return self._sentences[block]

    def _without_conflict_rules(self) -> str:
        """The rule in the middle of a conflict would make a heading of the lines above it."""
        if "<<<<<<< " not in self.text:
            return self.text
        self.conflicts = [conflict.start() for conflict in _CONFLICT.finditer(self.text)]
        return _CONFLICT.sub(lambda conflict: conflict[0].replace("\n=======\n", "\n= = = =\n"), self.text)

    def _in_html(self, html: list[Span]) -> list[Span]:
        inside = _edges(html)
        found = _IN_HTML.finditer(self.text, html[0][0]) if html else ()
        return [match.span() for match in found if bisect_right(inside, match.start()) % 2]


_FORMS: dict[str, Literal["wiki", "inline", "definition"]] = {
    "wiki": "wiki",
    "address": "inline",
    "definition": "definition",
}


def _edges(spans: list[Span]) -> list[int]:
    """The starts and ends of merged spans. An offset is inside one if an odd number of these are at or before it."""
    edges: list[int] = []
    for start, end in sorted(spans):
        if edges and start <= edges[-1]:
            edges[-1] = max(edges[-1], end)
        else:
            edges += (start, end)
    return edges
