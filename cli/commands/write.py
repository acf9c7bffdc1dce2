from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.vault import Vault

if_layer = click.option(
    "--if-layer", type=click.IntRange(0), metavar="N", help="Fail unless the note is at layer N; 0 means new."
)


@click.command()
@click.argument("path", shell_complete=options.files)
@click.argument("text", required=False)
@click.option("--stdin", is_flag=True, help="Read the text from standard input.")
@click.option("--append", is_flag=True, help="Add the text at the end, instead of replacing the body.")
@click.option("--replace", metavar="OLD", help="Replace only this exact stretch, which must occur once.")
@click.option("--section", metavar="HEADING", help="Replace, or append to, only the section under this heading.")
@click.option(
    "--set", "fields", multiple=True, metavar="KEY=VALUE", help="Set a header field to text, a number or a [list]."
)
@click.option("--unset", multiple=True, metavar="KEY", help="Remove a header field.")
@options.reason
@click.option(
    "--minor",
    is_flag=True,
    help="Overwrite the current layer's text, if only a few words change and no link, group or date.",
)
@options.at
@if_layer
@options.pass_vault
def write(vault: Vault, output: Output, text: str | None, stdin: bool, fields: tuple[str, ...], **asked: Any) -> None:
    """Create or revise a note, keeping what it said before.

    PATH is from the vault's root, or is the name or id of a note that exists. TEXT with no header of its own
    keeps the note's header.
    """
    from ...ingest.notes import MAX_NOTE_BYTES, read_value

    if stdin and text is not None:
        raise click.UsageError("Give TEXT or --stdin, not both.")
    if stdin:
        text = output.terminal.read(MAX_NOTE_BYTES + 1).decode(errors="surrogateescape")
    if bare := [field for field in fields if "=" not in field]:
        raise click.UsageError(f"--set {bare[0]} needs a value, as in --set status=done.")
    values = {key.strip(): read_value(value) for key, _, value in (field.partition("=") for field in fields)}
    output.show(vault.write(text=text, set=values, **asked))
