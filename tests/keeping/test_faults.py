"""Real processes, killed and starved. Each fault ends in the right graph, or in one line and a run that finishes."""

import os
import random
import resource
import signal
import subprocess
import threading
import time

import pytest
from support import BACKSTORY, Notes, eventually, graph_contents, note, paths, use_server

from backstory import UsageError, Vault
from backstory.graph.server import LocalServer
from backstory.graph.server.files import ServerFiles


def grown(notes, commits=6, width=250):
    for step in range(commits):
        files = {f"n{n}x.md": note(f"Step {step} of {n}. " * 150, follows=f"n{n // 2}x") for n in range(step, width, 2)}
        notes.commit(files, f"2024-01-{step + 1:02}")
    return notes


def indexing(notes, **options):
    command = [BACKSTORY, "index", str(notes.folder), "--no-embed"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options)


def journal_size(home):
    return sum(path.stat().st_size for path in home.glob("vaults/*/journal.jsonl.zst"))


@pytest.mark.slow
@pytest.mark.parametrize("victim", ["indexer", "server", "keeper"])
def test_killed_at_random_points(team, tmp_path, monkeypatch, home, victim):
    calm = grown(team)
    calm.index()
    expected = graph_contents(calm)
    monkeypatch.delenv("BACKSTORY_NEO4J_URI")
    notes = Notes(calm.folder.rename(tmp_path / "notes"))
    calm.vault.remove()

    pick = random.Random(victim)
    for _ in range(5):
        server = notes.graph.server_start()
        run = indexing(notes)
        time.sleep(pick.uniform(0.4, 4))
        keeper = int((notes.graph.home.server.folder / "keeper.pid").read_text())
        if run.poll() is None or victim != "indexer":
            os.kill({"indexer": run.pid, "server": server.pid, "keeper": keeper}[victim], signal.SIGKILL)
        assert "Traceback" not in run.communicate()[1]
    notes.graph.server_start()
    notes.index()
    assert graph_contents(notes) == expected
    notes.vault.close()


def test_a_half_made_constraint_is_made_again(notes):
    notes.index({"a.md": "one"})
    notes.cypher("DROP CONSTRAINT Commit_sha")
    notes.cypher("CREATE INDEX Commit_sha FOR (n:Commit) ON n.sha")
    notes.cypher("DROP INDEX layer_times")
    notes.index()
    assert len(notes.cypher("SHOW CONSTRAINTS WHERE name = 'Commit_sha'")) == 1


def test_a_run_waits_for_the_last_write_of_one_that_was_killed(notes):
    notes.index({"a.md": "one"})
    with notes.graph.connection.session() as session:
        (last := session.begin_transaction()).run("MATCH (v:Vault) SET v.rev = v.rev + 1").consume()
        (committing := threading.Timer(1, last.commit)).start()
        assert notes.index({"a.md": "two"}).layers == 1
        committing.join()


def test_two_runs_at_once_double_nothing(notes):
    grown(notes, commits=3, width=40)
    assert [run.wait() for run in [indexing(notes), indexing(notes)]] == [0, 0]
    assert notes.graph.status().layers == 59


def test_a_full_disk_is_one_line_and_the_next_run_finishes(notes):
    notes.index({"a.md": "one"})
    notes.put({"a.md": "two", "noise.md": random.Random(0).randbytes(100_000).hex()})

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    run = indexing(notes, preexec_fn=fill_the_disk)
    [said] = run.communicate()[1].splitlines()
    assert (run.returncode, said.startswith("Error: File too large")) == (1, True)
    assert notes.index().layers == 2
    assert [notes.graph.get_note(f"a@{number}").text for number in (1, 2)] == ["one", "two"]


@pytest.mark.slow
def test_an_outside_server_that_goes_away_mid_run(tmp_path, monkeypatch, home):
    server = LocalServer(tmp_path / "outside")
    try:
        use_server(monkeypatch, server.start())
        notes = grown(Notes(tmp_path / "notes"))
        run = indexing(notes)
        eventually(lambda: journal_size(home) > 1000)
        os.kill(server.running().pid, signal.SIGKILL)
        said = run.communicate()[1].splitlines()[-1]
        assert (run.returncode, "is not answering" in said) == (1, True)

        use_server(monkeypatch, server.start())
        assert indexing(notes).wait() == 0
        with Notes(notes.folder).vault as vault:
            assert vault.graph.status().layers == 744
    finally:
        server.stop()


@pytest.mark.slow
def test_a_store_that_cannot_be_opened_is_rebuilt_from_the_journal(local):
    local.index({"a.md": "one"})
    local.index({"a.md": "two"})
    local.graph.server_stop()
    for file in local.graph.home.server.folder.glob("data/databases/neo4j/neostore*"):
        file.write_bytes(b"ruined")
    local.index()
    assert local.graph.get_note("a@1").text == "one"


@pytest.mark.slow
def test_a_first_run_that_fails_while_its_server_starts_leaves_a_vault_that_works(local):
    with pytest.raises(UsageError, match="future"):
        local.index({"a.md": "one"}, "2999")
    local.vault.close()
    assert not ServerFiles(local.graph.home.server.folder).jvm.pid()
    with Vault(local.folder) as again:
        run = again.index(embed=False)
        assert (run.added, run.notices, again.graph.get_note("a").text) == (1, [], "one")


@pytest.mark.slow
def test_a_first_run_cut_short_while_its_server_starts_is_counted_by_the_next(local):
    def interrupt(task, *_):
        if task == "Starting Neo4j":
            raise KeyboardInterrupt

    local.put({"a.md": "one"})
    with Vault(local.folder, progress=interrupt) as first, pytest.raises(KeyboardInterrupt):
        first.index(embed=False)
    with Vault(local.folder) as again:
        run = again.index(embed=False)
    assert (run.added, run.notices) == (1, [])


@pytest.mark.slow
def test_two_first_runs_and_a_question_share_one_new_server(local, cli):
    grown(local, commits=3, width=40)
    runs = [indexing(local), indexing(local)]
    eventually(lambda: cli("list-notes", "--vault", local.folder).code == 0)
    assert [run.wait() for run in runs] == [0, 0]
    assert local.graph.status().layers == 59


@pytest.mark.slow
@pytest.mark.parametrize("options", [{"rebuild": True}, {"history": "none"}, {"model": "none"}], ids=str)
def test_a_first_run_takes_any_option_before_its_server_is_up(local, options):
    local.commit({"a.md": "one", "b.md": note(follows="a")})
    run = local.index(**options)
    assert (run.added, run.notices, paths(local.graph.why("b").notes)) == (2, [], ["a.md"])
    assert local.index().layers == 0
