import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ..demo.tour import Tour


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path))
@options.as_json
def demo(folder: Path | None, as_json: bool) -> None:
    """Build a small vault with a history, and ask it some questions.

    It goes in Backstory's data folder, or in DIR, which must be new or empty.
    """
    from ...graph.system.folders import data_folder
    from ..demo import build
    from ..demo.tour import tour

    with Output(as_json) as output, build(folder or data_folder() / "demo", output.progress) as vault:
        taken = tour(vault)
        output.show(taken, lines=_lines(taken))


def _lines(tour: Tour) -> Iterator[str]:
    from ..render import render
    from ..render.text import bold, dim, inert, table, tint

    yield "The demo vault is half a year of notes on a parcel-tracking service, with every edit to them."
    for stop in tour.stops:
        yield from ("", bold(stop.question), tint(f"$ {stop.command}", "green"), *render(stop.answer))
    yield from ("", bold("Try next"), tint(f"  cd {inert(shlex.quote(tour.vault))}", "green"))
    yield from table([(tint(command, "green"), dim(f"# {purpose}")) for command, purpose in tour.next.items()], "  ")
    yield from ("", "For your own notes, run `backstory index DIR`.")
