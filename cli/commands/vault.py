from typing import TYPE_CHECKING

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.vault import Vault


@click.group()
def vault() -> None:
    """List, move or remove the vaults known on this machine."""


@vault.command("list")
@options.as_json
def list_(as_json: bool) -> None:
    """List them."""
    from ...ingest.operations.registry import list_vaults

    Output(as_json).show(list_vaults())


@vault.command()
@click.argument("folders", metavar="[OLD] NEW", nargs=-1, required=True, type=click.Path(file_okay=False))
@options.vault_folder
@options.as_json
def move(folders: tuple[str, ...], vault: str | None, as_json: bool) -> None:
    """Record that a vault's notes have moved to the folder NEW."""
    from ...graph.homes.home import named_folder
    from ...ingest.vault import Vault

    *old, new = folders
    if len(old) > 1:
        raise click.UsageError("Give the old folder and the new one.")
    with Vault(named_folder(old[0] if old else vault)) as moving:
        Output(as_json).show(moving.move(new))


@vault.command()
@click.argument("directory", metavar="[DIR]", required=False, type=click.Path(file_okay=False))
@options.erasing
@options.pass_vault
def remove(vault: Vault, output: Output, dry_run: bool, yes: bool) -> None:
    """Erase a vault's history from this machine. Its notes stay."""
    known = vault.remove(dry_run=True)
    if not (dry_run or yes):
        output.confirm(f"Erase all the recorded history of {known.vault} for good?")
    said = f"{'Would erase' if dry_run else 'Erased'} the history of {known.vault}, in {known.data}.\n"
    output.show(vault.remove(dry_run=dry_run), text=said)
