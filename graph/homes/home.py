"""The vaults known on this machine. Each has a private home in the data folder, for its graph and its journal."""

import os
from itertools import count
from pathlib import Path

from msgspec import Struct, json

from ..domain.errors import NotFoundError, UsageError
from ..domain.messages import Command, Option
from ..server import LocalServer
from ..system.caller import caller, working_folder
from ..system.folders import data_folder, replacing
from ..text.digests import digest


class _Registration(Struct):
    source: bytes  # a folder's name need not be valid Unicode
    id: str | None


class Home(Struct, frozen=True):
    """The `folder` of Backstory's files for the notes in `source`. `id` is None until its graph is first built."""

    folder: Path
    source: Path
    id: str | None = None

    @property
    def label(self) -> str:
        """`source` as text that can be stored and shown."""
        return str(self.source).encode(errors="replace").decode()

    @property
    def journal(self) -> Path:
        return self.folder / "journal.jsonl.zst"

    @property
    def last_scan(self) -> Path:
        return self.folder / "last-scan.msgpack"

    @property
    def totals(self) -> Path:
        """What `status` says while the server is stopped."""
        return self.folder / "totals.json"

    @property
    def vectors(self) -> Path:
        return self.folder / "vectors.sqlite"

    @property
    def tokens(self) -> Path:
        return self.folder / "tokens.json"

    @property
    def server(self) -> LocalServer:
        return LocalServer(self.folder / "neo4j")

    @property
    def registered(self) -> bool:
        return (self.folder / "vault.json").exists()

    def reloaded(self) -> Home:
        """As another process may have left it."""
        return _registered_home(self.folder) if self.registered else self

    def require_indexed(self) -> None:
        if not self.registered:
            raise NotFoundError(f"{self.label} is not indexed; run ", Command("index", vault=self.label), ".")

    def make(self) -> None:
        for folder in (self.folder.parent, self.folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def register(self, id: str | None, source: Path | None = None) -> Home:
        """Make the vault known, or record its new folder."""
        home = Home(self.folder, source or self.source, id)
        with replacing(self.folder / "vault.json") as file:
            file.write(json.encode(_Registration(os.fsencode(home.source), id)))
        return home


def known_homes() -> list[Home]:
    return [_registered_home(path.parent) for path in sorted((data_folder() / "vaults").glob("*/vault.json"))]


def _registered_home(folder: Path) -> Home:
    entry = json.decode((folder / "vault.json").read_bytes(), type=_Registration)
    return Home(folder, Path(os.fsdecode(entry.source)), entry.id)


def home_around(folder: Path) -> Home | None:
    """The innermost known vault that holds `folder`."""
    around = [home for home in known_homes() if folder.is_relative_to(home.source)]
    return max(around, key=lambda home: len(home.source.parts), default=None)


def new_home(source: Path) -> Home:
    """Named after the folder, so that two first runs at once choose the same home."""
    taken = {home.folder for home in known_homes() if home.source != source}
    label = "".join(filter(str.isalnum, source.name))[:24] or "vault"
    folders = (data_folder() / "vaults" / f"{label}-{digest(str(source), str(n))[:8]}" for n in count())
    return Home(next(folder for folder in folders if folder not in taken), source)


def named_folder(vault: str | os.PathLike[str] | None) -> Path | None:
    """The folder that the argument or the environment names."""
    chosen = vault or caller().environment.get("BACKSTORY_VAULT")
    if not chosen:
        return None
    folder = Path(chosen).expanduser()
    return (folder if folder.is_absolute() else working_folder() / folder).resolve()


def find_home(vault: str | os.PathLike[str] | None = None) -> Home:
    """The vault named, else the one around the working directory, else the only one known."""
    named = named_folder(vault)
    if home := home_around(named or working_folder()):
        return home
    if named:
        new_home(named).require_indexed()
    homes = known_homes()
    if len(homes) > 1:  # the demo stands aside once there is a vault of the user's own
        homes = [home for home in homes if not home.source.is_relative_to(data_folder().resolve())] or homes
    if not homes:
        raise NotFoundError(
            "No vault is indexed yet; run ", Command("index", vault="DIR"), ", or try ", Command("demo"), "."
        )
    if len(homes) > 1:
        raise UsageError("Choose a vault with ", Option("vault"), f": {', '.join(str(home.source) for home in homes)}.")
    return homes[0]
