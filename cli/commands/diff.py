from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.opening import Graph


@click.command("diff")
@options.note
@click.argument("from_", metavar="[FROM", required=False)
@click.argument("to", metavar="[TO]]", required=False)
@options.as_of
@options.pass_graph
def diff(graph: Graph, output: Output, **asked: Any) -> None:
    """Show how a note changed.

    FROM and TO are layer numbers, times, commits or tags. TO is by default the latest layer, and FROM the one before.
    """
    output.show(graph.diff(**asked))
