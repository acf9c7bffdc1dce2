"""The demo vault: half a year in the life of a parcel-tracking service, kept in story/ as one folder a step."""

import tomllib
from datetime import datetime
from pathlib import Path

from msgspec import Struct, convert

from ...graph.db.vault_info import read_info
from ...graph.domain.errors import RefusedError
from ...graph.domain.progress import Progress, silent
from ...graph.domain.times import EARLIEST
from ...graph.homes.home import home_around
from ...ingest.vault import Vault

STORY = Path(__file__).parent / "story"


class StoryStep(Struct, frozen=True):
    """One sitting's edits: the files in `folder` are written, and those in `remove` deleted."""

    folder: str
    at: datetime
    reason: str
    remove: tuple[str, ...] = ()

    @property
    def files(self) -> dict[Path, bytes]:
        source = STORY / self.folder
        return {path.relative_to(source): path.read_bytes() for path in source.rglob("*.md")}

    def apply(self, vault: Path) -> None:
        for path, text in self.files.items():
            (vault / path).parent.mkdir(parents=True, exist_ok=True)
            (vault / path).write_bytes(text)
        for removed in self.remove:
            (vault / removed).unlink()


def steps() -> list[StoryStep]:
    """The story, oldest step first."""
    return convert(tomllib.loads((STORY / "steps.toml").read_text(encoding="utf-8"))["step"], list[StoryStep])


def build(folder: Path, progress: Progress = silent) -> Vault:
    """Write the story into a folder, recording each step at its own time.

    A build that was cut short is finished, and a finished one keeps any edits made to it since.
    """
    story = steps()
    vault = Vault(folder, new=True, progress=progress)
    recorded = _recorded_until(vault, story)
    if recorded < story[-1].at or not any(vault.folder.rglob("*.md")):
        _clear(vault.folder, story)
        for step in story:
            step.apply(vault.folder)
            if step.at > recorded:
                vault.index(at=step.at, reason=step.reason, embed=False)
    vault.index()
    return vault


def _recorded_until(vault: Vault, story: list[StoryStep]) -> datetime:
    home = home_around(vault.folder)
    info = read_info(vault.graph.connection) if home and home.source == vault.folder else None
    if not (info and info.moment):
        return EARLIEST
    if info.started != story[0].at:
        raise RefusedError(f"{vault.folder} is a vault of its own; give the demo a new folder.")
    return info.moment


def _clear(folder: Path, story: list[StoryStep]) -> None:
    """Remove what an earlier build left, and refuse a folder that holds anything else."""
    ours = {(folder / path, text) for step in story for path, text in step.files.items()}
    paths = {path for path, _ in ours}
    found = []
    for path in [folder] if folder.is_file() else folder.rglob("*"):
        if path.is_symlink() or not (path.is_dir() or (path in paths and (path, path.read_bytes()) in ours)):
            raise RefusedError(f"{folder} already holds files; give the demo a new or empty folder.")
        found.append(path)
    for path in filter(Path.is_file, found):
        path.unlink()
