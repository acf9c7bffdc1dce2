from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.opening import Graph


@click.command("after")
@options.walk
@options.pass_graph
def after(graph: Graph, output: Output, format: str, **asked: Any) -> None:
    """Show what followed from NOTE.

    NOTE is a path, any name that a link could use, or words to search for.
    """
    output.draw(graph.after(**asked), format, asked)
