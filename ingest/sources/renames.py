"""Which new file continues which old one, within a single commit or scan."""

import re
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from ..notes import body_of

_COMMENT = re.compile(r"<!--(?:[^<-]++|<(?!!--)|-(?!->))*+-->")
_SCAFFOLD = re.compile(
    r"#++ .*|\W*+|.{0,40}:\W*+|\W*+\w++(?: \w++)?\W{0,2}::?\W*+\w++"
)  # a heading, a rule, a label, a short field
MOST_FILES_A_LINE = 50  # a line in more files than this tells none of them apart


class Version(NamedTuple):
    """A file on one side of the changeset. `key` is its header's `id`; `digest` is None for a blank text."""

    key: str | None
    digest: str | None
    read: Callable[[], str]


def match(old: dict[str, Version], new: dict[str, Version]) -> dict[str, str]:
    """New path to old path, one to one: by `id`, then as a swap, then by path, text, or half their prose."""
    old, new = dict(old), dict(new)
    matched: dict[str, str] = {}
    for rule in (_by_key, _by_swap, _by_path, _by_text, _by_lines):
        for new_path, old_path in rule(old, new) if old and new else []:
            if new_path in new and old_path in old:
                matched[new_path] = old_path
                del new[new_path], old[old_path]
    return matched


Pairs = Iterator[tuple[str, str]]


def _by_key(old: dict[str, Version], new: dict[str, Version]) -> Pairs:
    olds = _grouped(old, lambda path, version: version.key)
    for key, paths in _grouped(new, lambda path, version: version.key).items():
        if len(paths) == len(olds.get(key, ())) == 1:
            yield paths[0], olds[key][0]


def _by_swap(old: dict[str, Version], new: dict[str, Version]) -> Pairs:
    """A path whose text went to another, and which took the text of a third or of that one, did not keep its note."""
    changed = [
        {path: version for path, version in this.items() if path not in other or other[path].digest != version.digest}
        for this, other in ((old, new), (new, old))
    ]
    origins = dict(_by_text(*changed))
    displaced = origins.keys() & origins.values()
    return ((path, origin) for path, origin in origins.items() if path in displaced or origin in displaced)


def _by_path(old: dict[str, Version], new: dict[str, Version]) -> Pairs:
    return ((path, path) for path in new.keys() & old.keys())


def _by_text(old: dict[str, Version], new: dict[str, Version]) -> Pairs:
    """Among copies of one text, those that kept their file name go together first."""
    traits: list[Callable[[str, Version], Hashable]] = [
        lambda path, version: version.digest and (version.digest, path.rpartition("/")[2]),
        lambda path, version: version.digest,
    ]
    for trait in traits:
        olds = _grouped(old, trait)
        for key, paths in _grouped(new, trait).items():
            yield from zip(paths, olds.get(key, ()), strict=False)


def _by_lines(old: dict[str, Version], new: dict[str, Version]) -> Pairs:
    """Best match first. Only files that share a telling line are compared, which keeps a mass move linear."""
    old_lines = {path: _lines(version) for path, version in old.items()}
    holders: dict[int, list[str]] = {}
    for path, lines in old_lines.items():
        for line in lines:
            holders.setdefault(line, []).append(path)
    scored = []
    for path, version in new.items():
        lines = _lines(version)
        telling = (holders[line] for line in lines if 0 < len(holders.get(line, ())) <= MOST_FILES_A_LINE)
        for candidate in {held for paths in telling for held in paths}:
            shared = sum(lines[line] for line in lines.keys() & old_lines[candidate].keys())
            share = shared / max(sum(lines.values()), sum(old_lines[candidate].values()))
            if share >= 0.5:
                scored.append((-share, path, candidate))
    return ((path, candidate) for _, path, candidate in sorted(scored))


def prose_lines(text: str) -> list[str]:
    """The rest is alike in all notes of one template."""
    lines = map(str.strip, _COMMENT.sub("", body_of(text)).split("\n"))
    return [line for line in lines if not _SCAFFOLD.fullmatch(line)]


def _lines(version: Version) -> dict[int, int]:
    """The hash and length of each line of prose."""
    return {hash(line): len(line) for line in prose_lines(version.read())}


def _grouped(versions: dict[str, Version], trait: Callable[[str, Version], Hashable]) -> dict[Hashable, list[str]]:
    groups: dict[Hashable, list[str]] = {}
    for path, version in sorted(versions.items()):
        if key := trait(path, version):
            groups.setdefault(key, []).append(path)
    return groups
