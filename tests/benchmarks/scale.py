"""Whether time and memory grow no faster than the job: four awkward shapes, each at a tenth of its size and in full.

usage: scale.py
"""

import json
import os
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median

from timing import measured, table, timed

from backstory import Vault

BACKSTORY = Path(sys.executable).with_name("backstory")


def files(text_of):
    def build(folder, size):
        for n in range(size):
            file = folder / f"{n // 1000}/note-{n}.md"
            file.parent.mkdir(exist_ok=True)
            file.write_text(text_of(n))
        return "index", folder

    return build


def layers(folder, size):
    export = folder / "log.jsonl"
    lines = [{"type": "backstory", "format_version": 1, "vault": "scale", "settings": {}, "model": "none"}]
    for n in range(size):
        at = (datetime(2020, 1, 1, tzinfo=UTC) + timedelta(hours=n)).isoformat()
        text = f"---\nround: {n}\n---\nHarbour report {n}. " + "The tide came in. " * 100
        lines += [
            {"type": "layer", "note": "a" * 16, "at": at, "path": "log.md", "text": text},
            {"type": "moment", "at": at},
        ]
    export.write_text("\n".join(map(json.dumps, [*lines, {"type": "end", "layers": size}])))
    return "import", export, "--vault", folder


SHAPES = [
    (
        "notes",
        100_000,
        files(lambda n: f"Harbour report {n}, after [[note-{n // 2}]]. " + "The tide came in. " * 20),
        "`search`",
        lambda graph, size: graph.search("harbour 77", mode="keyword"),
    ),
    ("layers of one note", 5_000, layers, "`history`", lambda graph, size: graph.history("log.md")),
    (
        "notes in one chain",
        10_000,
        files(lambda n: f"---\nfollows: note-{max(n - 1, 0)}\n---\n"),
        "`why --all`",
        lambda graph, size: graph.why(f"note-{size - 1}", limit=None),
    ),
    (
        "notes on one entity",
        30_000,
        files(lambda n: f"---\nentity: Harbour\n---\n{n}"),
        "`list-notes --entity`",
        lambda graph, size: graph.list_notes(entity="harbour"),
    ),
]


def main():
    os.environ.pop("BACKSTORY_NEO4J_URI", None)
    with table("Scale", "Shape", "Index, no vectors", "Python's memory", "With the server", "Question", "Warm") as row:
        for shape, full, build, question, ask in SHAPES:
            for size in (full // 10, full):
                with tempfile.TemporaryDirectory() as scratch:
                    os.environ["BACKSTORY_HOME"] = f"{scratch}/home"
                    (folder := Path(scratch, "notes")).mkdir()
                    took = measured(BACKSTORY, *build(folder, size), "--no-embed")
                    with Vault(folder) as vault:
                        warm = median([timed(lambda: ask(vault.graph, size)) for _ in range(5)])  # noqa: B023
                        vault.graph.server_stop()
                row(
                    f"{size:,} {shape}",
                    took.seconds,
                    f"{took.own_mb:.0f} MB",
                    f"{took.total_mb:.0f} MB",
                    question,
                    warm,
                )


if __name__ == "__main__":
    main()
