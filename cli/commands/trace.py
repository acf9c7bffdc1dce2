from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.opening import Graph


@click.command("trace")
@click.argument("query", metavar="WORDS", nargs=-1, required=True, callback=options.joined)
@options.mode
@options.limit(30)
@options.filters
@options.pass_graph
def trace(graph: Graph, output: Output, **asked: Any) -> None:
    """Tell how a topic changed, sentence by sentence.

    It looks in every version of every note. A phrase in double quotes is exact. --since and --until test when a
    sentence was written.
    """
    output.show(graph.trace(**asked))
