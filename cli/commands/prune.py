from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.vault import Vault


@click.command()
@click.option("--before", metavar="TIME", help="Only layers that were replaced before this time.")
@click.option("--keep", type=click.IntRange(1), metavar="N", help="Keep each note's last N layers in any case.")
@options.erasing
@options.pass_vault
def prune(vault: Vault, output: Output, dry_run: bool, yes: bool, **asked: Any) -> None:
    """Erase the text of old layers, leaving a stub of each."""
    if not (dry_run or yes) and (plan := vault.prune(dry_run=True, **asked)).layers:
        output.confirm(f"Erase the text of {plan.layers:,} old layers for good?")
    output.show(vault.prune(dry_run=dry_run, **asked))
