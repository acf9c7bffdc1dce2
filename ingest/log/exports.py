"""Export files: the log as JSON Lines, compressed if the name ends in `.zst`."""

from collections.abc import Iterable, Iterator
from compression import zstd
from contextlib import nullcontext
from datetime import UTC
from functools import partial
from pathlib import Path, PurePosixPath

import msgspec
from msgspec import structs

from ...graph.domain.errors import BackstoryError
from ...graph.domain.messages import Command
from ...graph.domain.times import EARLIEST, FOREVER
from ...graph.system.folders import replacing
from ...graph.text.names import is_note
from ..notes import MAX_NOTE_BYTES
from .journal import CHECKSUMMED
from .migrations import migrated
from .records import (
    Branch,
    Change,
    End,
    Entry,
    Header,
    LateCommit,
    Moment,
    Record,
    decode,
    decode_first,
    line,
    new_header,
)

MAX_LINE = 7 * MAX_NOTE_BYTES  # JSON may spell one byte with six


class BadExportError(BackstoryError):
    """The file is not a whole export."""

    code = "bad_export"


def write_export(path: Path, header: Header, entries: Iterable[Entry]) -> tuple[int, int]:
    """Returns how many notes exist at its end, and how many layers it has."""
    layers = 0
    exists: dict[str, bool] = {}
    with (
        replacing(path) as file,
        zstd.ZstdFile(file, "w", options=CHECKSUMMED) if path.suffix == ".zst" else nullcontext(file) as stream,
    ):
        stream.write(line(new_header(header.vault, header.settings, header.model, header.forgotten)))
        for entry in migrated(entries):
            stream.write(line(entry))
            if isinstance(entry, Change):
                layers += 1
                exists[entry.note] = not entry.deletes
        stream.write(line(End(layers=layers)))
    return sum(exists.values()), layers


def read_export(path: Path) -> tuple[Header, Iterator[Entry]]:
    """The entries are checked as they are read, so keep none of them until all are through."""
    records = _records(path)
    _, header = next(records, (0, None))
    if not isinstance(header, Header):
        raise BadExportError(f"{path} is not a Backstory export; make one with ", Command("export"), ".")
    return header, _checked(path, header, records)


def _records(path: Path) -> Iterator[tuple[int, Record]]:
    number = 0
    opener = zstd.open if path.suffix == ".zst" else open
    with opener(path, "rt", encoding="utf-8-sig") as stream:
        try:
            for number, text in enumerate(iter(partial(stream.readline, MAX_LINE), ""), 1):
                if text.strip():
                    yield number, decode_first(text, str(path)) if number == 1 else decode(text)
        except (msgspec.DecodeError, UnicodeError, EOFError, zstd.ZstdError) as error:
            raise BadExportError(
                f"{path}, line {number or 1}, is not part of a UTF-8 Backstory export: {error}."
            ) from error


def _checked(path: Path, header: Header, records: Iterator[tuple[int, Record]]) -> Iterator[Entry]:
    """Replay trusts the journal, so whatever would make it go wrong is stopped here."""
    closed, opened, layers, ended = EARLIEST, None, 0, bool(header.lineage)
    live: set[str] = set()
    seen: set[str] = set()
    for number, record in records:
        fault = None
        if isinstance(record, End):
            ended = True
            if record.layers == layers:
                continue
            fault = f"counts {record.layers} layers, but {layers} came before it"
        elif isinstance(record, Change):
            record = structs.replace(record, at=record.at.astimezone(UTC))
            if not closed < record.at == (opened or record.at):
                fault = "is out of order"
            elif not _inside(record.path):
                fault = "has a path that is not a note's"
            elif record.deletes and record.note not in live:
                fault = "deletes a note that does not exist"
            (live.discard if record.deletes else live.add)(record.note)
            seen.add(record.note)
            opened, layers = record.at, layers + 1
        elif isinstance(record, Moment):
            record = structs.replace(record, at=record.at.astimezone(UTC))
            if not closed <= record.at == (opened or record.at):
                fault = "is out of order"
            elif record.at.year >= FOREVER.year:
                fault = "is dated in the future"
            closed, opened = record.at, None
        elif not isinstance(record, Branch) and getattr(record, "note", None) not in seen:
            fault = "does not belong there"
        elif isinstance(record, LateCommit) and record.at:
            record = structs.replace(record, at=record.at.astimezone(UTC))
        if fault or not isinstance(record, Entry):
            raise BadExportError(f"{path}, line {number}, {fault}; export it again.")
        yield record
    if opened or not ended:
        raise BadExportError(f"{path} is cut short; export or copy it again.")


def _inside(path: str) -> bool:
    return is_note(path) and "\0" not in path and not path.startswith("/") and ".." not in PurePosixPath(path).parts
