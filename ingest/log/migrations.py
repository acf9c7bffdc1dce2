"""From the entries of an earlier format to today's."""

from collections.abc import Iterable, Iterator

from msgspec import structs

from .records import Entry, LateCommit, Moment


def migrated(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Today's entries pass unchanged. A late commit of format 1 takes the time of the moment that closes it."""
    untimed: list[LateCommit] = []
    for entry in entries:
        if isinstance(entry, LateCommit) and not entry.at:
            untimed.append(entry)
            continue
        if isinstance(entry, Moment):
            yield from (structs.replace(late, at=entry.at) for late in untimed)
            untimed.clear()
        yield entry
