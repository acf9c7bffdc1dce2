from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.opening import Graph


@click.command("history")
@options.note
@click.option("--field", metavar="KEY", help="Only the layers where this header field changed, with its value.")
@options.as_of
@options.limit(None)
@options.pass_graph
def history(graph: Graph, output: Output, **asked: Any) -> None:
    """Show a note's layers, newest first, with the reason for each."""
    output.show(graph.history(**asked))
