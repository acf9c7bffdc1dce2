from contextlib import suppress
from typing import TYPE_CHECKING

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.vault import Vault


@click.command()
@click.argument("directory", metavar="[DIR]", required=False, type=click.Path(file_okay=False))
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=7410, metavar="N", help="7410 by default; 0 picks one.")
@options.pass_vault
def serve(vault: Vault, output: Output, host: str, port: int) -> None:
    """Serve a web page, an HTTP API and MCP, and keep the index current.

    It prints its address, and a read token that lasts until it stops. `token add` makes lasting ones.
    """
    from ..service import serving

    def ready(url: str, token: str) -> None:
        output.show({"url": url, "token": token}, text=f"Address  {url}\nToken    {token}\n")
        output.notice(f"Serving {vault.folder}; Ctrl-C stops.")

    with suppress(KeyboardInterrupt):
        serving.serve(vault, host, port, ready, output.notice)
