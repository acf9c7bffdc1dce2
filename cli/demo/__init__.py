"""The demo vault: half a year in the life of a parcel-tracking service, kept in story/ as one folder a step."""

import shutil
import tomllib
from datetime import datetime
from pathlib import Path

from msgspec import Struct, convert

from ...graph.progress import Progress, silent
from ...ingest.vault import Vault

STORY = Path(__file__).parent / "story"


class Step(Struct, frozen=True):
    """One sitting's edits: the files in `folder` are written, and those in `remove` deleted."""

    folder: str
    at: datetime
    reason: str
    remove: tuple[str, ...] = ()

    def apply(self, vault: Path) -> None:
        shutil.copytree(STORY / self.folder, vault, dirs_exist_ok=True, copy_function=shutil.copyfile)
        for path in self.remove:
            (vault / path).unlink()


def steps() -> list[Step]:
    """The story, oldest step first."""
    return convert(tomllib.loads((STORY / "steps.toml").read_text(encoding="utf-8"))["step"], list[Step])


def build(folder: Path, progress: Progress = silent) -> Vault:
    """Write the story into an empty folder, and record each step at its own time."""
    folder.mkdir(parents=True, exist_ok=True)
    vault = Vault(folder)
    story = steps()
    for done, step in enumerate(story, 1):
        step.apply(folder)
        vault.index(at=step.at.isoformat(), reason=step.reason, embed=step is story[-1])
        progress("Replaying the story", done, len(story))
    return vault
