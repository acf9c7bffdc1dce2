from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.vault import Vault


@click.command()
@click.argument("words", nargs=-1, callback=options.joined)
@click.option("--out", metavar="PATH", help="Write the summary as this note, instead of printing it.")
@click.option("--snapshot", is_flag=True, help="Make it a state snapshot.")
@click.option(
    "--with", "command", metavar="COMMAND", help="Pipe the notes to this shell command, and use what it prints."
)
@options.filters
@options.pass_vault
def summarize(vault: Vault, output: Output, **asked: Any) -> None:
    """Summarize notes, or what they say of WORDS, in cited sentences."""
    summary = vault.summarize(**asked)
    output.show(summary, text=getattr(summary, "text", None))
