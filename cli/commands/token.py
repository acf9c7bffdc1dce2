from typing import TYPE_CHECKING

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.vault import Vault
    from ..service.tokens import Tokens


@click.group()
def token() -> None:
    """Add, list or remove the tokens that `serve` accepts."""


@token.command()
@click.argument("name")
@click.option("--write", is_flag=True, help="Let it change notes too.")
@options.pass_vault
def add(vault: Vault, output: Output, name: str, write: bool) -> None:
    """Make a token, and print it this once. NAME is the author of its writes."""
    secret = _tokens(vault).add(name, write=write)
    output.show({"token": secret, "name": name, "write": write}, text=f"{secret}\n")


@token.command("list")
@options.pass_vault
def list_(vault: Vault, output: Output) -> None:
    """List them."""
    from ..render.text import table

    tokens = _tokens(vault).listed()
    rows = [(it.name, "write" if it.write else "read", f"{it.created:%Y-%m-%d}") for it in tokens]
    output.show({"tokens": tokens}, lines=table(rows))
    if not tokens:
        output.notice("There are none; `backstory token add NAME` makes one.")


@token.command()
@click.argument("name")
@options.pass_vault
def remove(vault: Vault, output: Output, name: str) -> None:
    """Remove one. A running service refuses it from then on."""
    output.show(_tokens(vault).remove(name), text=f"Removed {name}.\n")


def _tokens(vault: Vault) -> Tokens:
    from ..service.tokens import Tokens

    assert vault.graph.home
    return Tokens(vault.graph.home)
