"""References in a body, such as `RFC 1859` or a URL, and what a note says of its own series and URLs."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ...graph.text.markup import URL
from ...graph.text.names import file_name, number_of, page_path
from ...graph.text.outline import Outline
from ...graph.text.references import SERIES, USUAL_SERIES, url_of
from ...graph.text.slugs import field_key
from .note import Mention

_GAP = r"(?:[ \u00a0]?\n?[ ]*+\[?\#|[-_\u2011]|[ \u00a0\n][ ]*+\[?)?"
_NUMBERED = re.compile(
    rf"""\b(?P<series>{SERIES})(?P<plural>s)?(?:[ ](?:PR|number))?{_GAP}(?P<number>\d{{1,6}})(?!\w|[.,]\d)
    | (?<![\w/.-])(?P<repository>[\w-]++/[\w.-]++)\#(?P<request>\d{{1,9}})\b""",
    re.VERBOSE,
)
# Numbers that come just after a `#`, or after what may end the name of a series.
_DIGITS = re.compile(
    r"[0-9](?<![0-9].)(?:(?<=#.)|(?<=[A-Za-z].)|(?<=[A-Zrcps][-_ \n\u00a0\u2011].)|(?<=[ \n][ \[].))[0-9]*+"
)
_NEXT_NUMBER = re.compile(r"\]?(?:\([^()\s]*+\))?(?:,?\s++(?:and|or|&)|,)\s++\[?#?(\d{1,6})\b")
_STANDARDS_BODY = re.compile(
    r"\bietf\b|rfc-editor|/rfc\d+\.(?:html|txt)", re.IGNORECASE
)  # it has a series RFC of its own
_KEY_WORDS = ("RFC 2119", "RFC 8174")  # which say how MUST and SHOULD are to be interpreted
_OWN_URL_KEY = re.compile(r"(?:^|_)(?:prs?|pull_request|url|permalink|canonical|discussions?(?:_to)?)$")
_OWN_SERIES = re.compile(r"his(?<=\b[Tt]his) ([A-Z]{2,5})\b")
_LOOK_BACK = 60


def references(outline: Outline, series: Sequence[str]) -> Iterator[Mention]:
    for link in outline.links:
        if url := URL.match(link.address.lstrip("< ")):
            yield Mention(link.start, link.end, (url[0].partition("#")[0][:500],))
    found = list(_numbered(outline))
    foreign = {mention.targets for mention in found if _is_foreign(outline, mention, series)}
    yield from (mention for mention in found if mention.targets not in foreign)


def _numbered(outline: Outline) -> Iterator[Mention]:
    """Digits are quick to find, so a name is looked for only just before those."""
    text, done = outline.text, 0
    for digits in _DIGITS.finditer(text):
        at = digits.start()
        if at < max(done, 2) or not (text[at - 1] == "#" or _may_end_series(text[max(at - 7, 0) : at])):
            continue
        found = _NUMBERED.search(text, max(done, at - (_LOOK_BACK if text[at - 1] == "#" else 20)), digits.end() + 2)
        if not found or found.end() != digits.end() or not outline.is_prose(at) or _in_address(outline, at):
            continue
        done = found.end()
        if found["request"]:
            yield Mention(*found.span(), (f"https://github.com/{found['repository']}/pull/{found['request']}",))
            continue
        yield Mention(*found.span(), (f"{found['series'].upper()} {int(found['number'])}",))
        while found["plural"] and (more := _NEXT_NUMBER.match(text, done)):
            done = more.end()
            yield Mention(*more.span(1), (f"{found['series'].upper()} {int(more[1])}",))


def _may_end_series(before: str) -> bool:
    last = before.rstrip("-_[ \n\u00a0\u2011").removesuffix("s")
    return last[-2:].isupper() or last.lower().endswith((*USUAL_SERIES, "umber"))


def _in_address(outline: Outline, offset: int) -> bool:
    index = bisect_left(outline.links, (offset + 1,)) - 1
    if index < 0 or offset >= (link := outline.links[index]).end:
        return False
    return link.form in ("url", "definition", "wiki") or (
        link.form == "inline" and offset >= link.end - len(link.address) - 1
    )


def _is_foreign(outline: Outline, mention: Mention, series: Sequence[str]) -> bool:
    """Whether a number is in another body's series of the same name."""
    index = bisect_left(outline.links, (mention.end,)) - 1
    around = outline.links[index].address if index >= 0 and outline.links[index].end >= mention.end else ""
    request = url.request if (url := url_of(around)) else None
    if request and any("/" in own for own in series) and mention.targets[0].endswith(f" {request.number}"):
        return request.series not in series
    if mention.targets[0] in _KEY_WORDS and "interpreted" in outline.text[max(mention.start - 120, 0) : mention.start]:
        return True
    return bool(_STANDARDS_BODY.search(f"{outline.text[max(mention.start - 12, 0) : mention.start]} {around}"))


def own_urls(labelled: Iterable[tuple[str, str]]) -> list[str]:
    """The keys of the URLs that a note gives as its own, from each of its labels with its text."""
    urls = (url for label, text in labelled if _OWN_URL_KEY.search(field_key(label)) for url in URL.findall(text))
    return [found.key for url in urls if (found := url_of(url.rstrip(".,"))) and (found.parts or found.request)]


def own_series(path: str, title: str, labelled: list[tuple[str, str]], outline: Outline) -> list[str]:
    """The series that a numbered note says it is in: by its name, folder, title or fields, or as "this RFC"."""
    if (number := number_of(path)) is None:
        return []
    name = file_name(page_path(path))
    series = re.findall(r"^([a-z]{2,5})[-_ ]?\d", name)
    if not (series or name[0].isdigit()):
        return []
    series += [
        folder.removesuffix("s") for folder in path.lower().split("/")[:-1] if folder.removesuffix("s") in USUAL_SERIES
    ]
    series += re.findall(rf"^\W*({SERIES})[-_ #]*0*{number}\b", title)
    for label, text in labelled:
        series += re.findall(rf"^({SERIES})(?:$|[-_ ](?:PR|pr|#|[Nn]umber|[Ii][Dd]))", label)
        series += re.findall(rf"^\[?({SERIES})[-_ ]?0*{number}\b", text)
        series += re.findall(r"^[A-Z]{3,5}$", text) if label.lower() in ("category", "type") else []
        requests = (found.request for url in URL.findall(text) if (found := url_of(url)))
        series += [request.series for request in requests if request and request.number == number]
    series += [acronym for acronym, _ in Counter(_OWN_SERIES.findall(outline.text)).most_common(1)]
    return list(dict.fromkeys(map(str.lower, series)))
