"""`check` and `status`: what is wrong in the notes, and how the graph is doing."""

from collections import Counter
from contextlib import suppress

import msgspec
from msgspec import json

from ..db.connection import Connection
from ..db.vault_info import read_info
from ..domain.messages import Command, say, some
from ..homes.home import Home
from ..results import Check, Problem, Server, Status
from ..view.readiness import empty_graph
from ..view.view import View
from .ordering import cycles

FEW_UNWRITTEN = 5


def check(view: View, *, unwritten: bool) -> Check:
    """Errors first, then by kind, so that a list of them reads in groups."""
    problems = view.vault.unreadable_files
    [row] = view.ask("read/problems")
    problems += [Problem(path=path, **flaw) for path, flaws in row["problems"] for flaw in json.decode(flaws)]
    wanted = Counter(
        problem.message.partition("called ")[2] for problem in problems if problem.code == "unwritten_page"
    )
    if wanted.total() > FEW_UNWRITTEN and not unwritten:  # in a wiki, that is a habit and no fault
        problems = [problem for problem in problems if problem.code != "unwritten_page"]
        names = ", ".join(name for name, _ in wanted.most_common(3))
        said = f"{wanted.total():,} wikilinks name {len(wanted):,} pages not written yet, most often {names}; "
        view.notice(said, Command("check", unwritten=True), " lists them.")
    for first, *rest in cycles(map(tuple, row["follows"])):
        message = f"it is in a cycle of causes with {some(rest, 5)}" if rest else "it follows itself"
        problems.append(Problem(path=first, line=None, severity="warning", code="cycle", message=message))
    problems.sort(key=lambda problem: (problem.severity, problem.code, problem.path, problem.line or 0))
    return Check(problems=problems, notices=view.notices)


def server_status(connection: Connection, home: Home | None) -> Server:
    """A local server is not started for this; an outside one is asked, so that a failure says why."""
    if not (home and connection.local):
        return Server(running=True, bolt=connection.address.uri)
    running = home.server.running()
    return Server(running=True, pid=running.pid, bolt=running.bolt) if running else Server(running=False)


def status(connection: Connection, home: Home | None) -> Status:
    server = server_status(connection, home)
    data = str(home.folder) if home else None
    if home and not server.running:
        with suppress(FileNotFoundError, msgspec.DecodeError):
            return Status(vault=home.label, **json.decode(home.totals.read_bytes()), data=data, server=server)
        return Status(vault=home.label, data=data, server=server)
    info = read_info(connection)
    if not info:
        raise empty_graph()
    [totals] = connection.read("vault/totals")
    notices = (
        [say("The graph is not yet whole; ", Command("index"), " finishes it.")]
        if info.building or info.unfinished
        else []
    )
    return Status(vault=home.label if home else info.source, **totals, data=data, server=server, notices=notices)
