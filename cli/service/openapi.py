"""The OpenAPI document, made from the table of operations."""

import inspect
from importlib.metadata import version
from typing import Any

import msgspec

from ...graph.results import Result
from ..api.operations import OPERATIONS
from .errors import STATUSES


class Failure(Result, frozen=True, kw_only=True):
    """`error` is one line for people, and `code` names its kind for programs."""

    error: str
    code: str


def openapi() -> dict[str, Any]:
    types = [Failure, *(kind for it in OPERATIONS.values() for kind in (it.arguments, *it.results))]
    listed, schemas = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    refs = dict(zip(types, listed, strict=True))
    failures = {
        str(status): {
            "description": ", ".join(code for code in STATUSES if STATUSES[code] == status),
            **_json(refs[Failure]),
        }
        for status in STATUSES.values()
    }
    paths = {}
    for name, operation in OPERATIONS.items():
        results = [refs[kind] for kind in operation.results]
        answer = {"description": "The result", **_json({"anyOf": results} if results[1:] else results[0])}
        paths[f"/api/{name}"] = {
            "post": {
                "operationId": name,
                "description": inspect.getdoc(operation.method),
                "tags": ["write" if operation.writes else "read"],
                "requestBody": _json(refs[operation.arguments]),
                "responses": {"200": answer, **failures},
            }
        }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Backstory", "version": version("backstory")},
        "security": [{"token": []}],
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}
