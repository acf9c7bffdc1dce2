"""The operations as tools: fewer parameters, a bounded answer, and little to read."""

from contextlib import suppress
from functools import cached_property
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from ...graph.questions.briefing import four_bytes
from ...graph.results import to_json
from ...ingest.opening import Graph
from ...ingest.vault import Vault
from ..api.operations import OPERATIONS, Operation, Parameter
from .bounds import MAX_BYTES
from .descriptions import HELP, SEARCH_HELP, TOOLS

DEFAULT_LIMIT, MOST = 30, 200
NOT_OFFERED = {"vector", "embeddings"}
GROUP_FILTERS = {"project", "as_of", "limit"}
# In a tool's text, these would say again what its `text` does.
SAID_IN_TEXT = {"get_note": {"body", "frontmatter"}, "context": {"notes", "edges", "tokens"}}
ALWAYS_SAID = {"results", "notes", "entries", "layers", "from", "to", "value"}  # empty, these are the answer
USERS_OWN = {"frontmatter", "attributes", "fields", "value", "from", "to"}


class Tool(Operation):
    def __init__(self, operation: Operation) -> None:
        super().__init__(operation.name, operation.method, writes=operation.writes)
        self._operation = operation

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """Only `search` explains the filters."""
        offered = {}
        for name, (kind, default, help) in self._operation.parameters.items():
            if name == "limit":
                kind = Annotated[int, Meta(ge=1, le=MOST)]
                default = min(default, DEFAULT_LIMIT) if isinstance(default, int) else DEFAULT_LIMIT
            help = HELP.get(name) or (SEARCH_HELP.get(name, help) if self.name == "search" else None)
            if name not in NOT_OFFERED and (self.name != "list_groups" or name in GROUP_FILTERS):
                offered[name] = Parameter(kind, msgspec.NODEFAULT if default == "" else default, help)
        return offered

    @cached_property
    def input_schema(self) -> dict[str, Any]:
        schema = _schema(self.arguments)
        properties = {key: _typed(parameter) for key, parameter in schema["properties"].items()}
        return {key: value for key, value in schema.items() if value and key != "title"} | {"properties": properties}

    def describe(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "description": TOOLS[self.name],
            "inputSchema": self.input_schema,
            "outputSchema": _schema(*self.results),
            "annotations": {"readOnlyHint": not self.writes, "destructiveHint": self.writes, "openWorldHint": False},
        }

    def answer(self, owner: Graph | Vault, arguments: dict[str, Any], author: str | None) -> dict[str, Any]:
        """The result as JSON values. One that is too large is asked for again, with a lower limit or budget."""
        given = self.keywords({name: self._decoded(name, value) for name, value in arguments.items()})
        if "budget" in given:
            return self._briefing(owner, given)
        limit = given.get("limit", 1)
        while len(encoded := to_json(self.call(owner, given, author))) > MAX_BYTES and given.get("limit", 1) > 1:
            given["limit"] = given["limit"] * 2 // 3 or 1
        result = msgspec.json.decode(encoded, type=dict[str, Any])
        if given.get("limit", 1) < limit:
            result["notices"].append(f"The `limit` was lowered to {given['limit']}, for the answer to fit.")
            result["truncated"] = True
        return result

    def text(self, result: dict[str, Any]) -> str:
        """What the model reads: the result without what is empty, or said twice."""
        repeated = SAID_IN_TEXT.get(self.name, ())
        return to_json(_lean({key: value for key, value in result.items() if key not in repeated})).decode()

    def _briefing(self, owner: Graph | Vault, given: dict[str, Any]) -> dict[str, Any]:
        """The budget is that of the tool's whole text: the briefing as JSON spells it, and the notices."""
        budget, given["count_tokens"] = given["budget"], lambda text: four_bytes(to_json(text).decode())
        given["budget"] = min(budget, max(budget - four_bytes('{"text":,"omitted":000}'), 1))
        while True:
            result = msgspec.json.decode(to_json(self.call(owner, given, None)), type=dict[str, Any])
            if (over := four_bytes(self.text(result)) - budget) <= 0 or not result["text"] or given["budget"] == 1:
                return result
            given["budget"] = max(min(given["budget"], result["tokens"]) - over, 1)

    def _decoded(self, name: str, value: object) -> object:
        """Some clients send a list or an object as a string of JSON."""
        takes = self.input_schema["properties"].get(name, {}).get("type", ())
        for opening, kind in (("[", "array"), ("{", "object")):
            if isinstance(value, str) and kind in takes and value.lstrip().startswith(opening):
                with suppress(msgspec.DecodeError):
                    return msgspec.json.decode(value)
        return value


_ALL = {name: Tool(OPERATIONS[name]) for name in TOOLS}


def tools(*, allow_write: bool) -> dict[str, Tool]:
    return {name: tool for name, tool in _ALL.items() if allow_write or not tool.writes}


def _lean(value: Any) -> Any:
    if isinstance(value, list):
        return [_lean(item) for item in value]
    if not isinstance(value, dict):
        return value
    said = ((key, item) for key, item in value.items() if item or key in ALWAYS_SAID or type(item) in (int, float))
    return {key: item if key in USERS_OWN else _lean(item) for key, item in said}


def _typed(parameter: dict[str, Any]) -> dict[str, Any]:
    """With a `type`, which some clients require of every parameter. Leaving one out does for null or false."""
    choices = [choice for choice in parameter.pop("anyOf", [{}]) if choice.get("type") != "null"]
    kinds = [choice.get("type") or parameter.get("type") or "string" for choice in choices]
    merged = {key: value for choice in (*choices, parameter) for key, value in choice.items() if value}
    return merged | {"type": kinds[0] if len(kinds) == 1 else kinds}


def _schema(*types: Any) -> dict[str, Any]:
    """MCP wants an object at the top of a schema, where msgspec puts a reference."""
    _, definitions = msgspec.json.schema_components(types)
    tops = [definitions.pop(kind.__name__) for kind in types]
    top = tops[0] if len(tops) == 1 else {"type": "object", "anyOf": tops}
    return top | ({"$defs": definitions} if definitions else {})
