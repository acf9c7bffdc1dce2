"""The ready-made questions in cypher/library/."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from ...cypher import Query, load, names_in
from ..domain.errors import NotFoundError, UsageError
from ..domain.messages import Option
from ..text.slugs import field_key, slug
from ..view.lookup import find_note
from ..view.view import View


def library() -> dict[str, Query]:
    """Each query by its name."""
    return {name: load(f"library/{name}") for name in names_in("library")}


def named_query(name: str) -> Query:
    queries = library()
    if name not in queries:
        nearest = ", ".join(get_close_matches(name, queries, cutoff=0))
        raise NotFoundError(f"The library has no query {name!r}. Nearest: {nearest}.")
    return queries[name]


def arguments(view: View, query: Query, given: Mapping[str, Any]) -> dict[str, Any]:
    """The library's queries take exact paths and slugs. People give names, as they do to any other command."""
    if unknown := given.keys() - query.parameters.keys():
        raise UsageError(
            f"This query has no ${min(unknown)}; it takes {', '.join(query.parameters) or 'no parameters'}."
        )
    for name, meaning in query.parameters.items():
        if name not in given and name != "moment":
            option = Option("embed" if name == "phrase" else "params", {name: "VALUE"})
            raise UsageError(f"This query needs ${name}, {meaning}; add ", option, ".")
    return {name: _exact(view, name, value) for name, value in given.items()}


def _exact(view: View, name: str, value: Any) -> Any:
    match name.removeprefix("other_"):
        case "note":
            return find_note(view, str(value)).path
        case "entity" | "chain":
            return slug(str(value))
        case "field":
            return field_key(str(value))
        case "phrase" if isinstance(value, str):
            raise UsageError(
                "$phrase must be a vector; give it with ", Option("embed"), ", not ", Option("params"), "."
            )
    return value
