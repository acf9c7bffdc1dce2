from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.opening import Graph


@click.command("changes")
@click.option("--from", "from_", metavar="TIME", help="From the start of this time; by default, from the beginning.")
@click.option("--to", metavar="TIME", help="To the end of this time; by default, to now.")
@click.option("--field", metavar="KEY", help="List each change of this header field. Filters test the new layer.")
@options.limit(None)
@options.filters
@options.pass_graph
def changes(graph: Graph, output: Output, **asked: Any) -> None:
    """Show what the vault learned and unlearned in a time."""
    output.show(graph.changes(**asked))
