"""The title of a note that has no field for it."""

from ...graph.text.outline import Outline
from ...graph.text.sections import purpose_of
from . import conventions
from .conventions.records import opening_title
from .links import without_links
from .values import PLACEHOLDER

MOST_BEFORE = 400  # characters before a title, such as tags or a banner


def title_in(path: str, outline: Outline) -> str | None:
    """That which the path implies, else the first top-level heading, unless that is just one section's among others."""
    if implied := next(filter(None, (find(path) for find in conventions.TITLES)), None):
        return implied
    headings = [section for section in outline.sections if section.title and not section.nested]
    tops = [section for section in headings if section.level == 1]
    if not tops:
        return opening_title(outline)
    if any(purpose_of(earlier.title) for earlier in headings[: headings.index(tops[0])]):
        return None
    title = " ".join(without_links(tops[0].title or "").split())
    before = outline.text[: tops[0].start].strip()
    is_section = (tops[1:] or before) if purpose_of(title) else (tops[1:] and len(before) > MOST_BEFORE)
    return None if is_section or PLACEHOLDER.fullmatch(title) else title
