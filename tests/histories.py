"""Generated histories of a folder, and a way to replay them with no server."""

from datetime import UTC, datetime, timedelta

from hypothesis import strategies as st
from support import note

from backstory.graph.domain.times import FOREVER
from backstory.ingest.log.records import new_header
from backstory.ingest.replay.ledger import Ledger
from backstory.ingest.replay.replay import Replay
from backstory.ingest.settings import Settings
from backstory.ingest.sources.changeset import Changeset
from backstory.ingest.sources.identity import Tracker

NAMES = ["a", "b", "c", "d"]
PATHS = [f"{folder}{name}.md" for name in NAMES for folder in ("", "old/")][:6]
CITING = ["This was superseded by", "See", "This builds on", "After"]
START = datetime(2024, 1, 1, tzinfo=UTC)

names = st.lists(st.sampled_from([*NAMES, "x"]), max_size=2, unique=True)
fields = st.fixed_dictionaries(
    {"follows": names}, optional={"supersedes": names, "superseded_by": names, "aliases": st.sampled_from(["x", "d"])}
)
writes = st.tuples(st.just("write"), st.sampled_from(PATHS), fields)
edits = st.one_of(
    writes,
    writes.filter(lambda write: write[2]["follows"]),
    st.tuples(st.just("move"), st.sampled_from(PATHS), st.sampled_from(PATHS)),
    st.tuples(st.just("delete"), st.sampled_from(PATHS), st.none()),
)
stories = st.lists(st.lists(edits, min_size=1, max_size=4), min_size=2, max_size=5)


def folders(story):
    """The folder after each step. All that a step writes is marked with its number, so that leaks show."""
    folder = {}
    for step, changes in enumerate(story):
        folder = dict(folder)
        for action, path, detail in changes:
            if action == "write":
                body = (
                    f"Said in step{step}x of {path}. {CITING[len(changes) % 4]} [[{NAMES[step % 4]}]], in step{step}x."
                )
                folder[path] = note(body, title=f"step{step}x {path}", tags=f"step{step}x", **detail)
            elif path in folder:
                text = folder.pop(path)
                if action == "move":
                    folder[detail] = text
        yield folder


def differences(story):
    """For each step, its time, the files to write or delete, and the folder that results."""
    before = {}
    for step, folder in enumerate(folders(story)):
        yield START + timedelta(days=step), dict.fromkeys(before.keys() - folder.keys()) | folder, folder
        before = folder


def entries_of(*steps):
    """The log of some steps, a day apart. Each is `{path: text, or None to delete}`."""
    tracker = Tracker(Ledger(), None, stored_text=None)
    return [
        entry
        for day, files in enumerate(steps)
        for entry in tracker.entries(
            Changeset(
                at=START + timedelta(days=day),
                files={path: text if text is None else (lambda text=text: text) for path, text in files.items()},
            )
        )
    ]


class Replayed:
    """What replay gives for a log. With `resume`, it starts afresh from the stored ledger after every batch."""

    def __init__(self, entries, settings=None, *, resume=False):
        self.layers, self.edges, self.chunks, self.vault, self.problems = {}, [], [], {}, {}
        header = new_header("vault", settings or Settings(), "none")
        pages, position = {}, 0

        def read(start):
            nonlocal position
            for position in range(start, len(entries)):
                yield entries[position]
            position = len(entries)

        while position < len(entries):
            self.ledger = Ledger([pages[number] for number in sorted(pages)], self.vault.get("started"))
            for batch in Replay(self.ledger, header, midway=self.vault.get("midway", False)).batches(read(position)):
                self._store(batch)
                pages |= batch.pages
                if resume:
                    break

    def _store(self, batch):
        self.vault |= batch.vault
        for id, at in batch.layers.ended:
            self.layers[id]["valid_to"] = at
        self.layers |= {layer["id"]: layer for layer in batch.layers.begun}
        for row in batch.rewordings:
            self.layers[row["id"]] |= row
        _apply(batch.edges, self.edges, "type", "source", "target")
        _apply(batch.chunks, self.chunks, "note_id", "key")

    def notes_at(self, at=FOREVER - timedelta(days=1)):
        """Each note's layer, by the note's id."""
        return {layer["note_id"]: layer for layer in self.layers.values() if _holds(layer, at)}

    def edges_at(self, type, at=FOREVER - timedelta(days=1)):
        """`{(source's path, target's path or key): properties}`"""
        paths = {id: layer["path"] for id, layer in self.notes_at(at).items()}
        edges = [edge for edge in self.edges if edge["type"] == type and _holds(edge, at)]
        found = {(paths[e["source"]], e["target"] if ":" in e["target"] else paths[e["target"]]): e for e in edges}
        assert len(found) == len(edges), "an edge is doubled"
        return {ends: dict(edge["properties"]) for ends, edge in found.items()}


def _holds(row, at):
    return row["valid_from"] <= at < row["valid_to"]


def _apply(spans, rows, *key):
    for ended, at in spans.ended:
        [row] = [row for row in rows if tuple(map(row.get, key)) == ended and row["valid_to"] == FOREVER]
        row["valid_to"] = at
    rows[:] = [row for row in (*rows, *spans.begun) if row["valid_from"] < row["valid_to"]]
