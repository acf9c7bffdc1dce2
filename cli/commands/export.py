from typing import TYPE_CHECKING

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.vault import Vault


@click.command()
@click.argument("file", type=click.Path(dir_okay=False))
@options.pass_vault
def export(vault: Vault, output: Output, file: str) -> None:
    """Write the whole history to FILE as JSON Lines.

    This is the backup, and the way between servers. A name that ends in .zst is compressed.
    """
    output.show(vault.export(file))
