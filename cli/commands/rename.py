from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output
from .write import if_layer

if TYPE_CHECKING:
    from ...ingest.vault import Vault


@click.command()
@options.note
@click.argument("path", shell_complete=options.files)
@options.reason
@if_layer
@options.pass_vault
def rename(vault: Vault, output: Output, **asked: Any) -> None:
    """Move a note, keeping its history and the links to it.

    PATH is from the vault's root. If it ends in a slash, the file keeps its name.
    """
    output.show(vault.rename(**asked))
