from typing import TYPE_CHECKING, Any

import click

from ...graph.system.caller import working_folder
from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.vault import Vault


@click.command()
@click.argument("directory", metavar="[DIR]", required=False, type=click.Path(file_okay=False))
@options.reason
@options.at
@options.no_embed
@click.option(
    "--history",
    metavar="none|DATE|all",
    help="On a first run, replay no git history, or only that from DATE. Later, `all` takes in what was left.",
)
@click.option("--branch", metavar="NAME", help="Follow this git branch from now on.")
@click.option("--model", metavar="NAME", help="Embed with this sentence-transformers model or folder, or `none`.")
@click.option("--rebuild", is_flag=True, help="Derive the whole graph again from the journal.")
@click.option("--allow-empty", is_flag=True, help="Go on though most of the notes are gone.")
@click.option("--new", is_flag=True, help="Make DIR a vault of its own, though it is inside or like a known one.")
@click.option("--join", is_flag=True, help="Take DIR to be a copy of the vault that the outside server holds.")
@options.pass_vault
def index(vault: Vault, output: Output, **asked: Any) -> None:
    """Record what has changed in a folder of notes, git history included.

    It never writes in the folder. Stop it at any time: the next run goes on from there.
    """
    from ...graph.homes.home import named_folder

    given = click.get_current_context().params
    if not (named_folder(given["directory"] or given["vault"]) or working_folder().is_relative_to(vault.folder)):
        output.notice(f"Indexing {vault.folder}; for this folder instead, run `backstory index .`")
    output.show(vault.index(**asked))
