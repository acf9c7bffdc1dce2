"""Installs the constraints that the models declare, and the search indexes."""

from collections.abc import Iterator

from ...cypher import load
from ...graph.db.connection import Connection

KEYWORD_INDEXES = ("chunk_words", "layer_words")


def ensure_schema(connection: Connection) -> None:
    """The named indexes are made last, so where they exist the rest does too."""
    [row] = connection.read("schema/names")
    if not {"layer_times", *KEYWORD_INDEXES} <= set(row["names"]):
        for statement in (*_declared(), load("schema/layer_times").text):
            connection.execute(statement)
        ensure_keyword_indexes(connection)


def ensure_keyword_indexes(connection: Connection) -> None:
    for name in KEYWORD_INDEXES:
        connection.execute(load(f"schema/{name}").text)
    connection.read("schema/await")


def drop_indexes(connection: Connection, *names: str) -> None:
    for name in names:
        connection.execute(load("schema/drop_index").text, name=name)


def ensure_vector_index(connection: Connection, model: str, dimensions: int) -> None:
    connection.execute(load("schema/chunk_vectors").text, dimensions=dimensions)
    connection.read("schema/await")
    connection.write("vectors/dimensions", model=model, dimensions=dimensions)


def _declared() -> Iterator[str]:
    """neomodel could install these itself, but only through its one global connection, which is the analyst's."""
    from ...graph.models import NODES

    for model in NODES:
        for attribute, declared in model.defined_properties(aliases=False, rels=False).items():
            label, name = model.__label__, declared.get_db_property_name(attribute)
            if attribute not in vars(model):
                continue  # inherited: the parent's label carries the index
            if declared.unique_index:
                yield f"CREATE CONSTRAINT {label}_{name} IF NOT EXISTS FOR (n:{label}) REQUIRE n.{name} IS UNIQUE"
            elif declared.index:
                yield f"CREATE INDEX {label}_{name} IF NOT EXISTS FOR (n:{label}) ON n.{name}"
