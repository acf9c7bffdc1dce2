"""Times every command through the CLI, Python and MCP, beside its peers in the same run. Prints Markdown.

usage: speed.py DATA WORK [--qmd COMMAND] [--memsearch COMMAND] [--basic-memory COMMAND] [--vaults …] [--parts …]

DATA holds foam.bundle, eips.bundle and vba-docs.tar.xz. WORK keeps the vaults and their indexes, so that later parts
can be run again alone. Run it on an idle machine, from an install that has bytecode.
"""

import argparse
import itertools
import os
import re
import shutil
import threading
import time
from collections import Counter
from dataclasses import astuple
from pathlib import Path
from statistics import median

from bench import BACKSTORY, Bench
from load import memory, service
from peers import beside_others, beside_plain_neo4j
from timing import Took, measured, medians, p95, run, show, table, timed, versus

from backstory import Vault
from backstory.cli.mcp.descriptions import TOOLS
from backstory.graph.embedding import DEFAULT_MODEL, load_model
from backstory.ingest.notes.chunks import passage

POSITIONAL = ("query", "note", "start", "end", "chain")


def index(bench):
    def ours():
        with Vault(bench.folder) as vault:
            if vault.graph.home.id:
                vault.remove()
        return measured(BACKSTORY, "index", bench.folder, "--no-embed", servers=bench.servers)

    def theirs():
        if bench.servers():
            bench.cli("server", "stop")  # its compilers and checkpoints are not to slow the peer
        shutil.rmtree(bench.qmd_environment["HOME"], ignore_errors=True)
        return measured(bench.qmd, "collection", "add", bench.folder, "--name", "v", env=bench.qmd_environment)

    turns = [(theirs() if bench.qmd else Took(), ours()) for _ in range(bench.first_indexes)]
    peer, own = (Took(*medians(map(astuple, runs))) for runs in zip(*turns, strict=True))
    with table(f"{bench.name}: indexing, medians", "", "Backstory", "qmd", "Ratio") as row:
        row("First index, no vectors, server start included", *versus(own.seconds, peer.seconds or None))
        row("Each turn", *(", ".join(show(turn[side].seconds) for turn in turns) for side in (1, 0)), None)
        row("Its peak memory, server included", f"{own.total_mb:.0f} MB", bench.qmd and f"{peer.total_mb:.0f} MB", None)
        row("Of which Python", f"{own.own_mb:.0f} MB", None, None)


def embedding(bench):
    """After `index`."""
    ours = measured(BACKSTORY, "index", bench.folder)
    chunks = bench.rows("MATCH (c:Chunk) RETURN c.title, c.heading, c.text")
    bench.cli("server", "stop")
    model = load_model(DEFAULT_MODEL)
    bare = timed(lambda: model.embed_passages([passage(*chunk) for chunk in chunks]))
    with table(f"{bench.name}: embedding {len(chunks):,} chunks", "", "Backstory", "Bare loop", "Ratio") as row:
        row("Vectors made and stored", *versus(ours.seconds, bare))
        row("Python's peak memory", f"{ours.own_mb:.0f} MB", None, None)


