"""The tools. Their parameters and result types are read off the methods, and their help off the commands."""

import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Annotated, Any, get_args, get_type_hints

import click
import msgspec
from msgspec import Meta

from ...graph.domain.errors import UsageError
from ...graph.domain.filters import Filters, Time, Values
from ...graph.domain.messages import Command, Option, Wording
from ...graph.results import GroupHit, Hit, Search, to_json
from ...ingest.opening import Graph
from ...ingest.vault import Vault
from ..group import backstory
from ..shell import SHELL
from .bounds import MAX_BYTES

READING = {
    "search": "Find notes by meaning and keyword. Start here to learn what the vault knows of a topic. "
    "With as_of, it searches what the notes said then; with all_time, any version ever.",
    "context": "Get a cited briefing on a topic that fits a token budget: the best notes, their causes and "
    "successors, in order of time. Use it before a task, in place of a search and many reads. "
    "With no query it gives the present state.",
    "get_note": "Read one note whole, as it is or as it was. Its `layer` is what to pass to `write` as if_layer.",
    "why": "Answer 'what led to this?': all causes of a note, causes first, with its own `reasons`. "
    "An edge's `basis` is declared, stated (in `evidence`) or only likely; `related` notes are not known causes. "
    "With then, as they read at the time, flagging those edited since.",
    "after": "Answer 'what came of this?': all that followed from a note. Use it to see what a change would affect.",
    "path": "Answer 'how did this lead to that?': the shortest causal route between two notes.",
    "trace": "Answer 'how did this topic change?' or 'what was decided about it?': the sentences about it as they "
    "appeared, were reworded and vanished, oldest first. A quoted phrase finds when it was first written.",
    "history": "List a note's versions, each with its time and reason. With field, follow one value, such as status.",
    "diff": "See exactly how a note differs between two versions; by default, its last change.",
    "changes": "Catch up: the notes added, changed, renamed and deleted in a time, or each change of one field.",
    "list_notes": "List notes by project, tag, entity, date or header field, newest first. "
    "Use it when there are no words to search for.",
    "state": "Answer 'where do things stand?': the latest snapshots, and the notes that they do not cover.",
    "stale": "Find notes whose causes were rewritten, superseded or deleted since. Check before relying on a decision.",
}
WRITING = {
    "write": "Remember something: create or revise a note. Earlier versions are kept, and it is searchable at once. "
    "Give a reason, and pass if_layer when revising what you have read. "
    "Name causes with set={'follows': [paths]}, and notes that no longer hold with set={'supersedes': [paths]}.",
    "restore": "Undo: bring back an old version (note='a.md@2') or a deleted note, as a new version.",
}

DEFAULT_LIMIT, MOST = 30, 200
NOT_OFFERED = {"self", "vector", "embeddings", "count_tokens", "rerank", "author"}
NOT_OFFERED |= {"minor"}  # it overwrites the past
_NOTE = "A note's path, or any name that a link could use. 'a.md@3' is its third version."
_HELP = {
    "query": "What to look for. A phrase in double quotes must appear.",
    "note": _NOTE,
    "start": _NOTE,
    "end": _NOTE,
    "path": "From the vault's root, such as 'decisions/queue.md'.",
    "text": "Markdown. With no header of its own, it replaces the body and keeps the header.",
    "set": "Header fields to set: text, numbers or lists.",
    "from_": "A layer number, time, commit or tag.",
    "to": "A layer number, time, commit or tag.",
    "if_layer": "Fail unless the note is at this layer.",
}
# JSON has no dates, and no sequences but lists.
_AS_JSON: dict[object, object] = {
    Time: str | None,
    Time | int: str | int | None,
    Values: str | list[str] | None,
    Sequence[str]: list[str],
}


class Tool:
    def __init__(self, name: str, description: str) -> None:
        self.name = name
        self.description = description
        self.writes = name in WRITING
        method = getattr(Vault if self.writes else Graph, name)
        self._arguments = _arguments(name, method)
        self.input_schema = _schema(self._arguments)
        self.input_schema["properties"] = {key: _typed(it) for key, it in self.input_schema["properties"].items()}
        self.output_schema = _schema(*_shapes(get_type_hints(method)["return"]))

    def call(self, owner: Graph | Vault, arguments: dict[str, Any], client: str | None) -> dict[str, Any]:
        """The result as JSON values. One that is too large is asked for again, with a lower limit."""
        try:
            decoded = {name: self._decoded(name, value) for name, value in arguments.items()}
            given = msgspec.structs.asdict(msgspec.convert(decoded, self._arguments, strict=False))
        except msgspec.ValidationError as error:
            raise UsageError(f"{error}; see the tool's input schema.") from error
        given |= {"author": client} if self.writes else {}
        limit = given.get("limit", 1)
        while len(encoded := to_json(getattr(owner, self.name)(**given))) > MAX_BYTES and given.get("limit", 1) > 1:
            given["limit"] = given["limit"] * 2 // 3 or 1
        result = msgspec.json.decode(encoded, type=dict[str, Any])
        if given.get("limit", 1) < limit:
            result["notices"].append(f"The `limit` was lowered to {given['limit']}, for the answer to fit.")
            result["truncated"] = True
        return result

    def _decoded(self, name: str, value: object) -> object:
        """Some clients send a list or an object as a string of JSON."""
        takes = self.input_schema["properties"].get(name, {}).get("type", ())
        for opening, kind in (("[", "array"), ("{", "object")):
            if isinstance(value, str) and kind in takes and value.lstrip().startswith(opening):
                with suppress(msgspec.DecodeError):
                    return msgspec.json.decode(value)
        return value


