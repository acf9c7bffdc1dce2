from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.opening import Graph


@click.command()
@click.argument("query", nargs=-1, callback=options.joined)
@click.option(
    "--budget",
    type=click.IntRange(1),
    default=4000,
    show_default=True,
    metavar="N",
    help="At most N tokens, of four bytes each.",
)
@options.basis("likely")
@options.filters
@options.pass_graph
def context(graph: Graph, output: Output, **asked: Any) -> None:
    """Write a cited briefing that fits a budget of tokens.

    It holds the best notes for QUERY, or else the present state, with their causes, successors and related notes.
    """
    briefing = graph.context(**asked)
    output.show(briefing, text=briefing.text)
