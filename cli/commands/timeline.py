from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.opening import Graph


@click.command("timeline")
@click.option(
    "--by",
    type=click.Choice(["day", "week", "month", "episode"]),
    default="month",
    help="The periods; months by default.",
)
@click.option("--format", type=click.Choice(["text", "html"]), default="text", help="How to draw it.")
@options.limit(None)
@options.filters
@options.pass_graph
def timeline(graph: Graph, output: Output, format: str, **asked: Any) -> None:
    """Show notes over time, oldest first."""
    output.draw(graph.timeline(**asked), format, asked)
