from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output
from .write import if_layer

if TYPE_CHECKING:
    from ...ingest.vault import Vault


@click.command()
@options.note
@options.reason
@if_layer
@options.pass_vault
def delete(vault: Vault, output: Output, **asked: Any) -> None:
    """Remove a note's file, keeping its history.

    `restore` brings it back, and `forget` erases it for good.
    """
    output.show(vault.delete(**asked))
