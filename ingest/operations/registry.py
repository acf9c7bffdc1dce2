"""Listing, moving and removing the vaults known on this machine, and choosing the home of a folder."""

import shutil
from collections.abc import Iterator
from compression.zstd import ZstdError
from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError

from ...graph.domain.errors import NotFoundError, RefusedError
from ...graph.domain.messages import Command, Option, say
from ...graph.homes.home import Home, known_homes
from ..log.journal import Journal, TornError
from ..log.records import Entry, last_changes
from ..results import KnownVault, Vaults
from ..store.store import Store


def list_vaults() -> Vaults:
    vaults = [describe(home) for home in known_homes()]
    return Vaults(
        vaults=vaults,
        notices=[] if vaults else [say("No vault is indexed yet; run ", Command("index", vault="DIR"), ".")],
    )


def describe(home: Home) -> KnownVault:
    running = home.server.running() is not None
    return KnownVault(vault=home.label, exists=home.source.is_dir(), data=str(home.folder), running=running)


def require_known(home: Home, named: Path) -> None:
    """What erases or moves a vault must be given its very folder, not one inside it."""
    if not home.registered or home.source != named:
        raise NotFoundError(f"{named} is not the folder of a known vault; ", Command("known"), " shows them.")


def move(store: Store, folder: Path) -> KnownVault:
    if not folder.is_dir():
        raise NotFoundError(f"{folder} is not a folder; move the notes there first.")
    if any(home.source == folder for home in known_homes()):
        raise RefusedError(f"{folder} is a vault already; ", Command("remove"), " it first, if its history can go.")
    with store.locked():
        store.home = store.home.register(store.home.id, folder)
    return describe(store.home)


def remove(store: Store) -> None:
    with store.locked():
        store.connection.close()
        store.home.server.stop()
        shutil.rmtree(store.home.folder, ignore_errors=True)
    if store.home.folder.exists():  # Windows deletes no lock while it is held
        shutil.rmtree(store.home.folder)


def refuse_lookalike(folder: Path) -> None:
    """A vault that has moved must not start a second history by accident."""
    for home in known_homes():
        if not home.source.exists() and (paths := _last_paths(Journal(home.journal))):
            sample = paths[:: len(paths) // 200 + 1]
            if 2 * sum((folder / path).is_file() for path in sample) > len(sample) - 1:
                raise RefusedError(
                    f"This looks like the vault that was at {home.source}; run ",
                    Command("move", str(folder), vault=home.label),
                    " to keep its history, or pass ",
                    Option("new", True),
                    " to start another.",
                )


def _last_paths(journal: Journal) -> list[str]:
    """Where a vault's notes were, as far as its journal can be read."""
    return sorted(path for path, exists in last_changes(_readable(journal)).values() if exists)


def _readable(journal: Journal) -> Iterator[Entry]:
    with suppress(FileNotFoundError, TornError, ZstdError, DecodeError):
        yield from journal.read()
