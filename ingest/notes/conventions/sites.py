"""Site generators: Hugo, Jekyll, Zola, mdBook and their like."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from ....graph.text.outline import Outline
from ..note import Mention

_TEMPLATED = re.compile(
    r"""\{\{[<%]\s*+(?:rel)?ref\s++(?:path=)?["'`]?(?P<hugo>[^"'`<>%{}\#\n]++)
      | \{%-?\s*+(?:link|post_url)\s++(?P<jekyll>[^\s%\#]++)
      | \]\(\{\{\s*+["'](?P<filtered>/[^"'\#\n]++)[^{}\n]*+\}\}
      | \]\(\{\{[\w. ]++\}\}(?P<based>/[^\s()\#{}]++)
      | \]\(@(?P<zola>/[^\s()\#]++)""",
    re.VERBOSE,
)
_PUBLISHED = re.compile(r"([^:#?{}\s]*[^/.:#?{}\s])(?:/|\.html?)(?:[#?]\S*)?")


def pages(outline: Outline) -> Iterator[Mention]:
    """Links through a template's function, and to a page as it is published: `guides/` or `setup.html`."""
    if "{{" in outline.text or "{%" in outline.text or "](@" in outline.text:
        for found in _TEMPLATED.finditer(outline.text):
            if outline.is_prose(found.start()):
                yield Mention(*found.span(), (re.sub(r"\.html?$", "", found[found.lastgroup or 0].strip()),))
    for link in outline.links:
        if (
            link.form in ("inline", "reference")
            and not link.address.endswith(".md")
            and (page := _PUBLISHED.fullmatch(link.address))
        ):
            yield Mention(link.start, link.end, (unquote(page[1]),))
