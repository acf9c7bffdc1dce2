"""What a write does to a note's text: to the whole, to one section, or to one stretch."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from ...graph.domain.errors import NotFoundError, RefusedError, UsageError
from ...graph.domain.messages import Command, Option, some
from ...graph.text.headings import Extent, find_section
from ...graph.text.outline import Outline
from ...graph.text.slugs import field_key
from .edit import edit_header
from .limits import Unreadable
from .note import ParsedNote
from .reader import decode

Read = Callable[[str], ParsedNote]


class Edit(Struct, frozen=True, kw_only=True):
    """`text` takes the place of the stretch `replace`, else of the `section`, else of the body; or is appended."""

    text: str | None = None
    append: bool = False
    replace: str | None = None
    section: str | None = None
    set: Mapping[str, Any] = {}
    unset: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.is_partial and self.text is None:
            option = Option("section" if self.replace is None else "replace")
            raise UsageError(option, " needs a text to put there; an empty one removes what is there.")
        if self.replace is not None and self.append:
            raise UsageError("Give ", Option("replace"), " or ", Option("append"), ", not both.")
        if self.replace == "":
            raise UsageError(Option("replace"), " is empty; give the text to take out, exactly as the note has it.")

    @property
    def is_partial(self) -> bool:
        """Whether it changes a part of a note, which must then exist."""
        return self.replace is not None or self.section is not None

    def apply(self, old: str | None, read: Read) -> str:
        """Text with no header of its own replaces only the body, so that revising a note never drops its fields."""
        text = old or ""
        if self.text is not None:
            text = self._with_text(text, checked(self.text), read)
        return edit_header(text, self.set, self.unset) if self.set or self.unset else text

    def losses(self, old: str, new: str, read: Read) -> Iterator[str]:
        """A notice for what the edit took out that its author did not name."""
        if self.text is None or self.append:
            return
        before, after = read(old), read(new)
        kept = set(map(field_key, (*after.frontmatter, *self.unset)))
        if dropped := [key for key in before.frontmatter if field_key(key) not in kept]:
            cure = "; a text with no header keeps the note's" if self.replace is None else ""
            yield f"The header no longer has {some(dropped, 20)}{cure}."
        if self.section is not None and self.replace is None:
            titles = {section.title for section in after.outline.sections}
            if gone := set(find_section(before.body, self.section).subsections) - titles:
                yield f"The section's subsections were replaced with it: {some(gone, 10)}."

    def _with_text(self, old: str, given: str, read: Read) -> str:
        if self.section is not None:
            note = read(old)
            body, found = note.body, find_section(note.body, self.section)
            if self.replace is not None:
                changed = _replaced(body[found.start : found.end], checked(self.replace), given, "section")
                return (
                    note.header
                    + body[: found.start]
                    + (_ended(changed) if body[found.end :] else changed)
                    + body[found.end :]
                )
            return note.header + _in_section(body, found, given, append=self.append)
        if self.replace is not None:
            return _replaced(old, checked(self.replace), given, "note")
        kept = old if self.append else "" if read(_ended(given)).header else read(old).header
        return _ended(kept) + _ended(given)


def checked(text: str) -> str:
    """Text as it would be read back from a file."""
    try:
        return decode(text.encode(errors="surrogatepass"))
    except Unreadable as error:
        raise UsageError(f"That text cannot be a note: {error}.") from error


def _replaced(text: str, old: str, new: str, place: str) -> str:
    if (at := text.find(old)) < 0:
        is_spacing = " ".join(old.split()).casefold() in " ".join(text.split()).casefold()
        raise NotFoundError(
            f"The {place} does not have the text to replace",
            ", except with other spaces, line breaks or capitals" if is_spacing else "",
            "; copy it exactly from ",
            Command("get_note"),
            ".",
        )
    if text.find(old, at + 1) >= 0:
        raise UsageError(
            f"The {place} has the text to replace {max(text.count(old), 2):,} times; give more of what is around it."
        )
    return text[:at] + new + text[at + len(old) :]


def _in_section(body: str, found: Extent, given: str, *, append: bool) -> str:
    """The blank lines around the section's text stay. Plain text is appended before any subsection."""
    if found.section.nested:
        raise RefusedError(
            "That heading is inside a list or a quotation, where a section has no clear end; use ",
            Option("replace"),
            " alone.",
        )
    given = given.strip("\n")
    opening = next((it for it in Outline(given).sections[1:2] if it.start == 0), None)
    if opening and (opening.level, opening.title) == (found.section.level, found.section.title):
        return _in_section(body, found, given[opening.body :], append=append)  # as `get-note` gave it
    end = found.own_end if append and not opening else found.end
    text, rest = body[found.text : end], body[end:]
    stop = text.find("\n", len(text.rstrip())) + 1 or len(text)
    lead, own, trail = text[: len(text) - len(text.lstrip("\n"))], text[:stop], text[stop:]
    if not text.strip():
        lead, own, trail = "\n" if text else "", "", text
    if append and own:
        lead = _ended(own) + ("\n" if opening else "")
    elif not given:
        lead = ""
    if rest and not (trail or rest.startswith("#")):  # an underlined heading would take in the line above it
        trail = "\n"
    return _ended(body[: found.text]) + lead + _ended(given) + trail + rest


def _ended(text: str) -> str:
    return text if not text or text.endswith("\n") else f"{text}\n"
