from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.vault import Vault


@click.command()
@options.note
@click.option("--as-of", metavar="TIME", help="Bring back the layer that was current at this time.")
@options.reason
@options.pass_vault
def restore(vault: Vault, output: Output, **asked: Any) -> None:
    """Bring back an old layer or a deleted note, as a new layer.

    Name the layer as NOTE@3, or with --as-of. A deleted note needs neither.
    """
    output.show(vault.restore(**asked))
