from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.opening import Graph


@click.command("path")
@click.argument("start", metavar="NOTE", shell_complete=options.files)
@click.argument("end", metavar="NOTE", shell_complete=options.files)
@options.basis("likely")
@options.links
@options.as_of
@options.picture
@options.pass_graph
def path(graph: Graph, output: Output, format: str, **asked: Any) -> None:
    """Show the shortest causal route between two notes."""
    output.draw(graph.path(**asked), format, asked)
