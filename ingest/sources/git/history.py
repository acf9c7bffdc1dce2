"""A branch's first-parent commits, as changesets."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from ....graph.system.git import commit_named
from ...notes import Unreadable
from ..changeset import Attribution, Changeset
from ..folder import read_file, shown
from ..selection import Selection
from .checkout import Checkout
from .merges import merged_attributions
from .moves import Stretch, moved_in, stretches
from .objects import Blobs, Commit, Files, differences, list_commits, tree
from .times import arrival, plausible_times
from .worktree import filtered, spellings


def unseen_commits(checkout: Checkout, last: str | None, seen: Callable[[list[str]], set[str]]) -> list[Commit]:
    """Those on HEAD's first-parent line after the newest that is `seen` or that `last` contains, oldest first."""
    assert checkout.head
    reachable = last and commit_named(checkout.top, last)
    commits = list_commits(checkout.top, "--first-parent", checkout.head, *([f"^{last}"] if reachable else []))
    known = seen([commit.id for commit in commits]) if last else set()
    newest = max((at for at, commit in enumerate(commits) if commit.id in known), default=-1)
    # If nothing ties this history to ours, only its present counts.
    return commits[-1:] if last and not reachable and newest < 0 else commits[newest + 1 :]


class History:
    """Each of some commits as its own change. The changesets' readers work while `blobs` is open.

    `last` is the commit recorded before them. With none, or with `replacing`, the first commit counts whole, and
    deletes whichever of the `replacing` paths it lacks.
    """

    def __init__(
        self,
        checkout: Checkout,
        blobs: Blobs,
        selection: Selection,
        commits: list[Commit],
        on_disk: Collection[str],
        last: str | None = None,
        replacing: Collection[str] | None = None,
    ) -> None:
        assert checkout.head
        self._checkout, self._blobs, self._selection, self._commits, self._last = (
            checkout,
            blobs,
            selection,
            commits,
            last,
        )
        self._stretches = stretches(checkout.top, commits, checkout.prefix, follow=not last)
        self._files = self._notes_changed(whole=not last or replacing is not None)
        self._files[0] = dict.fromkeys(replacing or ()) | self._files[0]

        root = checkout.top / checkout.prefix
        tracked = self._notes(tree(checkout.top, checkout.head, checkout.prefix))
        self._base = next(iter(commits[0].parents), None)
        self._diverged = self._diverged_paths()
        touched = {path for files in self._files for path in files}
        self._dropped = self._notes({path: tracked.get(path) for path in (self._diverged or set()) - touched})
        """What dropped commits had changed, as the branch has it now."""
        self._files[-1] |= self._dropped
        self._spellings = spellings(tracked, on_disk)

        def same(path: str) -> bool:
            with suppress(Unreadable):
                return blobs.text(tracked[path] or "") == read_file(root, self._spellings.get(path, path))
            return False

        self.filtered = filtered(root, {path for files in self._files for path in files}, tracked, same)
        """The notes whose history cannot be read, each with the name of its filter."""

    def moved_in(self) -> list[str]:
        """The former paths, from the repository's top, of notes that came from outside the vault's folder."""
        return [
            old
            for at, stretch in enumerate(self._stretches)
            for old in moved_in(self._checkout.top, stretch, renamed=at > 0)
        ]

    def changesets(self) -> Iterator[Changeset]:
        merged: dict[str, dict[str, Attribution]] = {}
        for stretch in self._stretches:
            merged |= merged_attributions(self._checkout.top, stretch.commits, stretch.prefix)
        undone = Attribution("A commit that changed it was dropped from the branch")
        merged.setdefault(self._commits[-1].id, {}).update(dict.fromkeys(self._dropped, undone))
        for commit, files, at in zip(self._commits, self._files, self._times(), strict=True):
            readable = sorted(
                (item for item in files.items() if item[0] not in self.filtered), key=lambda item: bool(item[1])
            )
            yield Changeset(
                at=at,
                files={
                    self._spelled(path): partial(self._blobs.text, blob) if blob else None for path, blob in readable
                },
                attribution=Attribution(commit.subject or None, commit.author or None),
                merged={self._spelled(path): who for path, who in merged.get(commit.id, {}).items()},
                commit=commit.id,
                shallow=self._checkout.shallow and not commit.parents,
                dates_from=at,
            )

    def _spelled(self, path: str) -> str:
        return self._spellings.get(path, path)

    def _notes(self, files: Files | dict[str, str]) -> Files:
        return {
            path: blob
            for path, blob in files.items()
            if path in self._selection and path == shown(path) and ".." not in path.split("/")
        }

    def _notes_changed(self, *, whole: bool) -> list[Files]:
        changed: list[Files] = []
        earlier: Stretch | None = None
        for stretch in self._stretches:
            own = [{edit.path: edit.after for edit in stretch.edits.get(commit.id, [])} for commit in stretch.commits]
            if earlier or whole:
                before = tree(self._checkout.top, earlier.commits[-1].id, earlier.prefix) if earlier else {}
                after = tree(self._checkout.top, stretch.commits[0].id, stretch.prefix)
                own[0] = {path: after.get(path) for path in before | after if before.get(path) != after.get(path)}
            changed += map(self._notes, own)
            earlier = stretch
        return changed

    def _times(self) -> list[datetime]:
        """After a rebase, a commit to a note that the dropped commits had changed waits until it reached this clone.

        At its own time it would take from the past what the folder and the branch both said then.
        """
        checkout, present = self._checkout, datetime.now(UTC)
        base, diverged = self._base, self._diverged
        after = list_commits(checkout.top, "--max-count=1", base)[0].seconds if base else 0
        times = plausible_times(self._commits, after if after <= present.timestamp() else 0, present)
        if not self._last or base == self._last:
            return times
        if checkout.contains(self._last):  # merged into a side line, which was then made the first parent
            holding = {it.id for it in list_commits(checkout.top, "--ancestry-path", f"{self._last}..{checkout.head}")}
            merge = next((at for at, commit in enumerate(self._commits) if commit.id in holding), 0)
            return [max(time, times[merge]) for time in times]
        for at, files in enumerate(self._files):
            if diverged is None or diverged & files.keys():
                arrived = arrival(self._commits[at:], checkout.tips(), present)
                return times[:at] + [max(time, arrived) for time in times[at:]]
        return times

    def _diverged_paths(self) -> set[str] | None:
        """Those that differ between the last commit recorded and the one that these start from, if that is known."""
        last, base = self._last, self._base
        if not last or base == last:
            return set()
        if not (base and commit_named(self._checkout.top, last)):
            return None
        return {
            edit.path for edit in differences(self._checkout.top, [(last, base)], self._checkout.prefix).get(last, [])
        }
