from typing import TYPE_CHECKING

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.vault import Vault


@click.command("import")
@click.argument("file", type=click.Path(dir_okay=False))
@options.no_embed
@options.pass_vault
def import_(vault: Vault, output: Output, file: str, embed: bool) -> None:
    """Give a vault with no history that of an export.

    Name the notes' folder with --vault. No file in it is written.
    """
    output.show(vault.import_(file, embed=embed))
