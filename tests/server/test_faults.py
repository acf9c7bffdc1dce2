"""Whatever happened to the last server, the next command gets one that works."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest
from neo4j.exceptions import Neo4jError
from server.servers import ask, connect, eventually, is_gone, jvm, keeper

from backstory.graph.domain.errors import ServerError, UsageError
from backstory.graph.server import DamagedStoreError, LocalServer, launch


@pytest.mark.slow
def test_a_killed_server_comes_back_with_its_data_though_its_port_and_pid_are_taken(spare_server):
    first = spare_server.start()
    ask(first, "CREATE (:Kept {n: 1})")
    for process in (keeper(spare_server), jvm(spare_server)):  # as a power cut would
        process.kill()
        process.wait()
    with (
        socket.create_server(("127.0.0.1", int(first.uri.rpartition(":")[2]))),
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, cwd=spare_server.folder) as bystander,
    ):
        for name in ("server.pid", "keeper.pid"):
            (spare_server.folder / name).write_text(str(bystander.pid))
        assert spare_server.running() is None
        second = spare_server.start()
        assert bystander.poll() is None
    assert second.uri != first.uri
    assert ask(second, "MATCH (kept:Kept) RETURN kept.n") == [1]

    processes = jvm(spare_server), keeper(spare_server)
    assert spare_server.stop()
    assert not spare_server.stop()
    eventually(lambda: all(map(is_gone, processes)))


def test_looking_at_a_server_that_never_ran_makes_nothing(spare_server):
    assert spare_server.running() is None
    assert not spare_server.stop()
    spare_server.erase()
    assert not spare_server.folder.exists()


def test_a_bad_idle_time_is_refused_before_anything_starts(spare_server, monkeypatch):
    monkeypatch.setenv("BACKSTORY_IDLE_SECONDS", "soon")
    with pytest.raises(UsageError, match="BACKSTORY_IDLE_SECONDS"):
        spare_server.start()
    assert not spare_server.stop()


def test_a_folder_that_cannot_be_made_is_one_clear_line(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ServerError, match="Not a directory"):
        LocalServer(tmp_path / "file/server").start()


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_dying_server_is_not_taken_for_a_living_one(spare_server, number):
    first, dying = spare_server.start(), jvm(spare_server)
    dying.send_signal(number)
    if number == signal.SIGTERM:
        eventually(lambda: "Stopping..." in (spare_server.folder / "logs/console.log").read_text())
    assert spare_server.start() == first
    assert spare_server.running().pid != dying.pid
    assert ask(first, "RETURN 1") == [1]


@pytest.mark.slow
def test_a_port_taken_during_the_start_is_given_up(spare_server, monkeypatch):
    configure, thieves = launch.configure, []

    def configure_and_lose_a_port(home):
        ports = configure(home)
        if len(thieves) < 2:
            thieves.append(socket.create_server(("127.0.0.1", (ports.bolt, ports.http)[len(thieves)])))
        return ports

    monkeypatch.setattr(launch, "configure", configure_and_lose_a_port)
    assert ask(spare_server.start(), "RETURN 1") == [1]
    for thief in thieves:
        thief.close()


@pytest.mark.slow
@pytest.mark.parametrize("seconds", [0, 1.5, 2.5])
@pytest.mark.parametrize("jvm_too", [False, True])
def test_a_first_start_that_was_killed_is_made_good(spare_server, seconds, jvm_too):
    script = "import sys, pathlib, backstory.graph.server as s; s.LocalServer(pathlib.Path(sys.argv[1])).start()"
    pid_file = spare_server.folder / "server.pid"
    with subprocess.Popen([sys.executable, "-c", script, spare_server.folder]) as command:
        first = psutil.Process(int(eventually(lambda: pid_file.exists() and pid_file.read_text(), 300)))
        time.sleep(seconds)
        command.kill()
    if jvm_too:
        first.kill()
    assert ask(spare_server.start(), "RETURN 1") == [1]
    assert is_gone(first) or first == jvm(spare_server)


@pytest.mark.slow
def test_a_store_that_was_never_finished_is_made_again(spare_server, monkeypatch):
    def stopped_midway(files, ports, process):
        store = eventually(lambda: next(files.data.glob("databases/system/neostore"), None))
        files.halt(timeout=0)
        store.write_bytes(b"half")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("backstory.graph.server.launch.wait_for_neo4j", stopped_midway)
        spare_server.start()
    assert ask(spare_server.start(), "RETURN 1") == [1]


@pytest.mark.slow
def test_it_stops_when_idle_but_not_under_a_client(spare_server, monkeypatch):
    monkeypatch.setenv("BACKSTORY_IDLE_SECONDS", "1.5")
    with connect(spare_server.start()) as driver:
        driver.verify_connectivity()
        processes = jvm(spare_server), keeper(spare_server)
        time.sleep(3)
    for _ in range(10):  # commands too short for the keeper to see their connections
        spare_server.start()
        time.sleep(0.3)
    assert jvm(spare_server) == processes[0]
    eventually(lambda: all(map(is_gone, processes)))
    assert spare_server.running() is None


@pytest.mark.slow
def test_it_stops_when_its_folder_is_deleted(spare_server):
    spare_server.start()
    processes = jvm(spare_server), keeper(spare_server)
    shutil.rmtree(spare_server.folder)
    eventually(lambda: all(map(is_gone, processes)))


@pytest.mark.slow
@pytest.mark.skipif(not psutil.LINUX, reason="only Linux can limit another process")
def test_a_server_that_ran_out_of_room_is_replaced(spare_server):
    address = spare_server.start()
    ask(address, "CREATE (:Kept {n: 1})")
    jvm(spare_server).rlimit(psutil.RLIMIT_FSIZE, (1_000_000, 1_000_000))
    with pytest.raises(Neo4jError):
        ask(address, "UNWIND range(1, 30000) AS n CREATE (:Lost {text: randomUUID()})")
    ask(spare_server.start(), "CREATE (:Kept {n: 2})")
    assert ask(address, "MATCH (kept:Kept) RETURN kept.n ORDER BY kept.n") == [1, 2]


@pytest.mark.slow
def test_a_lost_password_costs_no_data(spare_server):
    first = spare_server.start()
    ask(first, "CREATE (:Kept {n: 1})")
    (spare_server.folder / "password").unlink()
    second = spare_server.start()
    assert second.password != first.password
    assert ask(second, "MATCH (kept:Kept) RETURN kept.n") == [1]


@pytest.mark.slow
@pytest.mark.parametrize("part", ["databases/neo4j", "databases/system", "transactions/neo4j"])
def test_a_damaged_store_is_named_and_erase_makes_way(spare_server, part):
    ask(spare_server.start(), "CREATE (:Secret {text: 'rosebud'})")
    spare_server.stop()
    for file in (spare_server.folder / "data" / part).glob("neostore*"):
        file.write_bytes(os.urandom(file.stat().st_size))
    with pytest.raises(DamagedStoreError):
        spare_server.start()
    assert not spare_server.stop()
    spare_server.erase()
    assert not [path for path in spare_server.folder.rglob("*") if path.is_file() and b"rosebud" in path.read_bytes()]
    assert ask(spare_server.start(), "MATCH (n) RETURN count(n)") == [0]
