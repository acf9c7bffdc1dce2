"""Options that commands share, and the decorators that open a graph or a vault for them. All light to import."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, get_args

import click

from ..graph.domain.edges import Basis
from ..graph.domain.filters import Filters, Time, Values
from .host import current_host
from .output import Output

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

Handler = Callable[..., Any]
Decorator = Callable[[Handler], Handler]


def stack(*decorators: Decorator) -> Decorator:
    def decorate(handler: Handler) -> Handler:
        for decorator in reversed(decorators):
            handler = decorator(handler)
        return handler

    return decorate


def _filter(name: str) -> Decorator:
    kind, help = get_args(Filters.__annotations__[name])
    flag = f"--{name.replace('_', '-')}"
    if kind is bool:
        return click.option(flag, is_flag=True, help=help)
    metavar = "TIME" if kind == Time else "TEST" if name == "where" else "NAME"
    return click.option(flag, multiple=kind == Values, metavar=metavar, help=help)


filters = stack(*map(_filter, Filters.__annotations__))
as_of = _filter("as_of")
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
vault_folder = click.option("--vault", type=click.Path(file_okay=False), metavar="DIR", help="The vault to use.")
reason = click.option("--reason", metavar="TEXT", help="Why, kept with the layer.")
at = click.option("--at", metavar="TIME", help="Record it at this time, not now. Time only moves forward.")
no_embed = click.option(
    "--no-embed", "embed", flag_value=False, default=True, help="Leave the vectors for a later index."
)
mode = click.option(
    "--mode",
    type=click.Choice(["hybrid", "semantic", "keyword"]),
    default="hybrid",
    help="Match by meaning, by words, or by both (the default).",
)
links = click.option("--links", is_flag=True, help="Walk plain links as well as causal ones.")
depth = click.option("--depth", type=click.IntRange(1), metavar="N", help="Go at most N links from the start.")
picture = click.option(
    "--format", type=click.Choice(["tree", "mermaid", "dot", "html"]), default="tree", help="How to draw it."
)
erasing = stack(
    click.option("--dry-run", is_flag=True, help="Only say what would be erased."),
    click.option("--yes", is_flag=True, help="Do not ask first."),
)


def basis(default: str) -> Decorator:
    help = "The weakest causes to take: those in a field, those that a sentence states, or likely ones."
    return click.option("--basis", type=click.Choice(get_args(Basis)), default=default, show_default=True, help=help)


def files(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    """Lets the shell complete a note as a file, which starts no server."""
    from click.shell_completion import CompletionItem

    return [CompletionItem(typed, type="file")]


note = click.argument("note", shell_complete=files)


def joined(ctx: click.Context, param: click.Parameter, words: tuple[str, ...]) -> str:
    """Lets words be typed without quotes around them."""
    return " ".join(words)


def limit(default: int | None) -> Decorator:
    """`--limit` and `--all`, which reach the command as one `limit`."""

    def merged(handler: Handler) -> Handler:
        @wraps(handler)
        def run(*args: Any, limit: int | None, all: bool, **options: Any) -> Any:
            return handler(*args, limit=None if all else limit, **options)

        return run

    return stack(
        click.option(
            "--limit", type=click.IntRange(1), metavar="N", default=default, show_default=True, help="Show at most N."
        ),
        click.option("--all", is_flag=True, help="Lift the limit."),
        merged,
    )


note_or_words = click.argument("note", nargs=-1, required=True, callback=joined, shell_complete=files)
walk = stack(note_or_words, depth, basis("likely"), links, as_of, limit(200), picture)


def pass_graph(handler: Handler) -> Handler:
    """Adds `--vault` and `--json`, and calls `handler(graph, output, ...)`."""

    @wraps(handler)
    def run(vault: str | None, as_json: bool, **options: Any) -> Any:
        host = current_host()
        with Output(as_json) as output, host.graph(vault, output.progress) as graph:
            output.graph = graph
            return handler(graph, output, **options)

    return stack(vault_folder, as_json)(run)


def pass_vault(handler: Handler) -> Handler:
    """Adds `--vault` and `--json`, and calls `handler(vault, output, ...)`. A `directory` stands for `--vault`."""

    @wraps(handler)
    def run(vault: str | None, as_json: bool, directory: str | None = None, new: bool = False, **options: Any) -> Any:
        host = current_host()
        with Output(as_json) as output, host.vault(directory or vault, output.progress, new=new) as opened:
            return handler(opened, output, **options)

    return stack(vault_folder, as_json)(run)
