"""The table of operations. Each one's parameters and results are read off the Python method of its name."""

import inspect
import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Annotated, Any, NamedTuple, get_args, get_type_hints

import msgspec
from msgspec import Meta, Struct

from ...graph.analyst.query import Table
from ...graph.domain.errors import RefusedError, ServerError, UsageError
from ...graph.domain.filters import Filters, Time, Values
from ...graph.results import GroupHit, Hit, Search
from ...graph.system.caller import caller
from ...ingest.opening import Graph
from ...ingest.vault import Vault

# None erases history, runs a command or takes the name of a file outside the vault.
READING = (
    *("search", "context", "get_note", "why", "after", "path", "chain", "stale", "state", "timeline"),
    *("trace", "history", "diff", "changes", "cypher", "check", "status", "list_notes", "list_groups"),
    *("list_projects", "list_tags", "list_entities", "list_chains", "list_episodes"),
)
WRITING = ("write", "rename", "delete", "restore", "summarize")
NOT_OFFERED = {"count_tokens", "author", "minor", "command"}

# JSON has no dates, and no sequences but lists.
_AS_JSON: dict[object, object] = {
    Time: str | None,
    Time | int: str | int | None,
    Values: str | list[str] | None,
    Sequence[str]: list[str],
    Sequence[float] | None: list[float] | None,
}


class Parameter(NamedTuple):
    type: Any
    default: object = msgspec.NODEFAULT
    help: str | None = None


@contextmanager
def discreetly() -> Iterator[None]:
    """Failures as errors of ours, which tell a remote caller nothing of this machine's folders and addresses."""
    try:
        yield
    except OSError as error:
        raise RefusedError(f"The disk refused that ({error.strerror}); if you gave a path, choose another.") from error
    except ServerError as error:
        if not caller().remote:
            raise
        logging.getLogger(__name__).error("%s", error)
        raise ServerError("The database failed; whoever runs the service can see why.") from error


class Operation:
    """`method` takes a `Vault` first if it `writes`, and otherwise a `Graph`."""

    def __init__(self, name: str, method: Callable[..., object], *, writes: bool = False) -> None:
        self.name = name
        self.method = method
        self.writes = writes

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        found = {}
        for parameter in list(self.signature.parameters.values())[1:]:
            if parameter.kind is parameter.VAR_KEYWORD:
                for key, annotated in Filters.__annotations__.items():
                    kind, help = get_args(annotated)
                    found[key] = Parameter(_AS_JSON.get(kind, kind), False if kind is bool else None, help)
            elif parameter.name not in NOT_OFFERED:
                kind = self._hints[parameter.name]
                default = msgspec.NODEFAULT if parameter.default is parameter.empty else parameter.default
                found[parameter.name] = Parameter(_AS_JSON.get(kind, kind), default)
        return found

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.method)

    @cached_property
    def arguments(self) -> type[Struct]:
        fields = [
            (key, Annotated[kind, Meta(description=help)] if help else kind, default)
            for key, (kind, default, help) in self.parameters.items()
        ]
        return msgspec.defstruct(self.name, fields, kw_only=True, forbid_unknown_fields=True, rename={"from_": "from"})

    @cached_property
    def results(self) -> Sequence[Any]:
        """The types that a result may have. msgspec cannot take a union of records, so each stands alone."""
        returned = self._hints["return"]
        return _SEARCHES if returned is Search else get_args(returned) or [returned]

    def keywords(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """JSON arguments, checked, as the method's."""
        spelled = {"from" if key == "from_" else key: value for key, value in arguments.items()}
        try:
            return msgspec.structs.asdict(msgspec.convert(spelled, self.arguments, strict=False))
        except msgspec.ValidationError as error:
            raise UsageError(f"{error}; see the schema of {self.name}.") from error

    def call(self, owner: Graph | Vault, keywords: Mapping[str, Any], author: str | None) -> object:
        signed = {"author": author} if "author" in self.signature.parameters else {}
        with discreetly():
            asked = owner.graph if isinstance(owner, Vault) and not self.writes else owner
            return self.method(asked, **keywords, **signed)

    @cached_property
    def _hints(self) -> dict[str, Any]:
        return get_type_hints(self.method, localns={"Table": Table, "Graph": Graph})


_SEARCHES = [
    msgspec.defstruct(name, [("results", kind)], bases=(Search,), frozen=True, kw_only=True)
    for name, kind in {"NoteSearch": list[Hit], "GroupSearch": list[GroupHit]}.items()
]

OPERATIONS = {name: Operation(name, getattr(Graph, name)) for name in READING}
OPERATIONS |= {name: Operation(name, getattr(Vault, name), writes=True) for name in WRITING}
