from typing import TYPE_CHECKING, Any

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.opening import Graph


def _command(groups: str, called: str) -> click.Command:
    @click.command(f"list-{groups}", help=f"List {called}, with how many notes each has and when.")
    @options.limit(None)
    @options.filters
    @options.pass_graph
    def list_groups(graph: Graph, output: Output, **asked: Any) -> None:
        output.show(getattr(graph, f"list_{groups}")(**asked))

    return list_groups


list_projects = _command("projects", "projects")
list_tags = _command("tags", "tags")
list_entities = _command("entities", "entities")
list_chains = _command("chains", "causal chains")
list_episodes = _command("episodes", "episodes")
