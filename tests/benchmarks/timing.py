"""Clocks and tables for the benchmarks."""

import statistics
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil


@dataclass
class Took:
    seconds: float = 0
    own_mb: float = 0
    total_mb: float = 0


def timed(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def run(*command, check=True, **options):
    return subprocess.run(
        list(map(str, command)), check=check, capture_output=True, stdin=subprocess.DEVNULL, **options
    )


def measured(*command, servers=lambda: [], **options):
    """Run a command, sampling its resident memory, and that of its children and of the `servers` processes."""
    took, done = Took(), threading.Event()
    start = time.perf_counter()
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)

    def sample():
        while not done.wait(0.25):
            with suppress(psutil.Error):
                everyone = {process, *process.children(recursive=True), *map(psutil.Process, servers())}
                took.own_mb = max(took.own_mb, process.memory_info().rss / 1e6)
                took.total_mb = max(took.total_mb, sum(one.memory_info().rss for one in everyone) / 1e6)

    threading.Thread(target=sample, daemon=True).start()
    status = process.wait()
    took.seconds = time.perf_counter() - start
    done.set()
    assert status == 0, command
    return took


def medians(turns):
    """Of each column."""
    return map(statistics.median, zip(*turns, strict=True))


def p95(seconds):
    return statistics.quantiles(seconds, n=20)[-1]


def show(value):
    if not isinstance(value, float):
        return "" if value is None else str(value)
    return f"{value:.1f} s" if value >= 2 else f"{value * 1000:.0f} ms"


@contextmanager
def table(title, *columns):
    """Prints Markdown, a row at a time. Floats are seconds."""
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)
    yield lambda *cells: print(f"| {' | '.join(map(show, cells))} |", flush=True)


def versus(ours, theirs):
    return ours, theirs, theirs and f"{ours / theirs:.2f}"
