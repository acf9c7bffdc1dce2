"""The section of a note that a heading names, for reading or changing it alone."""

import re
from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from ..domain.errors import NotFoundError, UsageError
from .markup import readable
from .outline import Outline, Section
from .words import fold

MOST_LISTED = 12
SEPARATOR = " > "

_MARKS = re.compile(r"(#{1,6})\s+(.*)", re.DOTALL)


class Extent(NamedTuple):
    """Offsets into a body: of a heading, its text, its first subsection if it has one, and the end of them all."""

    section: Section
    start: int
    text: int
    own_end: int
    end: int
    subsections: list[str]


def find_section(body: str, heading: str) -> Extent:
    """`heading` is a title, which may have its `#` marks, or the titles above it as in `Plan > Risks`."""
    outline = Outline(body)
    section = _named(outline, heading.strip())
    later = [it for it in outline.sections[1:] if it.start > section.start and (section.nested or not it.nested)]
    after = next((it for it in later if it.level <= section.level), None)
    inside = later[: later.index(after)] if after else later
    # An outline leaves out encoded data, so its offsets are not the body's. Its lines are.
    starts = [0, *accumulate(len(line) + 1 for line in body.split("\n"))]
    end = starts[outline.line_at(after.start)] if after else len(body)
    return Extent(
        section,
        starts[outline.line_at(section.start)],
        min(starts[outline.line_at(section.body - 1) + 1], end),
        starts[outline.line_at(inside[0].start)] if inside else end,
        end,
        [it.title for it in inside if it.title],
    )


def _named(outline: Outline, heading: str) -> Section:
    titled = [section for section in outline.sections if section.title]
    forms: list[Callable[[str], str]] = [str, str.casefold, lambda title: fold(readable(title))]
    for form in forms:
        for names in ([heading], heading.split(SEPARATOR)):
            found = [section for section in titled if _fits(outline, section, names, form)]
            if len(found := [section for section in found if not section.nested] or found) == 1:
                return found[0]
            if found:
                raise _several(outline, heading, found)
    titles = list(dict.fromkeys(repr(section.title) for section in titled))
    listed = ", ".join(titles[:MOST_LISTED]) + (" and more" if titles[MOST_LISTED:] else "")
    raise NotFoundError(f"The note has no section {heading[:200]!r}; it has {listed or 'no headings'}.")


def _fits(outline: Outline, section: Section, names: list[str], form: Callable[[str], str]) -> bool:
    def is_called(it: Section, name: str) -> bool:
        level, title = (len(marked[1]), marked[2]) if (marked := _MARKS.fullmatch(name)) else (it.level, name)
        return level == it.level and form(it.title or "") == form(title.strip()) != ""

    if not is_called(section, names[-1]):
        return False
    above = iter(outline.trail(section.start)[:-1])
    return all(any(is_called(it, name) for it in above) for name in names[:-1])


def _several(outline: Outline, heading: str, found: list[Section]) -> UsageError:
    trails = [SEPARATOR.join(it.title or "" for it in outline.trail(section.start)[-2:]) for section in found]
    if len(set(trails)) == 1:
        return UsageError(f"The note has {len(found)} sections called {heading!r}; give one of them another heading.")
    return UsageError(
        f"The note has {len(found)} sections called {heading!r}; name one as in {trails[0]!r} or {trails[-1]!r}."
    )
