from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.opening import Graph


@click.command("chain")
@click.argument("chain", metavar="ID")
@options.basis("likely")
@options.as_of
@options.picture
@options.pass_graph
def chain(graph: Graph, output: Output, format: str, **asked: Any) -> None:
    """Show a causal chain's notes in causal order."""
    output.draw(graph.chain(**asked), format, asked)
