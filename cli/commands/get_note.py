from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.opening import Graph


@click.command("get-note")
@options.note
@click.option("--section", metavar="HEADING", help="Only the section under this heading.")
@options.as_of
@options.pass_graph
def get_note(graph: Graph, output: Output, **asked: Any) -> None:
    """Print a note, as it is or as it was.

    NOTE is a path, an id or any name that a link could use. NOTE@3 is its third layer.
    """
    note = graph.get_note(**asked)
    output.show(note, text=note.text)
