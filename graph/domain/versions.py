"""The two version numbers of what is stored."""

from .errors import RefusedError

FORMAT_VERSION = 2
"""Of the journal and exports, which are the user's data. Raising it needs a migration, and a test of that."""

DERIVATION_VERSION = 2
"""Of the graph: how notes are read, and what nodes, properties and indexes result. Raising it needs nothing else."""


def require_known_format(version: int, what: str) -> None:
    if version > FORMAT_VERSION:
        raise RefusedError(
            f"{what} is in format {version}, and this Backstory reads up to {FORMAT_VERSION}; upgrade Backstory."
        )


def require_known_derivation(version: int) -> None:
    if version > DERIVATION_VERSION:
        raise RefusedError("This graph was made by a newer release; upgrade Backstory.")
