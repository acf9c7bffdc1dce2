from typing import TYPE_CHECKING

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.opening import Graph


@click.command()
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--all", is_flag=True, help="Show every problem, not only the commonest of each kind.")
@click.option("--unwritten", is_flag=True, help="List the wikilinks to pages not written yet, however many.")
@options.pass_graph
def check(graph: Graph, output: Output, strict: bool, all: bool, unwritten: bool) -> None:
    """List the problems in the notes, as last indexed.

    Exits with 1 if there are errors: unreadable files, bad headers and dates, causal links with no target.
    """
    from ..render.reports import check_lines

    found = graph.check(unwritten=unwritten)
    output.show(found, lines=check_lines(found, None if all else 8))
    if any(strict or problem.severity == "error" for problem in found.problems):
        click.get_current_context().exit(1)
