"""Installs the constraints and indexes that the models declare, and those in `cypher/indexes/`."""

from collections.abc import Iterator

from ...cypher import load, names_in
from ...graph.db.connection import Connection

KEYWORD_INDEXES = ("chunk_words", "layer_words")
VECTOR_INDEX = "chunk_vectors"


def index_names() -> tuple[str, ...]:
    """Those of constraints are left out: a writer's lock depends on them, so they are never dropped."""
    declared = (name for name, statement in _declared() if statement.startswith("CREATE INDEX"))
    return (*declared, *names_in("indexes"))


def ensure_schema(connection: Connection, *, thorough: bool = False, wait: bool = True) -> None:
    """Make what is missing. The models are slow to import and come first, so unless `thorough` they are presumed."""
    [found] = connection.read("schema/names")
    present = set(found["indexes"])
    files = {name: load(f"indexes/{name}").text for name in names_in("indexes")}
    if thorough or files.keys() - present:
        for name, statement in (*_declared(), *files.items()):
            if name in present and name not in found["constraints"] and statement.startswith("CREATE CONSTRAINT"):
                # A server that dies while it makes a constraint leaves an index that never comes online.
                drop_indexes(connection, name)
                present.remove(name)
            if name not in present:
                connection.execute(statement)
        if wait:
            await_indexes(connection)


def await_indexes(connection: Connection) -> None:
    connection.read("schema/await")


def drop_indexes(connection: Connection, *names: str) -> None:
    for name in names:
        connection.execute(load("schema/drop_index").text, name=name)


def ensure_vector_index(connection: Connection, model: str, dimensions: int) -> None:
    connection.execute(load("schema/chunk_vectors").text, dimensions=dimensions)
    await_indexes(connection)
    connection.write("vectors/dimensions", model=model, dimensions=dimensions)


def _declared() -> Iterator[tuple[str, str]]:
    """Names and statements. neomodel could run these only through its one global connection, the analyst's."""
    from ...graph.models import NODES

    for model in NODES:
        for attribute, declared in model.defined_properties(aliases=False, rels=False).items():
            label, name = model.__label__, declared.get_db_property_name(attribute)
            if attribute not in vars(model):
                continue  # inherited: the parent's label carries the index
            index = f"{label}_{name}"
            if declared.unique_index:
                yield index, f"CREATE CONSTRAINT {index} IF NOT EXISTS FOR (n:{label}) REQUIRE n.{name} IS UNIQUE"
            elif declared.index:
                yield index, f"CREATE INDEX {index} IF NOT EXISTS FOR (n:{label}) ON n.{name}"
