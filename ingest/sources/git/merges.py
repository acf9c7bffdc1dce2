"""Why and by whom a merge changed each file. Its own subject seldom says, but the commits that it brought in do."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from ..changeset import Attribution
from .objects import Commit, Difference, differences, list_commits

MOST_SUBJECTS = 3


def merged_attributions(top: Path, line: list[Commit], prefix: str) -> dict[str, dict[str, Attribution]]:
    """For each merge on a first-parent `line`, oldest first, the attribution of each file under `prefix`."""
    if not any(len(commit.parents) > 1 for commit in line):
        return {}
    everything = list_commits(top, "--date-order", line[-1].id, *(f"^{parent}" for parent in line[0].parents[:1]))
    order = {commit.id: at for at, commit in enumerate(everything)}
    side = {commit.id: commit for commit in everything}
    for commit in line:
        side.pop(commit.id, None)
    edits = differences(top, ((commit.id, None) for commit in side.values() if len(commit.parents) < 2))

    attributions = {}
    for merge in line:
        brought, waiting = [], merge.parents[1:]
        while waiting:
            if found := side.pop(waiting.pop(), None):
                brought.append(found)
                waiting += found.parents
        brought.sort(key=lambda commit: order[commit.id])
        touched = _by_file((commit, edits.get(commit.id, [])) for commit in brought)
        attributions[merge.id] = {
            path.removeprefix(prefix): _attribution(commits)
            for path, commits in touched.items()
            if path.startswith(prefix)
        }
    return attributions


def _by_file(edits: Iterable[tuple[Commit, list[Difference]]]) -> dict[str, list[Commit]]:
    """The commits that touched each file, under whatever name it had then."""
    touched: dict[str, list[Commit]] = {}
    for commit, files in edits:
        gone = {file.before: file.path for file in files if not file.after}
        new = [file for file in files if not file.before]
        for file in new:
            only = next(iter(gone.values())) if len(gone) == len(new) == 1 else ""
            touched[file.path] = [*touched.get(file.path, []), *touched.get(gone.get(file.after, only), [])]
        for file in files:
            touched.setdefault(file.path, []).append(commit)
    return touched


def _attribution(commits: list[Commit]) -> Attribution:
    """The first subjects, and the author of most of the commits."""
    subjects = list(dict.fromkeys(commit.subject for commit in commits))
    more = [f"and {len(subjects) - MOST_SUBJECTS} more"] if subjects[MOST_SUBJECTS:] else []
    [(author, _)] = Counter(commit.author for commit in commits).most_common(1)
    return Attribution("; ".join([*subjects[:MOST_SUBJECTS], *more]) or None, author or None)
