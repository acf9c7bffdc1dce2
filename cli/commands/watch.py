from contextlib import suppress
from typing import TYPE_CHECKING

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.vault import Vault


@click.command()
@click.argument("directory", metavar="[DIR]", required=False, type=click.Path(file_okay=False))
@options.no_embed
@options.pass_vault
def watch(vault: Vault, output: Output, embed: bool) -> None:
    """Index as files change, until stopped.

    With --json, each run that did something is one line.
    """
    with suppress(KeyboardInterrupt):
        for number, run in enumerate(vault.watch(embed=embed)):
            output.show(run)
            if not number:
                output.notice(f"Watching {vault.folder}; Ctrl-C stops.")
