from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.opening import Graph


@click.command("search")
@click.argument("query", nargs=-1, required=True, callback=options.joined)
@options.mode
@click.option(
    "--level",
    type=click.Choice(["note", "chunk", "episode", "project"]),
    default="note",
    help="What to rank; notes by default.",
)
@click.option(
    "--order",
    type=click.Choice(["score", "date", "date-asc", "path"]),
    default="score",
    help="How to order the best results.",
)
@click.option("--all-time", is_flag=True, help="Look in every version, deleted notes included.")
@click.option("--rerank", is_flag=True, help="Reorder the best results by a closer, slower reading.")
@options.limit(10)
@options.filters
@options.pass_graph
def search(graph: Graph, output: Output, **asked: Any) -> None:
    """Find notes by meaning and by keyword, now or in the past.

    A phrase in double quotes must appear.
    """
    output.show(graph.search(**asked))