def questions_to_ask(bench):
    """Each question, as a function from a turn to its method and arguments."""
    [[past]] = bench.rows(
        "MATCH (l:Layer) WITH l.recorded_at AS at ORDER BY at "
        "WITH collect(at) AS ats RETURN toString(ats[size(ats) / 2])"
    )
    linked = f"MATCH (a:Note)-[r:FOLLOWS|LINKS_TO]->(b) WHERE r.valid_from <= datetime('{past}')"
    pairs = bench.pick.choices(bench.rows(f"{linked} RETURN a.path, b.path, type(r) ORDER BY type(r) LIMIT 200"), k=500)
    words = bench.queries(500)
    folders = [str(file.parent.relative_to(bench.folder)) for file in bench.pick.choices(bench.files, k=500)]
    headed = bench.rows("MATCH (n:Note WHERE n.attr_title IS NOT NULL) RETURN n.attr_title")
    titles = [title for [title] in bench.pick.choices(headed, k=500)] if headed else []
    some = [f"title~{bench.pick.choice(re.findall('[A-Za-z]+', title) or ['a'])}" for title in titles]
    counts = Counter(word for title in titles for word in set(re.findall("[a-z]{4,}", title.lower())))
    many = [f"title~{word}" for word, _ in counts.most_common(10)] * 50

    def search(**more):
        return lambda turn: ("search", {"query": words[turn], **more})

    def search_under(name, values):
        return lambda turn: ("search", {"query": words[turn], name: values[turn]})

    def about(method, **more):
        return lambda turn: (method, {"note": pairs[turn][0], **more})

    def plain(method, **more):
        return lambda turn: (method, more)

    asks = {
        "search": search(),
        "search --mode keyword": search(mode="keyword"),
        "search --folder": search_under("folder", folders),
        "search --all-time": search(all_time=True),
        "context": lambda turn: ("context", {"query": words[turn]}),
        "why --then": about("why", then=True),
        "after": lambda turn: ("after", {"note": pairs[turn][1]}),
        "path": lambda turn: ("path", {"start": pairs[turn][0], "end": pairs[turn][1]}),
        "chain": plain("chain", chain="none"),
        "changes --field status": plain("changes", field="status", from_=past[:4], to=past[:4]),
        "changes": plain("changes", from_=past[:4], to=past[:4], limit=100),
        "timeline --limit 100": plain("timeline", limit=100),
    }
    asks["trace"] = lambda turn: ("trace", {"query": words[turn]})
    asks["search --rerank"] = search(rerank=True)
    asks |= {name.replace("_", "-"): about(name) for name in ("why", "get_note", "history", "diff")}
    asks |= {
        name.replace("_", "-"): plain(name) for name in ("list_notes", "list_tags", "state", "stale", "check", "status")
    }
    if titles:
        asks["search --where, passing all"] = search(where="title")
        asks["search --where, passing some"] = search_under("where", some)
        asks["search --where, passing many"] = search_under("where", many)
        asks["list-notes --where, passing all"] = plain("list_notes", where="title")
        asks["list-notes --where, passing many"] = lambda turn: ("list_notes", {"where": many[turn]})
        asks["list-tags --where, passing all"] = plain("list_tags", where="title")
        asks["search --where, passing one"] = search_under("where", [f"title={title}" for title in titles])
    asks["cypher"] = plain("cypher", query="MATCH (n:Note) RETURN count(n)")
    return past, dict(sorted(asks.items()))


def questions(bench):
    past, asks = questions_to_ask(bench)
    bench.cli("server", "stop")
    columns = "Question", "First after a start", "Python", "As of the past", "MCP", "CLI"
    with (
        table(f"{bench.name}: questions, medians", *columns) as row,
        Vault(bench.folder) as vault,
        bench.mcp(BACKSTORY, "mcp", "--vault", bench.folder) as call,
    ):
        call("state")
        for label, ask in asks.items():
            method = ask(0)[0]

            def python(turn, ask=ask, **more):
                return timed(lambda: getattr(vault.graph, ask(turn)[0])(**ask(turn)[1], **more))

            def mcp(turn, ask=ask):
                return timed(
                    lambda: call(ask(turn)[0], **{key.rstrip("_"): value for key, value in ask(turn)[1].items()})
                )

            first = python(0)
            warm_until = time.monotonic() + (8 if label == "search" else 1.5)
            for turn in itertools.takewhile(lambda _: time.monotonic() < warm_until, range(100, 500)):  # noqa: B023
                python(turn)
            timeless = method in ("check", "status", "cypher")
            turns = [(python(turn), None if timeless else python(turn, as_of=past)) for turn in range(1, 22)]
            row(
                f"`{label}`",
                first,
                median([today for today, _ in turns]),
                None if timeless else median([then for _, then in turns]),
                median([mcp(turn) for turn in range(1, 8)]) if method in TOOLS else None,
                median([bench.cli(*command_line(*ask(turn))) for turn in range(1, 4)]),
            )


