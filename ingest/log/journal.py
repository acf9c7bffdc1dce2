"""The journal: the vault's log, on disk before any of it reaches the graph.

It is JSON Lines in a series of checksummed zstd frames. The first frame holds the header and every other holds whole
moments, so a write that is cut short leaves a torn frame and never half a moment.
"""

import os
import shutil
import time
from collections.abc import Iterable, Iterator
from compression import zstd
from pathlib import Path
from typing import BinaryIO, NamedTuple

from msgspec import structs

from ...graph.domain.versions import FORMAT_VERSION
from ...graph.system.folders import replacing
from .migrations import migrated
from .records import Entry, Header, Moment, Record, decode, decode_first, line

FRAME_BYTES = 8 << 20
CHECKSUMMED: dict[int, int] = {zstd.CompressionParameter.checksum_flag: 1}


class Position(NamedTuple):
    """The offset of a frame, and how many of its records lie behind."""

    frame: int
    skip: int = 0


class TornError(Exception):
    """The file ends in the middle of a frame."""


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.aside = path.with_name("set-aside")

    @property
    def end(self) -> Position:
        return Position(self.path.stat().st_size)

    def header(self) -> Header | None:
        """None if there is no journal, or none that can be read."""
        try:
            with self.path.open("rb") as file:
                [first] = _frame(file)
        except FileNotFoundError:
            return None
        except TornError, zstd.ZstdError:
            return None
        header = decode_first(first, "This vault's journal")
        assert isinstance(header, Header)
        return header

    def read(self, start: Position | None = None) -> Reader:
        return Reader(self.path, start or Position(0))

    def append(self, entries: Iterable[Entry]) -> None:
        """Add whole moments, durably. If that fails, those already closed in a frame stay."""
        with self.path.open("ab") as file:
            start = file.tell()
            try:
                _write_frames(file, entries)
                if file.tell() > start:
                    file.flush()
                    os.fsync(file.fileno())
            except BaseException:
                file.close()
                self.repair(start)
                raise

    def rewrite(self, header: Header, entries: Iterable[Entry]) -> Header:
        """Replace the journal with its next generation, in today's format. `entries` may come from the present one."""
        old = self.header()
        lineage, generation = (old.lineage, old.generation + 1) if old else (os.urandom(8).hex(), 1)
        header = structs.replace(header, format_version=FORMAT_VERSION, lineage=lineage, generation=generation)
        with replacing(self.path) as file:
            _write_frames(file, [header])
            _write_frames(file, migrated(entries))
        return header

    def repair(self, start: int = 0, *, keep_copy: bool = True) -> bool:
        """Cut the file after its last sound frame, looking from `start` on. Says whether it was sound already."""
        with self.path.open("r+b") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(start)
            try:
                while (start := file.tell()) < size:
                    for _ in _frame(file):
                        pass
            except TornError:
                pass
            except zstd.ZstdError:
                if keep_copy:
                    self.set_aside()  # sound frames may follow the damage
            else:
                return True
            file.truncate(start)
            return False

    def set_aside(self) -> Path:
        """Keep a copy of a journal that holds something its successor will not."""
        self.aside.mkdir(exist_ok=True)
        return Path(shutil.copy(self.path, self.aside / f"{time.time_ns()}-{self.path.name}"))


class Reader:
    """Yields entries. `position` is before the entry last yielded, until the next one is asked for."""

    def __init__(self, path: Path, start: Position) -> None:
        self._path = path
        self.position = start
        self.bytes_read = start.frame

    def __iter__(self) -> Iterator[Entry]:
        with self._path.open("rb") as file:
            size = file.seek(0, os.SEEK_END)
            while self.position.frame < size:
                frame, skip = self.position
                file.seek(frame)
                for number, text in enumerate(_frame(file)):
                    if number >= skip and frame > 0:
                        self.position, self.bytes_read = Position(frame, number), file.tell()
                        yield decode(text)
                self.position = Position(file.tell())


def _write_frames(file: BinaryIO, records: Iterable[Record]) -> None:
    packer = zstd.ZstdCompressor(options=CHECKSUMMED)
    held = 0
    for record in records:
        text = line(record)
        file.write(packer.compress(text))
        held += len(text)
        if held > FRAME_BYTES and isinstance(record, Moment):
            file.write(packer.flush())
            held = 0
    if held:
        file.write(packer.flush())


def _frame(file: BinaryIO) -> Iterator[bytes]:
    """The lines of the frame that starts where `file` stands, leaving `file` at the next."""
    frame = zstd.ZstdDecompressor()
    partial: list[bytes] = []
    while not frame.eof:
        if not (block := file.read(1 << 14)):
            raise TornError
        *lines, rest = frame.decompress(block).split(b"\n")
        for text in lines:
            yield b"".join([*partial, text])
            partial.clear()
        partial.append(rest)
    file.seek(-len(frame.unused_data), os.SEEK_CUR)
