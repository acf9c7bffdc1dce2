from typing import TYPE_CHECKING

import click

from .. import options
from ..output import Output

if TYPE_CHECKING:
    from ...ingest.opening import Graph


@click.command()
@click.argument("note", required=False, shell_complete=options.files)
@click.option("--no-open", is_flag=True, help="Only print the address and the login.")
@options.pass_graph
def browser(graph: Graph, output: Output, note: str | None, no_open: bool) -> None:
    """Explore the graph in Neo4j Browser.

    Log in with the password that this prints. With NOTE, the editor holds a query that draws what is around it.
    """
    import webbrowser

    login = graph.browser(note)
    password = login.password if graph.connection.local else "as in BACKSTORY_NEO4J_PASSWORD"
    output.show(login, text=f"Browser   {login.url}\nUser      {login.user}\nPassword  {password}\n")
    if not (no_open or webbrowser.open(login.url)):
        output.notice("There is no web browser to open here; go to the address above.")
