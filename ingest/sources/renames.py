"""Which new file continues which old one, within a single commit or scan."""

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

MOST_FILES_A_LINE = 50  # a line in more files than this tells none of them apart


class Version(NamedTuple):
    """A file on one side of the changeset. `key` is its header's `id`; `digest` is None for a blank text."""

    key: str | None
    digest: str | None
    read: Callable[[], str]


def match(old: dict[str, Version], new: dict[str, Version]) -> dict[str, str]:
    """New path to old path, one to one: by `id`, then path, then text, then half their lines."""
    old, new = dict(old), dict(new)
    matched: dict[str, str] = {}
    for rule in (_by_key, _by_path, _by_text, _by_lines):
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
            share = len(lines & old_lines[candidate]) / max(len(lines), len(old_lines[candidate]))
            if share >= 0.5:
                scored.append((-share, path, candidate))
    return ((path, candidate) for _, path, candidate in sorted(scored))


def _lines(version: Version) -> set[int]:
    return {hash(line) for line in map(str.strip, version.read().split("\n")) if line}


def _grouped(versions: dict[str, Version], trait: Callable[[str, Version], Hashable]) -> dict[Hashable, list[str]]:
    groups: dict[Hashable, list[str]] = {}
    for path, version in sorted(versions.items()):
        if key := trait(path, version):
            groups.setdefault(key, []).append(path)
    return groups
