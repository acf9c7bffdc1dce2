"""Times every command through the CLI, Python and MCP, beside qmd in the same run. Prints Markdown.

usage: speed.py DATA WORK [--qmd COMMAND] [--vaults foam,eips,vba] [--parts index,embed,questions,peer,writes,keeping]

DATA holds foam.bundle, eips.bundle and vba-docs.tar.xz. WORK keeps the vaults and their indexes, so that later parts
can be run again alone. Run it on an idle machine, from an install that has bytecode.
"""

import argparse
import itertools
import os
import random
import shutil
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from timing import measured, p95, run, table, timed

from backstory import Vault
from backstory.cli.mcp.tools import READING
from backstory.graph.embedding import DEFAULT_MODEL, load_model
from backstory.graph.home import known_homes
from backstory.ingest.chunks import passage

BACKSTORY = Path(sys.executable).with_name("backstory")
POSITIONAL = ("query", "note", "start", "end", "chain")


class Bench:
    def __init__(self, name, data, work, qmd):
        self.name, self.work, self.qmd = name, work, qmd
        self.folder = work / name
        self.pick = random.Random(time.time())  # fresh notes and queries each run, so that nothing is tuned to them
        self.qmd_environment = os.environ | {"HOME": str(work / f"qmd-{name}")}
        if not self.folder.exists():
            if name == "vba":
                shutil.unpack_archive(data / "vba-docs.tar.xz", self.folder)
            else:
                run("git", "clone", data / f"{name}.bundle", self.folder)
            if name == "eips":
                (self.folder / "backstory.toml").write_text('[fields]\nfollows = ["requires"]\naliases = ["eip"]\n')
        self.files = sorted(self.folder.rglob("*.md"))

    def cli(self, *words):
        return timed(lambda: run(BACKSTORY, *words, "--vault", self.folder))

    def peer(self, *words):
        return timed(lambda: run(self.qmd, *words, env=self.qmd_environment)) if self.qmd else None

    def servers(self):
        return [found.pid for home in known_homes() if home.source == self.folder and (found := home.server.running())]

    def edit(self):
        with self.pick.choice(self.files).open("a") as file:
            file.write(f"\nAn edit, {self.pick.random()}.\n")

    def rows(self, query):
        with Vault(self.folder) as vault, vault.graph.connection.session() as session:
            return session.run(query).values()

    def queries(self, count):
        titles = [title for [title] in self.rows("MATCH (n:Note) RETURN n.title")]
        return [
            " ".join(title.replace(".", " ").replace('"', "").split()[:4]).strip("-")
            for title in self.pick.choices(titles, k=count)
        ]

    @contextmanager
    def mcp(self, command, *arguments, env=None):
        server = StdioServerParameters(
            command=str(command), args=list(map(str, arguments)), env=env or dict(os.environ)
        )
        with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

            def call(tool, **given):
                result = portal.call(client.call_tool, tool, given)
                assert not result.is_error, result.content

            yield call

    def index(self):
        with Vault(self.folder) as vault:
            if vault.graph.home.id:
                vault.remove()
        with table(f"{self.name}: indexing", "", "Backstory", "qmd", "Ratio") as row:
            ours = measured(BACKSTORY, "index", self.folder, "--no-embed", servers=self.servers)
            theirs = None
            if self.qmd:
                shutil.rmtree(self.qmd_environment["HOME"], ignore_errors=True)
                theirs = measured(self.qmd, "collection", "add", self.folder, "--name", "v", env=self.qmd_environment)
            row("First index, no vectors, server start included", *versus(ours.seconds, theirs and theirs.seconds))
            row(
                "Its peak memory, server included",
                f"{ours.total_mb:.0f} MB",
                theirs and f"{theirs.total_mb:.0f} MB",
                None,
            )
            row("Of which Python", f"{ours.own_mb:.0f} MB", None, None)

    def embed(self):
        texts = sorted({passage(*chunk) for chunk in self.rows("MATCH (c:Chunk) RETURN c.title, c.heading, c.text")})
        sample = self.pick.sample(texts, min(len(texts), 4000))
        model = load_model(DEFAULT_MODEL)
        bare = timed(lambda: model.embed_passages(sample)) * len(texts) / len(sample)
        ours = measured(BACKSTORY, "index", self.folder)
        with table(f"{self.name}: embedding {len(texts):,} texts", "", "Backstory", "Bare loop", "Ratio") as row:
            row(f"Vectors made and stored (the loop is scaled from {len(sample):,} texts)", *versus(ours.seconds, bare))
            row("Python's peak memory", f"{ours.own_mb:.0f} MB", None, None)

    def asks(self):
        """Each question, as a function from a turn to its method and arguments."""
        [[past]] = self.rows(
            "MATCH (l:Layer) WITH l.recorded_at AS at ORDER BY at "
            "WITH collect(at) AS ats RETURN toString(ats[size(ats) / 2])"
        )
        linked = f"MATCH (a:Note)-[r:FOLLOWS|LINKS_TO]->(b) WHERE r.valid_from <= datetime('{past}')"
        pairs = self.pick.choices(
            self.rows(f"{linked} RETURN a.path, b.path, type(r) ORDER BY type(r) LIMIT 200"), k=500
        )
        words = self.queries(500)
        folder = str(self.pick.choice(self.files).parent.relative_to(self.folder))

        def search(**more):
            return lambda turn: ("search", {"query": words[turn], **more})

        def about(method, **more):
            return lambda turn: (method, {"note": pairs[turn][0], **more})

        def plain(method, **more):
            return lambda turn: (method, more)

        asks = {
            "search": search(),
            "search --mode keyword": search(mode="keyword"),
            "search --folder": search(folder=folder),
            "search --where title": search(where="title"),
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
        asks |= {name.replace("_", "-"): about(name) for name in ("why", "get_note", "history", "diff")}
        asks |= {
            name.replace("_", "-"): plain(name)
            for name in ("list_notes", "list_tags", "state", "stale", "check", "status")
        }
        asks["cypher"] = plain("cypher", query="MATCH (n:Note) RETURN count(n)")
        return past, dict(sorted(asks.items()))

    def questions(self):
        past, asks = self.asks()
        self.cli("server", "stop")
        started = self.cli("status") + self.cli("list-notes", "--limit", "1")
        columns = "Question", "First after a start", "Python", "As of the past", "MCP", "CLI"
        with (
            table(f"{self.name}: questions, medians (a server start and one answer: {started:.1f} s)", *columns) as row,
            Vault(self.folder) as vault,
            self.mcp(BACKSTORY, "mcp", "--vault", self.folder) as call,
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
                turns = [(python(turn), None if timeless else python(turn, as_of=past)) for turn in range(1, 12)]
                row(
                    f"`{label}`",
                    first,
                    median([today for today, _ in turns]),
                    None if timeless else median([then for _, then in turns]),
                    median([mcp(turn) for turn in range(1, 8)]) if method in READING else None,
                    median([self.cli(*command_line(*ask(turn))) for turn in range(1, 4)]),
                )

    def beside_qmd(self):
        _, asks = self.asks()
        words = self.queries(300)
        with table(f"{self.name}: beside qmd, medians", "", "Backstory", "qmd", "Ratio") as row:

            def pair(label, ours, theirs, turns=7):
                times = [(ours(turn), theirs(turn)) for turn in range(turns)]
                row(label, *versus(median([a for a, _ in times]), median([b for _, b in times])))

            def their_search(turn):
                return self.peer("search", words[turn])

            time.sleep(2)
            pair("`index`, nothing changed", lambda _: self.cli("index"), lambda _: self.peer("update"), 5)
            pair("`index`, one edit", lambda _: self.edit() or self.cli("index"), lambda _: self.peer("update"), 5)
            with (
                self.mcp(BACKSTORY, "mcp", "--vault", self.folder) as ours,
                self.mcp(self.qmd, "mcp", env=self.qmd_environment) as theirs,
            ):
                times = [
                    (
                        timed(lambda query=query: ours("search", query=query)),
                        timed(
                            lambda query=query: theirs(
                                "query", searches=[{"type": "lex", "query": query}], rerank=False
                            )
                        ),
                    )
                    for query in words
                ][100:]
            for label, middle in (("median", median), ("95th percentile", p95)):
                row(f"MCP search, ours hybrid, {label}", *versus(*map(middle, zip(*times, strict=True))))
            pair("`--help`", lambda _: timed(lambda: run(BACKSTORY, "--help")), lambda _: self.peer("--help"))
            completing = os.environ | {
                "_BACKSTORY_COMPLETE": "bash_complete",
                "COMP_WORDS": "backstory se",
                "COMP_CWORD": "1",
            }
            pair(
                "Completion, against `--help`",
                lambda _: timed(lambda: run(BACKSTORY, env=completing)),
                lambda _: self.peer("--help"),
            )
            for label in ("search --mode keyword", "why", "history", "get-note", "list-notes", "search"):
                pair(
                    f"`{label}`, against its search",
                    lambda turn, ask=asks[label]: self.cli(*command_line(*ask(turn))),
                    their_search,
                )

    def writes(self):
        with table(f"{self.name}: writing, until searchable, medians", "", "Time") as row, Vault(self.folder) as vault:

            def found(word):
                return bool(vault.graph.search(word, mode="keyword").results)

            def write(send):
                word = f"w{self.pick.getrandbits(40)}"
                took = timed(lambda: send(f"bench/{word}.md", f"A note about {word}."))
                assert found(word)
                return took

            def save(path, text):
                (self.folder / path).write_text(text)
                while not found(Path(path).stem):
                    time.sleep(0.02)

            row("`write`, Python", median([write(vault.write) for _ in range(30)][10:]))
            row("`write`, CLI", median([write(lambda *note: self.cli("write", *note)) for _ in range(3)]))
            with self.mcp(BACKSTORY, "mcp", "--vault", self.folder, "--allow-write") as call:
                paced = (
                    time.sleep(1) or write(lambda path, text: call("write", path=path, text=text)) for _ in range(8)
                )
                row("`write`, MCP, one a second", median(list(paced)[1:]))
            stop = threading.Event()
            watcher = threading.Thread(target=lambda: list(vault.watch(stop)))
            watcher.start()
            row("A saved file, under `watch`", median([time.sleep(1) or write(save) for _ in range(8)][1:]))
            stop.set()
            watcher.join()
            row("`summarize` 30 notes, CLI", self.cli("summarize", "--folder", "bench"))
            shutil.rmtree(self.folder / "bench")
            vault.index()

    def keeping(self):
        file = self.work / f"{self.name}.jsonl.zst"
        with table(f"{self.name}: keeping", "", "Time") as row:
            row("`export`", self.cli("export", file))
            row("`prune --dry-run`", self.cli("prune", "--keep", "1", "--dry-run"))
            row("`index --rebuild`, with kept vectors", self.cli("index", "--rebuild"))


def versus(ours, theirs):
    return ours, theirs, theirs and f"{ours / theirs:.2f}"


def command_line(method, arguments):
    words = [method.replace("_", "-")]
    for key, value in arguments.items():
        flag = [] if key in POSITIONAL else [f"--{key.rstrip('_').replace('_', '-')}"]
        words += flag if value is True else [*flag, value]
    return words


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--qmd", help="qmd's command; without it, nothing is compared")
    parser.add_argument("--vaults", default="foam,eips,vba")
    parser.add_argument("--parts", default="index,embed,questions,peer,writes,keeping")
    given = parser.parse_args()
    work = given.work.resolve()
    work.mkdir(exist_ok=True)
    os.environ["BACKSTORY_HOME"] = str(work / "home")
    os.environ.pop("BACKSTORY_NEO4J_URI", None)
    for name in given.vaults.split(","):
        bench = Bench(name, given.data.resolve(), work, given.qmd)
        try:
            for part in given.parts.split(","):
                if part != "peer" or given.qmd:
                    getattr(bench, "beside_qmd" if part == "peer" else part)()
        finally:
            bench.cli("server", "stop")


if __name__ == "__main__":
    main()
