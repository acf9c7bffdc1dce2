"""Which of a vault's files are notes."""

import re
from collections.abc import Callable, Iterable, Sequence

from ...graph.domain.errors import BackstoryError
from ...graph.text.names import is_note
from ..log.records import Entry, last_changes
from ..notes.conventions.logseq import BACKUPS
from ..settings import Settings

_TOOLS_OWN = re.compile(rf"(?:^|/)(?:{'|'.join(BACKUPS)}|__MACOSX/|\.[_#])")


def skipped_folder(name: str) -> bool:
    return name.startswith(".") or name == "node_modules"


class Selection:
    """Markdown files outside dot folders and `node_modules`, less those that the `ignore` setting matches."""

    def __init__(self, settings: Settings) -> None:
        self._ignores = _matcher(settings.ignore)
        self.includes = _matcher(settings.include)

    def ignores(self, path: str) -> bool:
        """Tools' backups and lock files count as ignored."""
        return self._ignores(path) or _TOOLS_OWN.search(path) is not None

    def __contains__(self, path: str) -> bool:
        return is_note(path) and not any(map(skipped_folder, path.split("/")[:-1])) and not self.ignores(path)


def _matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns).match_file
    except ValueError as error:
        raise BackstoryError(f"backstory.toml: {error}; correct that pattern.") from error


def ignored_notes(log: Iterable[Entry], settings: Settings) -> set[str]:
    """The ids of the notes whose last path the settings ignore."""
    ignores = Selection(settings).ignores
    return {note for note, (path, _) in last_changes(log).items() if ignores(path)}
