from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.opening import Graph


@click.command("stale")
@options.basis("stated")
@options.limit(None)
@options.filters
@options.pass_graph
def stale(graph: Graph, output: Output, **asked: Any) -> None:
    """Find notes whose causes have changed since they were written.

    A direct cause or a summarized note counts if it was rewritten, superseded or deleted. Largest change first.
    """
    output.show(graph.stale(**asked))
