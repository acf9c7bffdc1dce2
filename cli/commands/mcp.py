from contextlib import ExitStack

import click

from .. import options


@click.command()
@click.option("--allow-write", is_flag=True, help="Offer the tools that change notes too.")
@options.vault_folder
def mcp(allow_write: bool, vault: str | None) -> None:
    """Serve the vault to agents over MCP, on standard input and output.

    It keeps the index current as files change.
    """
    from ..mcp.sources import open_tools

    with ExitStack() as stack:
        tools = open_tools(vault, allow_write, stack)
        from ..mcp.server import serve_stdio  # slow to import, so the vault opens meanwhile

        serve_stdio(tools)
