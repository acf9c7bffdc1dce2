"""The ways that people name a note without linking to its file: by series and number, and by URL."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

USUAL_SERIES = ("adr", "rfc", "eip", "pep", "kep")
SERIES = rf"(?:[A-Z]{{2,5}}|(?i:{'|'.join(USUAL_SERIES)}))"
"""The name of a series, such as `RFC`. Any but the usual ones must be in capitals."""

_NUMBERED = re.compile(rf"({SERIES})[-_ #]*(\d{{1,9}})")
_URL = re.compile(r"(?:https?://)(?:www\.)?([^?#\s]+)(\?[^#\s]*)?", re.IGNORECASE)
_REQUEST = re.compile(r"([^/]+/.+?)/(?:-/)?(?:pull|pulls|issues|merge_requests)/(\d{1,9})(?:/.*)?")
_PAGE_SUFFIX = re.compile(r"(?:/(?:index|readme))?\.(?:html?|md|markdown|mdx)$|(?<!/)/++$")


class Numbered(NamedTuple):
    """`series` is in lower case: `rfc`, or for a pull request its repository."""

    series: str
    number: int


class Url(NamedTuple):
    """`key` is equal for the ways to write one page's address; `parts` are its path's, without `.html` or `.md`."""

    key: str
    parts: list[str]
    request: Numbered | None


def numbered(name: str) -> Numbered | None:
    found = _NUMBERED.fullmatch(name)
    return Numbered(found[1].lower(), int(found[2])) if found else None


@lru_cache(maxsize=8192)
def url_of(name: str) -> Url | None:
    if not (found := _URL.match(name)):
        return None
    place = unquote(found[1]).lower()
    if request := _REQUEST.fullmatch(place):
        return Url(f"@{request[1]}#{int(request[2])}", [], Numbered(request[1], int(request[2])))
    place = _PAGE_SUFFIX.sub("", place)
    return Url(f"@{place}{found[2] or ''}", place.split("/")[1:], None)
