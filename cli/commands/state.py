from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.opening import Graph


@click.command("state")
@options.limit(50)
@options.filters
@options.pass_graph
def state(graph: Graph, output: Output, **asked: Any) -> None:
    """Show the latest snapshots, and the notes they do not cover."""
    output.show(graph.state(**asked))
