from typing import TYPE_CHECKING

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.opening import Graph


@click.command()
@options.pass_graph
def status(graph: Graph, output: Output) -> None:
    """Show the vault's size, and whether its server is running."""
    output.show(graph.status())
