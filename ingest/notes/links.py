"""The spellings of a link, and the names each one gives to the resolver."""

import re
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote

from ...graph.text.markup import LINK, URL
from ...graph.text.names import SUFFIXES
from ...graph.text.references import USUAL_SERIES
from .values import PLACEHOLDER, Field, texts

Targets = tuple[str, ...]

_MAX_TARGET = 1000
_DENDRON = re.compile(r"^dendron://[^/]*/")
_WEB = re.compile(r"[a-z][a-z0-9+.-]*://|//|www\.|(?:mailto|tel|doi|urn|data):\S", re.IGNORECASE)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:\S", re.IGNORECASE)
_LINK_TITLE = re.compile(r"""\s(?:"[^"]*+"|'[^']*+'|\([^()]*+\))$""")
_ESCAPE = re.compile(r"\\([()\[\]_* ])")
_NOTE = re.compile("|".join(rf"\{suffix}$" for suffix in SUFFIXES), re.IGNORECASE)
_OTHER_FILE = re.compile(r"\.(?:[a-z][a-z0-9]{0,9}|[A-Z]{2,4}|7z)$|(?:^|/)(?:[^\w/]|_)*+$")
# A wikilink leaves `.md` out, so `[[Node.js]]` is a note, and only these endings tell of another kind of file.
_ATTACHMENT = re.compile(
    r"\.(?:a?png|jpe?g|gif|svg|webp|avif|bmp|tiff?|heic|ico|mp[34]|m4[av]|wav|ogg|flac|mov|mkv|webm|avi|pdf|epub"
    r"|docx?|xlsx?|pptx?|od[tsp]|zip|gz|tar|base|canvas|excalidraw|drawio|csv|tsv|txt|json|html?)$",
    re.IGNORECASE,
)
_NUMBERED = re.compile(rf"(?:(?i:{'|'.join(USUAL_SERIES)})[-_ #]*|[A-Z]{{2,5}}[-_ #]+|#)(\d+)")
_NOTHING = frozenset({"-", "–", "—", "none", "n/a", "nothing", "tbd"})


def targets_of(form: str, address: str) -> Targets:
    """The readings of a link: none if it is to a web page, another kind of file, or its own note."""
    if len(address) > _MAX_TARGET or form == "url":
        return ()
    if form == "inline" and address.startswith("[[") and address.endswith("]]"):  # Logseq's `[label]([[page]])`
        return _wiki_targets(address[2:-2])
    if form == "wiki":
        return _wiki_targets(address)
    # An unused `[word]: word` is more often prose than a definition.
    return _address_targets(address) if form != "definition" or "/" in address or ".md" in address else ()


def _targets(link: re.Match[str]) -> Targets:
    return targets_of(link.lastgroup or "", link[link.lastgroup or 0])


def links_in(text: str) -> list[Targets]:
    """The wikilinks and Markdown links in a header value."""
    return [targets for link in LINK.finditer(text) if (targets := _targets(link))]


def named_by(field: Field) -> list[Targets]:
    """The notes that a field such as `follows` names, by link or by bare name."""
    found = []
    for item in items_of(field, amid_prose=field.in_body):
        found += (links_in(item) if LINK.search(item) else [name_targets(item)]) + [(url,) for url in URL.findall(item)]
    return [targets for targets in found if targets]


def items_of(field: Field, amid_prose: bool = False) -> list[str]:
    """A field's items. Commas part them in a line of text, but not within a link or an item of a list."""
    items = texts(field.value)
    if not isinstance(field.value, str) or not items:
        return items
    links = [link[0] for link in LINK.finditer(items[0])]
    if not links:
        return texts([*items[0].split(",")])
    if amid_prose:
        return links
    return links + texts([part for part in LINK.sub("\0", items[0]).split(",") if "\0" not in part])


def name_targets(name: str) -> Targets:
    """The readings of a note's name or path, written with no brackets."""
    if name.lower() in _NOTHING or len(name) > _MAX_TARGET:
        return ()
    return _readings(name.strip("`"))


def without_links(text: str) -> str:
    """`text` with each link replaced by the name it gives: `[[people/Ada|her]]` by `Ada`, `[Ada](a.md)` too."""
    return LINK.sub(_name_of, text) if "[" in text else text


def _name_of(link: re.Match[str]) -> str:
    if link["wiki"]:
        targets = _targets(link) or (link["wiki"],)
        return _NOTE.sub("", targets[0].rpartition("/")[2])
    return link["label"] or link[0]


@lru_cache(maxsize=8192)
def _wiki_targets(text: str) -> Targets:
    first, _, second = (part.strip() for part in text.replace("\\|", "|").partition("|"))
    if _DENDRON.match(second):
        return _readings(second)
    if _WEB.match(second) or not (readings := _readings(first)):
        return ()
    return tuple(dict.fromkeys(readings + _readings(second)))


def _readings(name: str) -> Targets:
    name = _DENDRON.sub("", " ".join(name.split()))
    if numbered := _NUMBERED.fullmatch(name):
        return (numbered[1],) if name[0] == "#" else (name, numbered[1])
    path, mark, anchor = name.partition("#")
    path = _decoded(path)
    if not path or _WEB.match(path) or _ATTACHMENT.search(path) or PLACEHOLDER.search(name):
        return ()
    if mark and not anchor[:1].strip():  # `C# tips` is more likely a name than a heading in `C`
        return (_decoded(name), path)
    return (path,)


@lru_cache(maxsize=8192)
def _address_targets(text: str) -> Targets:
    text = _LINK_TITLE.sub("", text.strip()).strip()
    address = _DENDRON.sub("", text.removeprefix("<").removesuffix(">"))
    if _WEB.match(address) or _SCHEME.match(address) or PLACEHOLDER.search(address):
        return ()
    path = _decoded(_ESCAPE.sub(r"\1", address.replace("&amp;", "&")).partition("#")[0].partition("?")[0])
    is_prose = " " in address and address == text  # `rows[0](see above)`
    if not _NOTE.search(path) and (is_prose or "@" in path or _OTHER_FILE.search(path)):
        return ()
    return (path, path[1:]) if path.startswith("~/") else (path,)  # DocFX writes the root as `~/`


def _decoded(path: str) -> str:
    with suppress(UnicodeDecodeError):  # then the `%` was only a percent sign
        path = unquote(path, errors="strict")
    return path.replace("\\", "/").strip()
