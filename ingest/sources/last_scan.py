"""What the last scan saw, so that the next reads only the files that have been touched since."""

from pathlib import Path

import msgspec
from msgspec import Struct, msgpack

from ...graph.system.folders import replacing
from .folder import Signature

UNTRUSTED: Signature = (0, 0, 0, 0)
CLOCK_GRAIN_NS = 2_000_000_000  # the coarsest file times in use


class LastScan(Struct, frozen=True):
    """Losing it costs only time. `token` names the state of the graph that the scan left."""

    token: str = ""
    signatures: dict[str, Signature] = {}
    digests: dict[str, str] = {}
    head: str | None = None
    elsewhere: bool = False
    """Whether something other than the followed branch was checked out."""
    private: frozenset[str] = frozenset()
    """The files that were left out because git ignores them."""

    @classmethod
    def load(cls, path: Path) -> LastScan:
        try:
            return msgpack.decode(path.read_bytes(), type=cls)
        except FileNotFoundError, msgspec.DecodeError:
            return cls()

    def save(self, path: Path) -> None:
        with replacing(path) as file:
            file.write(msgpack.encode(self))

    def digest_of(self, path: str, signature: Signature) -> str | None:
        """The digest of a file's text, if it has not been touched."""
        return self.digests.get(path) if self.signatures.get(path) == signature else None


def trusted(signatures: dict[str, Signature], listed_at: int) -> dict[str, Signature]:
    """A file written just before it was listed could be written again with no change to its times."""
    recent = listed_at - CLOCK_GRAIN_NS
    return {path: UNTRUSTED if signature[3] > recent else signature for path, signature in signatures.items()}
