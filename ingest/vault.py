"""`Vault`: a folder of notes, and everything that changes its graph."""

import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, Unpack

from ..graph.domain.errors import UsageError
from ..graph.domain.filters import Filters, Time, listed
from ..graph.domain.messages import Command, Option
from ..graph.domain.progress import Progress, silent
from ..graph.homes.home import find_home, home_around, new_home
from ..graph.results import Problem
from ..graph.view.lookup import find_note
from .notes.revision import Edit
from .opening import Graph, connect
from .operations import erase, index, registry, relocate, summarize, transfer, write
from .results import Erased, Indexed, KnownVault, Summary, Transferred, Vaults, Written
from .sources.changeset import Attribution
from .store.store import Store

PathLike = str | os.PathLike[str]


class Vault:
    """The vault at or around `folder`; with none, the one that the CLI would choose. `new` makes `folder` its own.

    Opening one starts nothing and writes nothing. It may be shared between threads.
    """

    def __init__(self, folder: PathLike | None = None, *, new: bool = False, progress: Progress = silent) -> None:
        if folder is None and not new:
            home = find_home()
            self._named = home.source
        else:
            self._named = Path(folder or ".").expanduser().resolve()
            around = home_around(self._named)
            home = around if around and not (new and around.source != self._named) else new_home(self._named)
        self._new = new
        self._checked: tuple[object, list[Problem]] = None, []
        self._store = Store(home, connect(home, progress), progress)

    @property
    def folder(self) -> Path:
        return self._store.home.source

    @property
    def graph(self) -> Graph:
        """Asks questions of this vault."""
        return Graph(self._store.connection, self._store.home, self._store.progress)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.connection.close()

    def index(
        self,
        *,
        reason: str | None = None,
        at: Time = None,
        embed: bool = True,
        history: Time = None,
        branch: str | None = None,
        model: str | None = None,
        rebuild: bool = False,
        allow_empty: bool = False,
        join: bool = False,
    ) -> Indexed:
        """Record what changed: unseen commits, then the folder as it is. Then embed what is new."""
        index.require_folder(self._named)
        self._refuse_lookalike()
        recorded = index.record(
            self._store,
            reason=reason,
            at=at,
            history=history,
            branch=branch,
            model=model,
            rebuild=rebuild,
            allow_empty=allow_empty,
            join=join,
        )
        if self._named != self.folder:
            recorded.notices.insert(0, f"{self._named} is inside the vault {self.folder}, so all of that was indexed.")
        embedded = self._store.embedder.fill(self._store.info) if embed else 0
        return index.report(self._store, recorded, embedded, self._problems())

    def watch(self, stop: threading.Event | None = None, *, embed: bool = True) -> Iterator[Indexed]:
        """Catch up, then index as files change, until `stop` is set. Yields the first run and each that did something.

        A run that fails does not end it: the failure is that run's notice.
        """
        from .operations.watch import watch

        index.require_folder(self.folder)
        self._refuse_lookalike()
        return watch(self._store, stop, embed=embed)

    def write(
        self,
        path: str,
        text: str | None = None,
        *,
        append: bool = False,
        replace: str | None = None,
        section: str | None = None,
        set: Mapping[str, Any] | None = None,
        unset: Sequence[str] = (),
        reason: str | None = None,
        minor: bool = False,
        at: Time = None,
        if_layer: int | None = None,
        vector: Sequence[float] | None = None,
        author: str | None = None,
    ) -> Written:
        """Create or revise a note; it is searchable on return. Text with no header keeps the note's header.

        `path` may also name a note that exists. The text takes the place of the one stretch `replace`, or of the
        `section` under a heading, to which `append` adds it instead.
        `set` and `unset` change header fields. `minor` amends the current layer instead of adding one.
        `if_layer` fails unless the note is at that layer, or with 0 unless it is new.
        """
        self._refuse_lookalike()
        edit = Edit(text=text, append=append, replace=replace, section=section, set=set or {}, unset=listed(unset))
        options = write.Options(reason=reason, minor=minor, at=at, if_layer=if_layer, vector=vector, author=author)
        return write.write_note(self._store, path, edit, options)

    def rename(
        self, note: str, path: str, *, reason: str | None = None, if_layer: int | None = None, author: str | None = None
    ) -> Written:
        """Move a note to a free path, or into a folder that ends in `/`. It keeps its id, history and links."""
        self._refuse_lookalike()
        return relocate.rename_note(self._store, note, path, Attribution(reason, author), if_layer)

    def delete(
        self, note: str, *, reason: str | None = None, if_layer: int | None = None, author: str | None = None
    ) -> Written:
        """Remove a note's file. Its history stays, and `restore` brings it back."""
        self._refuse_lookalike()
        return relocate.delete_note(self._store, note, Attribution(reason, author), if_layer)

    def restore(
        self,
        note: str,
        *,
        as_of: Time = None,
        reason: str | None = None,
        if_layer: int | None = None,
        author: str | None = None,
    ) -> Written:
        """Bring back `NOTE@N`, or the note as of a time, or a deleted note, as a new layer."""
        view = self.graph.view(as_of=as_of)
        found = find_note(view, note, deleted=True, exactly=True)
        if not (found.pinned or as_of or found.deleted or not (self.folder / found.path).exists()):
            raise UsageError(
                f"Say which version to restore, as in {note}@1; ", Command("history", note), " lists them."
            )
        options = write.Options(reason=reason or f"Restore layer {found.layer}", if_layer=if_layer, author=author)
        return write.restore_note(self._store, view, found, options)

    def summarize(
        self,
        words: str | None = None,
        *,
        out: str | None = None,
        snapshot: bool = False,
        command: str | None = None,
        author: str | None = None,
        **filters: Unpack[Filters],
    ) -> Written | Summary:
        """Summarize the notes that pass the filters, or what they say of `words`. `command` writes it in our place."""
        if out and filters.get("as_of"):
            raise UsageError(
                "A summary written today would stand in for today's texts; leave out ",
                Option("as_of"),
                " or ",
                Option("out"),
                ".",
            )
        view = self.graph.view(**filters)
        text = summarize.summarize(
            view, words, out=out, snapshot=snapshot, command=command, progress=self._store.progress
        )
        if not out:
            return Summary(text=text, notices=view.notices)
        return write.write_note(
            self._store,
            out,
            Edit(text=text),
            write.Options(reason=write.SUMMARIZE, over=write.SUMMARIZE, author=author),
        )

    def export(self, file: PathLike) -> Transferred:
        """Write the whole log as JSON Lines."""
        return transfer.export_log(self._store, Path(file))

    def import_(self, file: PathLike, *, embed: bool = True) -> Transferred:
        """Give a vault with no history that of an export. No file in the vault is written."""
        return transfer.import_log(self._store, Path(file), embed=embed)

    def prune(self, *, before: Time = None, keep: int | None = None, dry_run: bool = False) -> Erased:
        """Drop the text of old layers, leaving a stub of each."""
        self._store.home.require_indexed()
        return erase.prune(self._store, before, keep, dry_run=dry_run)

    def forget(self, note: str, *, dry_run: bool = False) -> Erased:
        """Erase a note and all its layers for good. Its file must be deleted or ignored first."""
        self.graph.view()  # there must be a graph
        return erase.forget(self._store, note, dry_run=dry_run)

    def move(self, folder: PathLike) -> KnownVault:
        """Record that the notes are now in another folder."""
        registry.require_known(self._store.home, self._named)
        target = Path(folder).expanduser().resolve()
        moved = registry.move(self._store, target)
        self._named = target
        return moved

    def remove(self, *, dry_run: bool = False) -> KnownVault:
        """Erase this machine's graph and journal of the vault. The notes stay, as does an outside database."""
        registry.require_known(self._store.home, self._named)
        described = registry.describe(self._store.home)
        if not dry_run:
            registry.remove(self._store)
        return described

    @staticmethod
    def known() -> Vaults:
        """The vaults on this machine."""
        return registry.list_vaults()

    def _problems(self) -> list[Problem]:
        """They are looked for again only once the graph has been written to."""
        if self._checked[0] != (state := (self._store.info.build, self._store.info.rev)):
            self._checked = state, self.graph.check().problems
        return list(self._checked[1])

    def _refuse_lookalike(self) -> None:
        if not (self._store.home.registered or self._new):
            registry.refuse_lookalike(self.folder)
