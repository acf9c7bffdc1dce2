import click

from .. import options


@click.command()
@click.option("--allow-write", is_flag=True, help="Offer `write` and `restore` too.")
@options.vault_folder
def mcp(allow_write: bool, vault: str | None) -> None:
    """Serve the vault to agents over MCP, on standard input and output.

    It keeps the index current as files change.
    """
    from ..mcp.server import serve

    serve(vault, allow_write=allow_write)
