"""Which of a vault's files are notes."""

import re
from collections.abc import Callable, Sequence

from ...graph.domain.errors import BackstoryError
from ...graph.text.names import is_note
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
