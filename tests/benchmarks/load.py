"""What a vault costs at rest, and what its service bears."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from statistics import median

import httpx2
import psutil
from bench import BACKSTORY
from timing import p95, run, table, timed

CLIENTS, SECONDS = 20, 60


def memory(bench):
    """Proportional set size, so that shared pages count once."""
    for query in bench.queries(30):
        bench.cli("search", query)
        bench.cli("why", query)
    time.sleep(60)
    marks = {
        "Neo4j": "org.neo4j.server.Neo4jCommunity",
        "Resident process": "backstory.cli.resident",
        "Keeper": "keeper.py",
    }
    held = dict.fromkeys(marks, 0)
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            for name, mark in marks.items():
                if any(word.endswith(mark) for word in process.cmdline()):
                    held[name] += process.memory_full_info().pss / 1e6
    with table(f"{bench.name}: memory a minute after the last question", *held, "All") as row:
        row(*(f"{size:.0f} MB" for size in (*held.values(), sum(held.values()))))


def service(bench):
    """Clients ask without pause, while one more writes each second."""
    queries, paths = bench.queries(500), [path for [path] in bench.rows("MATCH (n:Note) RETURN n.path")]
    token = (
        run(BACKSTORY, "token", "add", f"bench {time.time()}", "--write", "--vault", bench.folder)
        .stdout.decode()
        .strip()
    )
    command = [BACKSTORY, "serve", bench.folder, "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        url = json.loads(server.stdout.readline())["url"]
        client = httpx2.Client(base_url=f"{url}/api", headers={"Authorization": f"Bearer {token}"}, timeout=60)
        failures, until = [], time.monotonic() + SECONDS

        def post(name, **given):
            if (answer := client.post(name, json=given)).is_error:
                failures.append(answer.text)

        def read():
            name = bench.pick.choice(["search", "why", "get_note", "history"])
            post(
                name,
                **({"query": bench.pick.choice(queries)} if name == "search" else {"note": bench.pick.choice(paths)}),
            )

        def write():
            post("write", path="bench.md", text=bench.pick.choice(queries), append=True)

        def repeat(job, pause=0):
            times = []
            while time.monotonic() < until:
                times.append(timed(job))
                time.sleep(pause)
            return times

        with ThreadPoolExecutor(CLIENTS + 1) as pool:
            writing = pool.submit(repeat, write, 1)
            times = [took for some in pool.map(repeat, [read] * CLIENTS) for took in some]
        post("delete", note="bench.md")
        server.terminate()
    with table(
        f"{bench.name}: {CLIENTS} clients", "Answers a second", "Median", "95th percentile", "Writes", "Errors"
    ) as row:
        row(f"{len(times) / SECONDS:.0f}", median(times), p95(times), len(writing.result()), len(failures))