class ToolWording(Wording):
    """Words a cure as tools and their parameters. What no tool offers is for a person to do in the shell."""

    def __init__(self, offered: dict[str, Tool]) -> None:
        self._offered = offered

    def option(self, option: Option) -> str:
        if (option.name, option.value) == ("limit", None):
            return f"a `limit` of up to {MOST}"
        name = option.name.strip("_")
        if not any(name in tool.input_schema["properties"] for tool in self._offered.values()):
            return SHELL.option(option)
        return f"`{name}`" if option.value is ... else f"`{name}: {msgspec.json.encode(option.value).decode()}`"

    def command(self, command: Command) -> str:
        if command.name not in self._offered:
            return f"{SHELL.command(command)} (in the user's shell)"
        return f"`{' '.join([command.name, *command.arguments])}`"


def tools(*, allow_write: bool) -> dict[str, Tool]:
    return {name: Tool(name, description) for name, description in (READING | (WRITING if allow_write else {})).items()}


def _arguments(name: str, method: Callable[..., object]) -> type[msgspec.Struct]:
    command = backstory.get_command(click.Context(backstory), name.replace("_", "-"))
    assert command
    helps = _HELP | {
        param.name: param.help for param in command.params if isinstance(param, click.Option) and param.help
    }
    helps |= {"limit": f"How many to return, up to {MOST}."}
    hints = get_type_hints(method)
    declared: dict[str, tuple[Any, object]] = {}
    for parameter in inspect.signature(method).parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            declared |= {key: (kind, False if kind is bool else None) for key, kind in get_type_hints(Filters).items()}
        elif parameter.name not in NOT_OFFERED:
            required = parameter.default is parameter.empty or parameter.default == ""
            declared[parameter.name] = hints[parameter.name], msgspec.NODEFAULT if required else parameter.default
    if "limit" in declared:
        default = declared["limit"][1]
        declared["limit"] = (
            Annotated[int, Meta(ge=1, le=MOST)],
            min(default, DEFAULT_LIMIT) if isinstance(default, int) else DEFAULT_LIMIT,
        )
    fields = [
        (key, Annotated[_AS_JSON.get(kind, kind), Meta(description=helps[key])], default)
        for key, (kind, default) in declared.items()
    ]
    return msgspec.defstruct(name, fields, kw_only=True, forbid_unknown_fields=True, rename={"from_": "from"})


def _typed(parameter: dict[str, Any]) -> dict[str, Any]:
    """With a `type`, which some clients require of every parameter. Leaving one out does for null."""
    choices = [choice for choice in parameter.pop("anyOf", [{}]) if choice.get("type") != "null"]
    kinds = [choice.get("type") or parameter.get("type") or "string" for choice in choices]
    merged = {key: value for choice in (*choices, parameter) for key, value in choice.items() if value is not None}
    return merged | {"type": kinds[0] if len(kinds) == 1 else kinds}


def _shapes(returned: Any) -> Sequence[Any]:
    """The types that a result may have. msgspec cannot describe a union of records, so each is described alone."""
    if returned is Search:
        shapes = {"NoteSearch": list[Hit], "GroupSearch": list[GroupHit]}
        return [
            msgspec.defstruct(name, [("results", kind)], bases=(Search,), frozen=True, kw_only=True)
            for name, kind in shapes.items()
        ]
    return get_args(returned) or [returned]


def _schema(*types: Any) -> dict[str, Any]:
    """MCP wants an object at the top of a schema, where msgspec puts a reference."""
    _, definitions = msgspec.json.schema_components(types)
    tops = [definitions.pop(kind.__name__) for kind in types]
    top = tops[0] if len(tops) == 1 else {"type": "object", "anyOf": tops}
    return top | ({"$defs": definitions} if definitions else {})
