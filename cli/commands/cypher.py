from typing import Any

import click

from ...cypher import names_in
from ...graph.domain.errors import UsageError
from .. import options
from ..host import current_host
from ..output import Output


def _pairs(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter(f"{pair!r} is not NAME=VALUE.")
    return {name.removeprefix("$"): value for name, value in (pair.split("=", 1) for pair in pairs)}


def _named(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    return [name for name in names_in("library") if name.startswith(typed)]


@click.command()
@click.argument("query", required=False)
@click.option(
    "--file",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
    metavar="FILENAME",
    help="Read the query from a file, or from - for stdin.",
)
@click.option("--named", metavar="NAME", shell_complete=_named, help="Run a query from the library.")
@click.option("--list", "listing", is_flag=True, help="List the library's queries.")
@click.option(
    "--param", "params", metavar="K=V", multiple=True, callback=_pairs, help="Set $K to JSON, or else to text."
)
@click.option("--embed", metavar="K=PHRASE", multiple=True, callback=_pairs, help="Set $K to the phrase's embedding.")
@click.option("--format", type=click.Choice(["table", "csv"]), default="table", help="How to print the rows.")
@click.option(
    "--timeout", type=float, metavar="SECONDS", default=30, show_default=True, help="Stop the query after this."
)
@options.limit(1000)
@options.vault_folder
@options.as_json
def cypher(
    query: str | None,
    file: str | None,
    listing: bool,
    params: dict[str, str],
    format: str,
    vault: str | None,
    as_json: bool,
    **asked: Any,
) -> None:
    """Run a read-only Cypher query, your own or one from the library.

    $moment is now, unless --param sets it to any time that --as-of would take.
    """
    from ...graph.analyst.library import library
    from ..render.rows import as_csv, as_table, catalogue

    if file and query:
        raise UsageError("Give one query: its text, or --file FILE.")
    if as_json and format == "csv":
        raise UsageError("--json and --format csv both say how to print; choose one.")
    with Output(as_json) as output:
        if listing:  # this needs no vault
            queries = library()
            listed = [
                {"name": name, "purpose": it.purpose, "parameters": it.parameters} for name, it in queries.items()
            ]
            return output.show({"queries": listed}, lines=catalogue(queries))

        # Times and the library's names are text, even when they look like numbers.
        values = {name: text if asked["named"] or name == "moment" else _decoded(text) for name, text in params.items()}
        with current_host().graph(vault, output.progress) as graph:
            if file:
                with click.open_file(file, encoding="utf-8-sig", errors="replace") as opened:
                    query = opened.read()
            table = graph.cypher(query, params=values, **asked)
        return output.show(table, text=as_csv(table) if format == "csv" else None, lines=as_table(table))


def _decoded(text: str) -> Any:
    from msgspec import DecodeError, json

    try:
        return json.decode(text)
    except DecodeError:
        return text
