from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.opening import Graph


@click.command("list-notes")
@click.option(
    "--order", type=click.Choice(["date", "date-asc", "path"]), default="date", help="Newest first by default."
)
@options.limit(20)
@click.option("--offset", type=click.IntRange(0), default=0, metavar="N", help="Skip the first N.")
@options.filters
@options.pass_graph
def list_notes(graph: Graph, output: Output, **asked: Any) -> None:
    """List notes, newest first."""
    output.show(graph.list_notes(**asked))
