"""An older graph is derived again, and nobody is answered from it meanwhile."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path

import pytest
from support import graph_contents, note, paths

from backstory import BackstoryError, Graph, RefusedError
from backstory.graph.questions import notes as questions

RELEASES = ["8a49390"]
OUTDATE = "MATCH (v:Vault) REMOVE v.derivation_version"

LIVE_IN = """
from pathlib import Path
from backstory import Vault, to_json

with Vault(".") as vault:
    vault.index()
    for text in ("first", "second", "third"):
        Path("diary.md").write_text(f"The {text} entry, never committed.")
        vault.index(reason=text)
    vault.write("given.md", "Filed by hand.", set={"follows": "plan"}, vector=[1.0] + [0.0] * 383)
    vault.write("typo.md", "Teh plan.")
    vault.write("typo.md", "The plan.", minor=True)
    vault.prune(keep=2)
"""
TELL = """
from backstory import Graph, to_json

with Graph.open(".") as graph:
    told = {}
    for ref in graph.list_notes().notes:
        layers = graph.history(ref.path, embeddings=ref.path == "given.md").layers
        told[ref.path] = [
            [l.id, l.recorded_at, l.change, l.reason, l.commit, l.pruned, l.embedding]
            + [graph.get_note(f"{ref.path}@{l.number}").text]
            for l in layers
        ]
    print(to_json([told, graph.status().pending, [note.path for note in graph.why("given").notes]]).decode())
"""


def python(script, folder, source=None):
    environment = os.environ | ({"PYTHONPATH": str(source / ".pkg")} if source else {})
    done = subprocess.run([sys.executable, "-c", script], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(params=RELEASES)
def release(request, tmp_path):
    """The source of an earlier release, from this repository's history."""
    done = subprocess.run(["git", "archive", request.param], cwd=Path(__file__).parents[2], capture_output=True)
    if done.returncode:
        pytest.skip("this copy has no history")
    with tarfile.open(fileobj=BytesIO(done.stdout)) as archive:
        archive.extractall(tmp_path / "release", filter="data")
    assert str(tmp_path) in python("import backstory; print(backstory.__file__)", tmp_path, tmp_path / "release")
    return tmp_path / "release"


@pytest.mark.slow
@pytest.mark.parametrize("left", ["running", "stopped", "with no journal", "with no graph"])
def test_a_data_folder_of_an_earlier_release_opens_whole(release, local, left):
    local.commit({"plan.md": "Draft."}, "2025-01-01", "Begin")
    local.commit({"plan.md": "Final."}, "2025-02-01", "Settle")
    python(LIVE_IN, local.folder, release)
    before = json.loads(python(TELL, local.folder, release))
    assert [layer[5] for layer in before[0]["diary.md"]] == [False, False, True]

    home = local.graph.home
    pid = home.server.running().pid
    if left != "running":
        home.server.stop()
    if left == "with no journal":
        home.journal.unlink()
    if left == "with no graph":
        shutil.rmtree(home.server.folder)

    assert json.loads(python(TELL, local.folder)) == before
    assert (home.server.running().pid == pid) == (left == "running")
    run = local.index(embed=True)
    assert (run.layers, run.embedded) == (0, 0)
    assert local.cypher("MATCH (n:Memo) RETURN n") == []


def test_a_question_derives_an_older_graph_again_with_its_indexes_and_vectors(notes):
    notes.index({"a.md": "one", "b.md": note(follows="a")}, embed=True)
    expected, indexes = graph_contents(notes), notes.cypher("SHOW INDEXES YIELD name ORDER BY name")
    notes.cypher("DROP INDEX Layer_path")
    notes.cypher("CREATE INDEX obsolete FOR (n:Layer) ON n.obsolete")
    notes.cypher(f"{OUTDATE} SET v.indexes = ['obsolete'] WITH v MATCH (n:Layer) SET n.title = 'as read before'")
    assert [ref.title for ref in notes.graph.why("b").notes] == ["a"]
    assert (graph_contents(notes), notes.cypher("SHOW INDEXES YIELD name ORDER BY name")) == (expected, indexes)


def test_a_reader_of_an_outside_server_is_told_who_must_run_what(team, team_server):
    team.index({"a.md": "one"})
    team.cypher(OUTDATE)
    with Graph.open(team_server) as reader:
        with pytest.raises(BackstoryError, match=rf"older release; whoever indexes {team.folder} must run `index"):
            reader.list_notes()
        assert "derived again" in team.index().notices[0]
        assert reader.list_notes().total == 1


def test_a_newer_graph_is_refused(notes):
    notes.index({"a.md": "one"})
    notes.cypher("MATCH (v:Vault) SET v.derivation_version = 999")
    for attempt in (notes.index, notes.graph.list_notes):
        with pytest.raises(RefusedError, match="upgrade Backstory"):
            attempt()


@pytest.mark.parametrize("where", ["notes", "team"])
def test_questions_during_rebuilds_get_whole_answers(request, where):
    notes = request.getfixturevalue(where)
    notes.index({f"{n}.md": note(f"Note {n}", follows=n - 1) for n in range(1, 40)})
    with ThreadPoolExecutor(1) as pool:
        rebuilds = pool.submit(lambda: [notes.index(rebuild=True) for _ in range(3)])
        answers = set()
        while not rebuilds.done():
            answers.add((len(notes.graph.list_notes(limit=None).notes), len(notes.graph.why("39").notes)))
    assert (len(rebuilds.result()), answers) == (3, {(39, 38)})


def test_a_question_that_a_rebuild_overtakes_is_asked_again(notes, monkeypatch):
    notes.index({"a.md": "one"})
    builds = []

    def overtaken(view, *arguments, real=questions.list_notes):
        builds.append(view.vault.build)
        if len(builds) == 1:
            notes.index(rebuild=True)
        return real(view, *arguments)

    monkeypatch.setattr(questions, "list_notes", overtaken)
    assert (paths(notes.graph.list_notes().notes), len(set(builds))) == (["a.md"], 2)


def test_an_export_is_of_the_journal_whatever_was_done_to_the_graph(notes, tmp_path):
    notes.index({"a.md": "As written."})
    for damage in ("MATCH (n:Layer) SET n.body = 'Tampered.'", "MATCH (n) DETACH DELETE n"):
        notes.cypher(damage)
        assert notes.vault.export(tmp_path / "log.jsonl").notes == 1
        assert "As written." in (tmp_path / "log.jsonl").read_text()


def test_an_export_is_of_the_graph_if_the_journal_is_cut_short(notes, tmp_path):
    notes.index({"a.md": "one"})
    notes.index({"a.md": "two"})
    notes.graph.home.journal.write_bytes(notes.graph.home.journal.read_bytes()[:-9])
    assert notes.vault.export(tmp_path / "log.jsonl").layers == 2
