"""Which of a vault's files are notes."""

from collections.abc import Sequence

from ...graph.domain.errors import BackstoryError
from ...graph.text.names import is_note


def skipped_folder(name: str) -> bool:
    return name.startswith(".") or name == "node_modules"


class Selection:
    """Markdown files outside dot folders and `node_modules`, less those that the `ignore` setting matches."""

    def __init__(self, ignore: Sequence[str]) -> None:
        self._ignored = None
        if ignore:
            from pathspec import GitIgnoreSpec

            try:
                self._ignored = GitIgnoreSpec.from_lines(ignore)
            except ValueError as error:
                raise BackstoryError(f"backstory.toml: {error}; correct that `ignore` pattern.") from error

    def ignores(self, path: str) -> bool:
        return self._ignored is not None and self._ignored.match_file(path)

    def __contains__(self, path: str) -> bool:
        return is_note(path) and not any(map(skipped_folder, path.split("/")[:-1])) and not self.ignores(path)