def beside_qmd(bench):
    if not bench.qmd:
        return
    _, asks = questions_to_ask(bench)
    words = bench.queries(300)
    with table(f"{bench.name}: beside qmd, medians", "", "Backstory", "qmd", "Ratio") as row:

        def pair(label, ours, theirs, turns=7):
            times = [(ours(turn), theirs(turn)) for turn in range(turns)]
            row(label, *versus(*medians(times)))

        def their_search(turn):
            return bench.peer("search", words[turn])

        bench.cli("index")
        time.sleep(5)
        pair("`index`, nothing changed", lambda _: bench.cli("index"), lambda _: bench.peer("update"))
        pair("`index`, one edit", lambda _: bench.edit() or bench.cli("index"), lambda _: bench.peer("update"))
        with (
            bench.mcp(BACKSTORY, "mcp", "--vault", bench.folder) as ours,
            bench.mcp(bench.qmd, "mcp", env=bench.qmd_environment) as theirs,
        ):
            times = [
                (
                    timed(lambda query=query: ours("search", query=query)),
                    timed(
                        lambda query=query: theirs("query", searches=[{"type": "lex", "query": query}], rerank=False)
                    ),
                )
                for query in words
            ][100:]
        for label, middle in (("median", median), ("95th percentile", p95)):
            row(f"MCP search, ours hybrid, {label}", *versus(*map(middle, zip(*times, strict=True))))
        pair("`--help`", lambda _: timed(lambda: run(BACKSTORY, "--help")), lambda _: bench.peer("--help"))
        completing = os.environ | {
            "_BACKSTORY_COMPLETE": "bash_complete",
            "COMP_WORDS": "backstory se",
            "COMP_CWORD": "1",
        }
        pair(
            "Completion, against `--help`",
            lambda _: timed(lambda: run(BACKSTORY, env=completing)),
            lambda _: bench.peer("--help"),
        )
        for label in asks:
            pair(
                f"`{label}`, against its search",
                lambda turn, ask=asks[label]: bench.cli(*command_line(*ask(turn))),
                their_search,
            )


def writes(bench):
    with table(f"{bench.name}: writing, until searchable, medians", "", "Time") as row, Vault(bench.folder) as vault:

        def found(word):
            return bool(vault.graph.search(word, mode="keyword").results)

        def write(send):
            word = f"w{bench.pick.getrandbits(40)}"
            took = timed(lambda: send(f"bench/{word}.md", f"A note about {word}."))
            assert found(word)
            return took

        def save(path, text):
            (bench.folder / path).write_text(text)
            while not found(Path(path).stem):
                time.sleep(0.02)

        row("`write`, Python", median([write(vault.write) for _ in range(30)][10:]))
        row("`write`, CLI", median([write(lambda *note: bench.cli("write", *note)) for _ in range(3)]))
        with bench.mcp(BACKSTORY, "mcp", "--vault", bench.folder, "--allow-write") as call:
            paced = (time.sleep(1) or write(lambda path, text: call("write", path=path, text=text)) for _ in range(8))
            row("`write`, MCP, one a second", median(list(paced)[1:]))
        stop = threading.Event()
        watcher = threading.Thread(target=lambda: list(vault.watch(stop)))
        watcher.start()
        row("A saved file, under `watch`", median([time.sleep(1) or write(save) for _ in range(8)][1:]))
        stop.set()
        watcher.join()
        row("`summarize` the notes written, CLI", bench.cli("summarize", "--folder", "bench"))
        shutil.rmtree(bench.folder / "bench")
        vault.index()


def keeping(bench):
    file = bench.work / f"{bench.name}.jsonl.zst"
    with table(f"{bench.name}: keeping", "", "Time") as row:
        row("`export`", bench.cli("export", file))
        row("`prune --dry-run`", bench.cli("prune", "--keep", "1", "--dry-run"))
        row("`index --rebuild`, with kept vectors", bench.cli("index", "--rebuild"))


def command_line(method, arguments):
    words = [method.replace("_", "-")]
    for key, value in arguments.items():
        flag = [] if key in POSITIONAL else [f"--{key.rstrip('_').replace('_', '-')}"]
        words += flag if value is True else [*flag, value]
    return words


PEERS = ("qmd", "memsearch", "basic-memory")
PARTS = {
    "index": index,
    "embedding": embedding,
    "start": beside_plain_neo4j,
    "questions": questions,
    "qmd": beside_qmd,
    "memory": memory,
    "service": service,
    "others": beside_others,
    "writes": writes,
    "keeping": keeping,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    for peer in PEERS:
        parser.add_argument(f"--{peer}", dest=peer, help=f"{peer}'s command; without it, that peer is left out")
    parser.add_argument("--vaults", default="foam,eips,vba")
    parser.add_argument("--parts", default=",".join(PARTS))
    parser.add_argument("--first-indexes", type=int, default=3, help="how many times each vault is indexed afresh")
    given = parser.parse_args()
    work = given.work.resolve()
    work.mkdir(exist_ok=True)
    os.environ["BACKSTORY_HOME"] = str(work / "home")
    os.environ.pop("BACKSTORY_NEO4J_URI", None)
    for name in given.vaults.split(","):
        bench = Bench(
            name, given.data.resolve(), work, {peer: getattr(given, peer) for peer in PEERS}, given.first_indexes
        )
        try:
            for part in given.parts.split(","):
                PARTS[part](bench)
        finally:
            bench.cli("server", "stop")


if __name__ == "__main__":
    main()
