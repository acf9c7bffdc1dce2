"""`GraphReader`: every question. It only reads, and needs no folder."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self, Unpack, overload

from .db.connection import Connection
from .db.vault_info import VaultInfo, read_info
from .domain.edges import Basis
from .domain.errors import RefusedError, UsageError
from .domain.filters import Filters, Order, Time
from .domain.progress import Progress, silent
from .homes.home import Home
from .questions import causes, change, health, notes, stale, state, trace
from .questions.briefing import four_bytes
from .questions.context import BUDGET, context
from .questions.notes import By
from .results import (
    Changes,
    Check,
    Context,
    Diff,
    FieldChanges,
    FullNote,
    GroupList,
    Groups,
    History,
    NoteList,
    Route,
    Search,
    Server,
    Stale,
    State,
    Status,
    Timeline,
    Trace,
    Walk,
)
from .search import Level, Mode, SearchOrder, search
from .view.criteria import require_choice
from .view.readiness import require_ready, wait_for_build
from .view.view import View

if TYPE_CHECKING:
    from .analyst.browser import Browser
    from .analyst.query import Table
    from .evals import Evaluation
    from .evals.cases import Source


class GraphReader:
    """One vault's graph. A `limit` of None means no limit. It may be shared between threads."""

    def __init__(self, connection: Connection, home: Home | None = None) -> None:
        self.connection = connection
        self.home = home

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()

    def view(self, **filters: Unpack[Filters]) -> View:
        """What every question starts from. It is never of a half-built graph."""
        vault = require_ready(self._await_graph())
        if not self.connection.local and self.home and self.home.id not in (None, vault.id):
            raise RefusedError(
                f"This database holds the vault from {vault.source}, not {self.home.label}; check BACKSTORY_NEO4J_URI."
            )
        return View(self.connection, vault, filters)

    def answer[T](self, question: Callable[[View], T], **filters: Unpack[Filters]) -> T:
        """Ask `question` of a view, and again if the graph was wiped for a rebuild in the meantime."""
        while True:
            view = self.view(**filters)
            try:
                answer = question(view)
            except Exception:  # a graph that vanishes under a question can make it fail in any way
                if view.is_intact():
                    raise
            else:
                if view.is_intact():
                    return answer

    def _await_graph(self) -> VaultInfo | None:
        return wait_for_build(self.connection, read_info(self.connection))

    # Finding

    def search(
        self,
        query: str = "",
        *,
        mode: Mode = "hybrid",
        level: Level = "note",
        order: SearchOrder = "score",
        limit: int | None = 10,
        all_time: bool = False,
        rerank: bool = False,
        vector: Sequence[float] | None = None,
        **filters: Unpack[Filters],
    ) -> Search:
        """Find notes by meaning and by keyword, or by the caller's own `vector`."""
        return self.answer(
            lambda view: search(
                view,
                query,
                mode=mode,
                level=level,
                order=order,
                limit=_count(limit),
                all_time=all_time,
                rerank=rerank,
                vector=vector,
            ),
            **filters,
        )

    def get_note(self, note: str, *, section: str | None = None, as_of: Time = None) -> FullNote:
        """A note's text, header and links. With `section`, the text is only that under a heading."""
        return self.answer(lambda view: notes.get_note(view, note, section), as_of=as_of)

    def list_notes(
        self, *, order: Order = "date", limit: int | None = 20, offset: int = 0, **filters: Unpack[Filters]
    ) -> NoteList:
        """The notes that pass the filters, newest first."""
        require_choice("order", order, Order)
        if not 0 <= offset < 2**31:
            raise UsageError("The offset must be 0 or more, and under two billion.")
        return self.answer(lambda view: notes.list_notes(view, order, _count(limit), offset), **filters)

    def list_entities(self, *, limit: int | None = None, **filters: Unpack[Filters]) -> GroupList:
        """The entities of the notes that pass the filters, the largest first."""
        return self.answer(lambda view: notes.list_groups(view, "entity", _count(limit)), **filters)

    def list_episodes(self, *, limit: int | None = None, **filters: Unpack[Filters]) -> GroupList:
        """Their episodes."""
        return self.answer(lambda view: notes.list_groups(view, "episode", _count(limit)), **filters)

    def list_chains(self, *, limit: int | None = None, **filters: Unpack[Filters]) -> GroupList:
        """Their causal chains."""
        return self.answer(lambda view: notes.list_groups(view, "chain", _count(limit)), **filters)

    def list_projects(self, *, limit: int | None = None, **filters: Unpack[Filters]) -> GroupList:
        """Their projects."""
        return self.answer(lambda view: notes.list_groups(view, "project", _count(limit)), **filters)

    def list_tags(self, *, limit: int | None = None, **filters: Unpack[Filters]) -> GroupList:
        """Their tags."""
        return self.answer(lambda view: notes.list_groups(view, "tag", _count(limit)), **filters)

    def list_groups(self, *, limit: int | None = None, **filters: Unpack[Filters]) -> Groups:
        """Their projects, tags and entities at once, with at most `limit` of each."""
        return self.answer(lambda view: notes.all_groups(view, _count(limit)), **filters)

    def timeline(self, *, by: By = "month", limit: int | None = None, **filters: Unpack[Filters]) -> Timeline:
        """The notes that pass the filters, oldest first, in periods."""
        require_choice("period", by, By)
        return self.answer(lambda view: notes.timeline(view, by, _count(limit)), **filters)

    # Cause

    def why(
        self,
        note: str,
        *,
        depth: int | None = None,
        links: bool = False,
        then: bool = False,
        basis: Basis = "likely",
        limit: int | None = causes.WALK_LIMIT,
        as_of: Time = None,
    ) -> Walk:
        """What led to a note. With `then`, the causes as they read when it last gained one."""
        return self.answer(
            lambda view: causes.walk(
                view, "why", note, depth=_count(depth), links=links, limit=_count(limit), then=then, basis=_basis(basis)
            ),
            as_of=as_of,
        )

    def after(
        self,
        note: str,
        *,
        depth: int | None = None,
        links: bool = False,
        basis: Basis = "likely",
        limit: int | None = causes.WALK_LIMIT,
        as_of: Time = None,
    ) -> Walk:
        """What followed from a note."""
        return self.answer(
            lambda view: causes.walk(
                view, "after", note, depth=_count(depth), links=links, limit=_count(limit), basis=_basis(basis)
            ),
            as_of=as_of,
        )

    def path(self, start: str, end: str, *, links: bool = False, basis: Basis = "likely", as_of: Time = None) -> Route:
        """The shortest causal route between two notes, whichever way it runs, cause first."""
        return self.answer(lambda view: causes.path(view, start, end, links=links, basis=_basis(basis)), as_of=as_of)

    def chain(self, chain: str, *, basis: Basis = "likely", as_of: Time = None) -> Route:
        """A causal chain's notes, in causal order."""
        return self.answer(lambda view: causes.chain(view, _basis(basis)), chain=chain, as_of=as_of)

    def stale(self, *, basis: Basis = "stated", limit: int | None = None, **filters: Unpack[Filters]) -> Stale:
        """Notes with a cause that was rewritten, superseded or deleted since they were written."""
        return self.answer(lambda view: stale.stale(view, _count(limit), _basis(basis)), **filters)

    # Change

    def history(
        self,
        note: str,
        *,
        field: str | None = None,
        embeddings: bool = False,
        limit: int | None = None,
        as_of: Time = None,
    ) -> History:
        """A note's layers, newest first. With `field`, only those where that value changed."""
        return self.answer(lambda view: change.history(view, note, field, _count(limit), embeddings), as_of=as_of)

    def trace(
        self, query: str, *, mode: Mode = "hybrid", limit: int | None = trace.LIMIT, **filters: Unpack[Filters]
    ) -> Trace:
        """The sentences about a topic as they appeared, were reworded and vanished, oldest first."""
        return self.answer(lambda view: trace.trace(view, query, mode, _count(limit)), **filters)

    def diff(self, note: str, from_: Time | int = None, to: Time | int = None, *, as_of: Time = None) -> Diff:
        """How a note differs between two layers or moments; by default, its last change."""
        return self.answer(lambda view: change.diff(view, note, from_, to), as_of=as_of)

    @overload
    def changes(
        self,
        *,
        from_: Time = ...,
        to: Time = ...,
        field: None = ...,
        limit: int | None = ...,
        **filters: Unpack[Filters],
    ) -> Changes: ...

    @overload
    def changes(
        self, *, from_: Time = ..., to: Time = ..., field: str, limit: int | None = ..., **filters: Unpack[Filters]
    ) -> FieldChanges: ...

    def changes(
        self,
        *,
        from_: Time = None,
        to: Time = None,
        field: str | None = None,
        limit: int | None = None,
        **filters: Unpack[Filters],
    ) -> Changes | FieldChanges:
        """What the vault learned and unlearned in a time. With `field`, each change of that value."""
        if field:
            return self.answer(lambda view: change.field_changes(view, field, from_, to, _count(limit)), **filters)
        return self.answer(lambda view: change.changes(view, from_, to, _count(limit)), **filters)

    # State

    def state(self, *, limit: int | None = state.STATE_LIMIT, **filters: Unpack[Filters]) -> State:
        """The latest snapshots, and the notes that they do not cover."""
        return self.answer(lambda view: state.state(view, _count(limit)), **filters)

    def context(
        self,
        query: str | None = None,
        *,
        budget: int = BUDGET,
        basis: Basis = "likely",
        count_tokens: Callable[[str], int] = four_bytes,
        **filters: Unpack[Filters],
    ) -> Context:
        """A cited briefing on a query, or on the present state, within `budget` tokens."""
        return self.answer(lambda view: context(view, query, budget, count_tokens, _basis(basis)), **filters)

    # Your own questions

    def cypher(
        self,
        query: str | None = None,
        *,
        named: str | None = None,
        params: Mapping[str, Any] | None = None,
        embed: Mapping[str, str] | None = None,
        limit: int | None = 1000,
        timeout: float = 30,
    ) -> "Table":
        """Run read-only Cypher, or a query from the library. `embed` sets parameters to the embeddings of phrases."""
        from .analyst.query import cypher

        return self.answer(lambda view: cypher(view, query, named, params or {}, embed or {}, _count(limit), timeout))

    def browser(self, note: str | None = None) -> "Browser":
        """The address of Neo4j Browser, at a note if one is given, and the login. This opens nothing."""
        from .analyst.browser import browser

        return self.answer(lambda view: browser(view, note))

    # Health

    def check(self, *, unwritten: bool = False) -> Check:
        """What is wrong in the notes as last indexed. With `unwritten`, it lists every link to a page not written."""
        return self.answer(lambda view: health.check(view, unwritten=unwritten))

    def eval(
        self,
        cases: "Source",
        *,
        k: int = 5,
        mode: Mode = "hybrid",
        level: Level = "note",
        all_time: bool = False,
        rerank: bool = False,
        progress: Progress = silent,
        **filters: Unpack[Filters],
    ) -> "Evaluation":
        """Score the answers to an eval set: a file, or its cases as dictionaries."""
        from .evals import evaluate
        from .evals.cases import read_cases

        read = read_cases(cases)
        options = {"mode": mode, "level": level, "all_time": all_time, "rerank": rerank}
        return self.answer(lambda _: evaluate(self.view, read, k, options, filters, progress))

    def status(self) -> Status:
        """The vault's size and its server. This starts no server."""
        return health.status(self.connection, self.home)

    def server_start(self) -> Server:
        """Start the local server, as any question would."""
        self.connection.close()
        self.connection.read("vault/totals")
        return health.server_status(self.connection, self.home)

    def server_stop(self) -> Server:
        """Stop the local server."""
        if not (self.home and self.connection.local):
            raise UsageError("This is an outside server, which is not Backstory's to stop; unset BACKSTORY_NEO4J_URI.")
        self.connection.close()
        self.home.server.stop()
        return health.server_status(self.connection, self.home)


def _basis(basis: Basis) -> Basis:
    require_choice("basis", basis, Basis)
    return basis


def _count(number: int | None) -> int | None:
    if number is not None and not 0 < number < 2**31:
        raise UsageError(f"A limit or depth must be a positive number under two billion, not {number}.")
    return number
