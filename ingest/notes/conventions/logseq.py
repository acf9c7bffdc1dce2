"""Logseq."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from urllib.parse import unquote

from ....graph.text.outline import Outline
from ..note import Mention

BACKUPS = ("logseq/bak/", "logseq/version-files/")

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_BLOCK_ID = re.compile(rf"id:: ({_UUID})")
_BLOCK_REFERENCE = re.compile(rf"\(\({_UUID}\)\)")
_BRACKETED_TAG = re.compile(r"#(?<!\S#)\[\[([^\[\]\n]++)\]\]")
_JOURNAL = re.compile(r"(?:^|/)journals/(\d{4})_(\d\d)_(\d\d)\.md$")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def page_name(path: str) -> str | None:
    """`boats___dinghy.md` is the page `boats/dinghy`, and `journals/2024_04_11.md` is `Apr 11th, 2024`."""
    if journal := _JOURNAL.search(path):
        with suppress(ValueError):
            day = date(*map(int, journal.groups()))
            ending = "th" if 4 <= day.day <= 20 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
            return f"{_MONTHS[day.month - 1]} {day.day}{ending}, {day.year}"
    folder, _, name = path.rpartition(".")[0].rpartition("/")
    is_page = re.search(r"[^_]___[^_]", name) or (folder.endswith("pages") and re.search("%[0-9A-F]{2}", name))
    return unquote(name.replace("___", "/")) if is_page else None


def block_ids(outline: Outline) -> Iterator[str]:
    return (f"(({found[1]}))" for found in _BLOCK_ID.finditer(outline.text))


def block_references(outline: Outline) -> Iterator[Mention]:
    for found in _BLOCK_REFERENCE.finditer(outline.text):
        if outline.is_prose(found.start()):
            yield Mention(*found.span(), (found[0],))
    for found in _BRACKETED_TAG.finditer(outline.text):  # a tag is a page too, if it has been written
        if outline.is_prose(found.start()):
            yield Mention(found.start() + 1, found.end(), (found[1],))


def bracketed_tags(outline: Outline) -> Iterator[str]:
    return (found[1] for found in _BRACKETED_TAG.finditer(outline.text) if outline.is_prose(found.start()))
