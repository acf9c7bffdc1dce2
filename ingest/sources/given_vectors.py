"""A vector that the caller gave stays with its note through renames, header edits, minor edits and revival."""

from collections.abc import Callable, Iterable, Iterator

from msgspec import structs

from ...graph.domain.ids import layer_id
from ..log.records import Change, Entry, Rewording
from ..notes import body_of
from ..replay.ledger import Ledger


def keeping_vectors(
    entries: Iterable[Entry], ledger: Ledger, stored: Callable[[str], Change], lost: list[str]
) -> Iterator[Entry]:
    """Give each new text its note's last vector, unless it has its own or the body has been rewritten.

    The paths of notes that are so left without one are added to `lost`.
    """
    latest: dict[str, Change | Rewording | None] = {}  # the entries run ahead of the ledger

    def last_text(note: str) -> Change | Rewording | None:
        if note not in latest and (known := ledger.notes.get(note)) and known.may_have_vector:
            return stored(layer_id(note, known.number if known.digest else known.number - 1))
        return latest.get(note)

    for entry in entries:
        if isinstance(entry, Change | Rewording) and entry.text is not None:
            last = None if entry.vector else last_text(entry.note)
            if last and (isinstance(entry, Rewording) or body_of(entry.text) == body_of(last.text or "")):
                entry = structs.replace(entry, vector=last.vector, vector_model=last.vector_model)
            elif last and last.vector and isinstance(entry, Change):
                lost.append(entry.path)
            latest[entry.note] = entry if entry.vector else None
        yield entry
