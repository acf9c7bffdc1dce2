"""The generated parts of docs/. After changing the models or the library, run `python tests/analysts/pages.py`."""

import inspect
import re
from pathlib import Path

from backstory.graph import models
from backstory.graph.analyst.library import library
from backstory.graph.domain.edges import EDGE_TYPES

DOCS = Path(__file__).parents[2] / "docs"
TYPES = {"DateTimeNeo4jFormatProperty": "datetime", "Day": "date", "JSONProperty": "JSON text"}


def table(headings, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])


def own(model, **kinds):
    """The properties or relationships that a model declares itself."""
    return {
        name: item for name, item in model.defined_properties(aliases=False, **kinds).items() if name in vars(model)
    }


def type_of(field):
    if base := getattr(field, "base_property", None):
        return f"list of {type_of(base)}s"
    name = type(field).__name__
    return TYPES.get(name, name.removesuffix("Property").lower())


def properties(model):
    rows = []
    for name, field in own(model, rels=False).items():
        index = "unique" if field.unique_index else "indexed" if field.index else None
        kind = ", ".join(filter(None, [type_of(field), index]))
        rows.append([f"`{field.db_property or name}`", kind, field.help_text or ""])
    return [table(["Property", "Type", "Meaning"], rows)] if rows else []


def edges():
    """(start label, type, end label, the attribute that walks it, whether it can end)"""
    return [(edge.source, edge.name, edge.target, edge.attribute, edge.ends) for edge in EDGE_TYPES]


def diagram():
    between = {}
    for start, kind, end, _, _ in edges():
        between.setdefault((start, end), []).append(kind)
    lines = [f"{start} -->|{'<br>'.join(kinds)}| {end}" for (start, end), kinds in between.items()]
    lines += [f"{model.__label__} -.->|is also| AnyNote" for model in models.AnyNote.__subclasses__()]
    return "```mermaid\nflowchart LR\n  " + "\n  ".join(lines) + "\n```"


def schema():
    rows = [
        [f"`(:{start})-[:{kind}]->(:{end})`", f"`PAST_{kind}`" if ends else "", f"`{start}.{name}`"]
        for start, kind, end, name, ends in edges()
    ]
    parts = [diagram(), "## Edges", table(["Edge", "Once ended", "In Python"], rows)]
    parts += [inspect.getdoc(models.Span), *properties(models.Span)]
    parts += [inspect.getdoc(models.Cause), *properties(models.Cause), "## Nodes"]
    parts += ["### Notes and layers alike", inspect.getdoc(models.Described), *properties(models.Described)]
    for model in models.NODES:
        also = [f" It is also labelled `{base.__label__}`." for base in model.__bases__ if base in models.NODES]
        parts += [f"### {model.__label__}", inspect.getdoc(model) + "".join(also), *properties(model)]
    return "\n\n".join(parts)


def queries():
    rows = [
        [
            f"[`{name}`](../cypher/library/{name}.cypher)",
            query.purpose,
            ", ".join(f"`{key}`" for key in query.parameters),
        ]
        for name, query in library().items()
    ]
    return table(["Name", "Answers", "Parameters"], rows)


GENERATED = {"schema.md": schema, "cypher.md": queries}


def fresh(name):
    """A page with the part between its two markers made again."""
    before, _, after = re.split(
        r"(?<=pages\.py -->\n)(.*)(?=<!-- end -->)", (DOCS / name).read_text("utf-8"), flags=re.S
    )
    return f"{before}\n{GENERATED[name]()}\n\n{after}"


if __name__ == "__main__":
    for name in GENERATED:
        (DOCS / name).write_text(fresh(name), "utf-8")
