from typing import TYPE_CHECKING

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.vault import Vault


@click.command()
@options.note
@options.erasing
@options.pass_vault
def forget(vault: Vault, output: Output, note: str, dry_run: bool, yes: bool) -> None:
    """Erase a deleted or ignored note and all its layers for good.

    It goes from the graph, the journal and every file of the data folder. Git and your exports keep their own copies.
    """
    if not (dry_run or yes):
        plan = vault.forget(note, dry_run=True)
        output.confirm(f"Erase {', '.join(plan.paths)} and all its {plan.layers:,} layers for good?")
    output.show(vault.forget(note, dry_run=dry_run))
