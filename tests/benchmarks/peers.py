"""The comparisons other than qmd: a Neo4j started plainly, and the two peers that are too slow for a large vault."""

import os
import shutil
from unittest.mock import patch

from bench import BACKSTORY
from timing import medians, run, table, timed, versus

from backstory import Vault
from backstory.graph.domain.progress import silent
from backstory.graph.server import jvm
from backstory.graph.server.classpath import classpath
from backstory.graph.server.configure import configure
from backstory.graph.server.files import ServerFiles

MODEL = ["--provider", "local", "--model", "sentence-transformers/all-MiniLM-L6-v2"]


def beside_plain_neo4j(bench):
    """The same store and jars under Java's own settings, with no start-up cache, and then the same command."""
    files = ServerFiles(Vault(bench.folder).graph.home.server.folder)
    [[note]] = bench.rows("MATCH (n:Note) RETURN n.path LIMIT 1")
    [query] = bench.queries(1)
    stock = [option for option in jvm.OPTIONS if not option.startswith("-X")]

    def plainly(words):
        ports = configure(files)
        with patch.object(jvm, "OPTIONS", stock):
            address = jvm.wait_for_neo4j(files, ports, jvm.run_neo4j(files, classpath(silent), ["-Xmx1g"]))
        login = {"BACKSTORY_NEO4J_URI": address.uri, "BACKSTORY_NEO4J_PASSWORD": address.password}
        run(BACKSTORY, *words, "--vault", bench.folder, env=os.environ | login)

    def turn(words):
        files.halt()
        ours = bench.cli(*words)
        files.halt()
        return ours, timed(lambda: plainly(words))

    commands = {"server start": [], "get-note": [note], "search": [query], "list-notes": []}
    commands["list-notes --changed-since"] = ["2000"]
    with table(f"{bench.name}: first answer with the server stopped", "", "Backstory", "Plain Neo4j", "Ratio") as row:
        for name, given in commands.items():
            row(f"`{name}`", *versus(*medians(turn([*name.split(), *given]) for _ in range(3))))
    files.halt()


def beside_others(bench):
    """Each peer has a home and a copy of the notes to itself, since basic-memory rewrites them."""
    if bench.name != "eips":
        return
    for name, command in bench.peers.items():
        if command and name != "qmd":
            home = bench.work / name
            shutil.rmtree(home, ignore_errors=True)
            notes = shutil.copytree(bench.folder, home / "notes", ignore=shutil.ignore_patterns(".git"))
            _compare(bench, name, *(_memsearch if name == "memsearch" else _basic_memory)(command, home, notes))


def _compare(bench, name, index, search):
    with table(f"{bench.name}: beside {name}", "", "Backstory", name, "Ratio") as row:
        row("Its first index", None, timed(index), None)
        bench.cli("index")
        row("`index`, nothing changed", *versus(bench.cli("index"), timed(index)))
        turns = ((bench.cli("search", query), timed(lambda query=query: search(query))) for query in bench.queries(7))
        row("`search` from the shell", *versus(*medians(turns)))


def _memsearch(command, home, notes):
    def call(*words):
        run(command, *words, *MODEL, env=os.environ | {"HOME": str(home)}, cwd=home)

    return lambda: call("index", notes), lambda query: call("search", query)


def _basic_memory(command, home, notes):
    """By keyword only."""
    own = {"NO_PROMOS": "1", "AUTO_UPDATE": "false", "FORCE_LOCAL": "true", "DEFAULT_SEARCH_TYPE": "text"}
    own |= {"HOME": str(notes), "CONFIG_DIR": str(home / "config")}
    environment = os.environ | {f"BASIC_MEMORY_{key}": value for key, value in own.items()}
    environment |= {"HOME": str(home), "FASTMCP_CHECK_FOR_UPDATES": "off"}

    def call(*words):
        run(command, *words, env=environment, cwd=home)

    return lambda: call("reindex", "--search"), lambda query: call("tool", "search-notes", query)
