"""How many labelled causes `related` finds once the notes no longer cite anything.

usage: related.py FOLDER LABELS COPY

LABELS has a line of JSON a pair, with `from`, `to`, `label` and `unsure`. COPY is a folder to make, or to use again.
"""

import json
import re
import sys
from pathlib import Path

from backstory import Vault
from backstory.ingest.notes import parse
from backstory.ingest.settings import Settings


def without_references(name, text):
    note = parse(name, text, Settings())
    body = note.outline.text
    for mention in reversed(note.mentions):
        label = re.match(r"\[([^\]\d]*)\]", body[mention.start : mention.end])
        body = (
            body[: mention.start] + (label[1] if label else "").ljust(mention.end - mention.start) + body[mention.end :]
        )
    return note.header + body


def main(folder, labels, copy):
    for file in folder.rglob("*.md"):
        name = file.relative_to(folder).as_posix()
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_text(without_references(name, file.read_text()))
    pairs = [json.loads(line) for line in labels.read_text().splitlines()]
    causes = [(it["from"], it["to"]) for it in pairs if it["label"] in ("cause", "supersedes") and not it["unsure"]]
    with Vault(copy) as vault:
        vault.index()
        dates = {note.path: note.date or "" for note in vault.graph.list_notes(limit=None).notes}
        earlier = [(effect, cause) for effect, cause in causes if dates[cause] <= dates[effect]]
        found = sum(cause in [note.path for note in vault.graph.why(effect).related] for effect, cause in earlier)
    print(f"{found} of {len(earlier)} earlier causes are related: {found / len(earlier):.2f}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
