from typing import TYPE_CHECKING

import click

from .. import options
from ..client import release_stopped
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.opening import Graph


@click.group()
def server() -> None:
    """Start or stop the vault's own Neo4j.

    There is seldom a need: any command starts it, and it stops after four hours with no client.
    """


@server.command()
@options.pass_graph
def start(graph: Graph, output: Output) -> None:
    """Start it."""
    output.show(graph.server_start())


@server.command()
@options.pass_graph
def stop(graph: Graph, output: Output) -> None:
    """Stop it."""
    stopped = graph.server_stop()
    release_stopped()
    output.show(stopped)
