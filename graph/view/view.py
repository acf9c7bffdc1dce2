"""One question's view of the graph: the moment it is asked at, the notes it is about, and what to tell the asker."""

import re
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from datetime import date, datetime

from ..db.connection import Connection, Row
from ..db.texts import Texts, read_texts
from ..db.values import native
from ..db.vault_info import VaultInfo
from ..domain.edges import Basis, walked
from ..domain.errors import NotFoundError, UsageError
from ..domain.filters import Filters, Order, listed
from ..domain.ids import layer_id, note_of
from ..domain.messages import Command, Message, Option, say
from ..domain.times import EARLIEST
from ..results import Checked, Ref
from .criteria import criteria, period
from .hints import field_values, unknown_names
from .mentions import layers_naming


class View:
    """The past never changes, so all the queries of one view agree, whatever is written meanwhile."""

    def __init__(self, connection: Connection, vault: VaultInfo, filters: Filters) -> None:
        self.connection = connection
        self.vault = vault
        self.filters = filters
        self.criteria = criteria(filters, vault.calendar, vault.source)
        self.notices: list[str] = []
        self.now = vault.moment or EARLIEST
        self.moment = self.now
        self.as_of: datetime | None = None
        if vault.unfinished:
            self.notice("Indexing is unfinished, so recent changes may be missing; ", Command("index"), " finishes it.")
        if (asked := filters.get("as_of")) is not None:
            self.rewind(self.instant(asked, "as_of"))

    def is_intact(self) -> bool:
        """Whether the graph is still the one that this view began on."""
        return self.connection.read("vault/build") == [{"build": self.vault.build}]

    def rewind(self, moment: datetime) -> None:
        """Ask the rest of the question as of a moment, unless it is asked as of an earlier one already."""
        self.as_of = min(moment, self.as_of or moment)
        self.moment = min(moment, self.moment)
        self.warn_if_pruned(self.moment)
        if self.vault.started and self.moment < self.vault.started:
            self.notice(
                f"The record begins on {self.vault.started:%Y-%m-%d}; before that, notes are assumed from their dates."
            )

    def warn_if_pruned(self, moment: datetime) -> None:
        """Say so if the answer draws on a time of which some layers are only stubs."""
        if self.vault.pruned_until and moment < self.vault.pruned_until:
            self.notice("Some layers of that time were pruned: their text and links are missing from this answer.")

    def notice(self, *message: Message) -> None:
        if (said := say(message)) not in self.notices:
            self.notices.append(said)

    def ask(self, query: str, /, **parameters: object) -> list[Row]:
        """Run a query with `$moment` set."""
        return self.connection.read(query, **{"moment": self.moment, **parameters})

    def instant(self, when: str | date | datetime, option: str, *, start: bool = False) -> datetime:
        """The moment that a time, layer id, commit or tag names. A period means its end, or else its `start`."""
        try:
            span = period(when, self.vault.calendar, option)
        except UsageError as error:
            if moment := self._named_moment(str(when)):
                return moment
            raise UsageError(error.message, " No git commit, tag or layer has that name.") from error
        # A short commit id can pass for a date, for epoch seconds or for a number of days; and so can a tag, as 2025.1.
        if re.fullmatch(r"[0-9a-f]{7,}|\d+(\.\d+)+", str(when)) and (moment := self._named_moment(str(when))):
            return moment
        return span.start if start else span.end

    @property
    def filtered(self) -> bool:
        return any(self.criteria.values())

    @property
    def has_dates(self) -> bool:
        return bool(self.criteria["since"] or self.criteria["until"])

    def in_period(self, day: date) -> bool:
        """Whether a day passes `since` and `until`."""
        first, last = (bound["day"] if bound else day for bound in (self.criteria["since"], self.criteria["until"]))
        return bool(first <= day <= last)

    def undated(self) -> View:
        """This view without `since` and `until`. The two share their notices."""
        view = copy(self)
        view.criteria = self.criteria | {"since": None, "until": None, "sections": False}
        return view

    def select(
        self,
        order: Order | None = None,
        *,
        offset: int = 0,
        limit: int | None = None,
        all_time: bool = False,
        among: Sequence[str] | None = None,
        stop_at: int | None = None,
        **overrides: object,
    ) -> tuple[int, list[str]]:
        """How many layers pass the filters, and a page of their ids.

        The candidates are the layers current at the moment, or with `all_time` all up to it, or those `among` the ids.
        `stop_at` ends the count there, for a caller that needs only to know whether they are many.
        """
        candidates = {"mentioned": self._mentioned(), "among": among, "stop_at": stop_at}
        asked = self.criteria | overrides | candidates | {"order": order, "offset": offset, "limit": limit}
        [row] = self.ask("read/select", floor=EARLIEST if all_time else self.moment, asked=asked)
        if not row["total"] and among is None and not overrides:
            self._explain_empty(all_time)
        return row["total"], row["ids"]

    def scope(self, *, all_time: bool = False) -> list[str] | None:
        """The ids of the notes that pass the filters, or None if nothing filters."""
        if not self.filtered:
            return None
        return list(dict.fromkeys(note_of(layer) for layer in self.select(all_time=all_time)[1]))

    def refs[R: Ref](self, kind: type[R], ids: Iterable[str], extras: Mapping[str, Row] | None = None) -> list[R]:
        """Results for layer ids, or for note ids at the moment, in the order given. `extras` adds fields by id."""
        ids = list(ids)
        if not ids:
            return []
        [row] = self.ask("read/refs", ids=ids)
        found = dict(row["refs"])
        if issubclass(kind, Checked) and row["resting"]:
            stale = {shift["layer"] for shift in self.shifts(row["resting"])["moved"]}
            for fields in found.values():
                fields["stale"] = layer_id(fields["id"], fields["layer"]) in stale
        return [kind(**found[id] | (extras[id] if extras else {})) for id in ids if id in found]

    def shifts(self, notes: list[str] | None, basis: Basis = "stated") -> Row:
        """How many causes of some notes, or of all, were `checked`, and those that have `moved`."""
        return self.ask("time/stale", ids=notes, **walked(basis, "SUMMARIZES"))[0]

    def layers(self, ids: Iterable[str], *properties: str) -> dict[str, Row]:
        """Some properties of each layer, by its id."""
        rows = self.ask("read/layers", ids=list(ids), properties=properties)
        return {row["id"]: dict(zip(properties, map(native, row["values"]), strict=True)) for row in rows}

    def attributions(self, layers: Iterable[str]) -> dict[str, Row]:
        """Each layer's `reason`, `author` and `commit`, as known at the moment."""
        return dict(self.ask("read/attributions", ids=ids)[0]["attributions"]) if (ids := list(layers)) else {}

    def texts(self, layers: Iterable[str], *, characters: int | None = None) -> Texts:
        return read_texts(self.connection, layers, characters=characters)

    def cut_short(self, shown: int, total: int, what: str = "notes") -> None:
        if shown < total:
            self.notice(f"Showing {shown:,} of {total:,} {what}; ", Option("limit", None), " lifts the limit.")

    def _named_moment(self, name: str) -> datetime | None:
        if moment := self._recorded(name):
            return moment
        from ..system.git import commit_named

        commit = commit_named(self.vault.source, name)
        if commit and not (moment := self._recorded(commit)):
            raise NotFoundError(
                f"Commit {commit[:10]} was never recorded. If it is new, run ",
                Command("index"),
                "; if it is on a side branch or was skipped by ",
                Option("history"),
                ", give a time instead.",
            )
        return moment

    def _recorded(self, name: str) -> datetime | None:
        if not re.fullmatch(r"[0-9a-f]{6,64}(-\d+)?", name):
            return None
        rows = self.ask("read/moment", name=name)
        if len(rows) > 1:
            raise UsageError(f"More than one commit begins with {name}; give more of it.")
        return native(rows[0]["moment"]) if rows else None

    def _mentioned(self) -> list[str] | None:
        """The layers whose text names an entity asked for."""
        if not self.filters.get("mentions"):
            return None
        return layers_naming(self.ask, listed(self.filters.get("entity")))

    def _explain_empty(self, all_time: bool) -> None:
        """The names and values offered are those of the moment, which say nothing of a search across all time."""
        if not all_time and (unknown := unknown_names(self.ask, self.filters, self.criteria)):
            for hint in unknown:
                self.notice(hint)
        elif self.filtered:
            self.notice("No note passes the filters; widen them, or try fewer.")
            for values in [] if all_time else field_values(self.ask, self.criteria):
                self.notice(values)
        elif self.as_of:
            self.notice("The vault held no notes then; try a later ", Option("as_of"), ".")
        else:
            self.notice(
                "The vault has no notes yet; ",
                Command("write"),
                " makes one, and ",
                Command("index"),
                " reads Markdown files.",
            )
