from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.opening import Graph


@click.command("why")
@click.option("--then", is_flag=True, help="Show the causes as they read when NOTE last gained one.")
@options.walk
@options.pass_graph
def why(graph: Graph, output: Output, format: str, **asked: Any) -> None:
    """Show what led to NOTE.

    NOTE is a path, any name that a link could use, or words to search for.
    """
    output.draw(graph.why(**asked), format, asked)
