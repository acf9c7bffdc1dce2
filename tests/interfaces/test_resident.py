"""A command in the resident process is the same command, whatever befalls that process."""

import fcntl
import os
import pty
import random
import shlex
import shutil
import signal
import stat
import struct
import subprocess
import sys
import termios
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import anyio
import click
import pytest
from filelock import FileLock
from support import BACKSTORY, converse, eventually, note

import backstory
from backstory.cli.client import Request, run_command
from backstory.cli.client.channel import Declined, address, identity
from backstory.cli.group import backstory as commands
from backstory.cli.host import ALONE

ALONE_PLEASE = {"BACKSTORY_ALONE": "1"}
NOTES = {
    "a.md": note("Scans wait in Redis, which is quick.", date="2025-01-01", tags="x", causal_chain_id="q", project="p"),
    "sub/é b.md": note(
        "Move to Kafka, because Redis lost scans. " * 5, follows="a", causal_chain_id="q", title="Käfka"
    ),
}
QUESTIONS = [
    *("search redis", "search lost scans --json --level chunk", "why 'é b'", "after a --format mermaid", "get-note a"),
    *("trace redis", "history a", "diff a", "context scans", "path a 'é b'", "chain q", "stale", "changes", "state"),
    *("timeline", "list-notes --as-of 2025-01-02", "list-projects", "list-tags", "list-entities", "list-chains"),
    *("list-episodes", "check --strict", "status", "index", "summarize", "cypher 'RETURN 1 AS one'"),
    *("get-note nothing.md --json", "search x --since yesterdy", "why", "why --help", "search x --vault nowhere"),
    *("search x --vault ../a.md", "cypher --list", "restore a", "write ../out.md x", "get-note $'\\xff'"),
    *("rename nothing.md b", "delete nothing.md"),
]


@pytest.fixture
def vault(notes, resident, cli):
    """With its resident process started."""
    notes.index(NOTES, "2025-01-02")
    notes.index({"a.md": NOTES["a.md"] + "It is [[small]].\n"}, "2025-02-01", embed=True)
    assert cli("get-note", "a").code == 0
    assert len(resident()) == 1
    return notes


def in_shell(line, folder, **environment):
    done = subprocess.run(
        ["bash", "-c", f"{shlex.quote(BACKSTORY)} {line}"],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
    )
    return done.returncode, done.stdout, done.stderr


def in_terminal(line, columns, **environment):
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    inherited = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "NO_COLOR")}
    subprocess.run([BACKSTORY, *shlex.split(line)], stdout=terminal, stderr=terminal, env=inherited | environment)
    os.close(terminal)
    with os.fdopen(screen, "rb") as shown:
        return shown.read1()


def start(*words, **options):
    return subprocess.Popen([BACKSTORY, *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def test_a_command_is_run_there_and_loads_almost_nothing(vault, cli):
    script = "import sys, atexit, backstory.cli.main as m; atexit.register(lambda: print(*sys.modules)); m.main()"
    printed = subprocess.run([sys.executable, "-c", script, "search", "kafka"], capture_output=True, text=True).stdout
    assert "Käfka" in printed
    assert not {"click", "neo4j", "msgspec"} & set(printed.split())

    assert cli("write", "c.md", "--stdin", input="From a pipe.", cwd=vault.folder / "sub").code == 0
    assert (vault.folder / "c.md").read_text().endswith("From a pipe.\n")
    assert cli("get-note", "c", "--vault", "..", cwd=vault.folder / "sub").out.endswith("From a pipe.\n")


@pytest.mark.slow
def test_each_command_prints_and_exits_as_it_does_alone(vault):
    shared = set(commands.list_commands(click.Context(commands))) - ALONE - {"watch"}
    assert {line.split()[0] for line in QUESTIONS} == shared
    for line in [*QUESTIONS, "get-note a >/dev/full", "get-note a >&-"]:
        assert in_shell(line, vault.folder / "sub") == in_shell(line, vault.folder / "sub", **ALONE_PLEASE), line
    assert in_shell("index", "/") == in_shell("index", "/", **ALONE_PLEASE)
    assert in_shell("state", "/", BACKSTORY_VAULT="tmp") == in_shell(
        "state", "/", BACKSTORY_VAULT="tmp", **ALONE_PLEASE
    )

    screens = set()
    for columns, environment in [(40, {}), (100, {}), (100, {"NO_COLOR": "1"}), (100, {"COLUMNS": "30"})]:
        screens.add(shown := in_terminal("search scans --limit 1", columns, **environment))
        assert shown == in_terminal("search scans --limit 1", columns, **environment, **ALONE_PLEASE)
    assert len(screens) == 4


@pytest.mark.slow
def test_a_closed_pipe_is_quiet(vault):
    vault.index({"long.md": "a line\n" * 100_000})
    for environment in ({}, ALONE_PLEASE):
        assert in_shell("get-note long | head -1; exit $PIPESTATUS", "/", **environment) == (0, b"a line\n", b"")


@pytest.mark.slow
def test_first_commands_at_once_start_one_process_which_ends_with_the_server(local, resident, cli):
    local.index(NOTES)
    local.graph.server_stop()
    with ThreadPoolExecutor(4) as pool:
        assert {ran.out for ran in pool.map(lambda _: cli("get-note", "a"), range(4))} == {NOTES["a.md"]}
    assert len(resident()) == 1
    cli("server", "stop")
    time.sleep(0.2)
    assert (resident(), local.graph.home.server.running()) == ([], None)

    assert cli("get-note", "a", env={"BACKSTORY_IDLE_SECONDS": "1"}).code == 0
    eventually(lambda: not resident() and not local.graph.home.server.running())


@pytest.mark.slow
def test_a_kill_at_any_moment_gives_the_answer_or_says_so(vault, resident, cli):
    chance, said = random.Random(1), []
    for turn in range(16):
        writes = turn % 2
        command = start("write", "log.md", f"line {turn}", "--append") if writes else start("get-note", "a")
        time.sleep(chance.uniform(0, 0.15))
        for process in resident():
            process.kill()
        out, err = command.communicate(timeout=60)
        if command.returncode:
            assert (command.returncode, "resident process ended" in err, bool(writes or out)) == (1, True, True)
        elif writes:
            said.append(f"line {turn}")
        else:
            assert out == vault.graph.get_note("a").text
        assert cli("index").code == 0
    lines = vault.graph.get_note("log").body.splitlines()
    assert (len(set(lines)), set(lines) >= set(said)) == (len(lines), True)


@pytest.mark.slow
def test_a_process_that_hangs_is_passed_by_and_writes_nothing_later(vault, resident, monkeypatch):
    monkeypatch.setattr("backstory.cli.client.SECONDS_TO_BE_TAKEN", 0.2)
    [process] = resident()
    process.suspend()
    with pytest.raises(Declined):
        Request("command", ["write", "late.md", "x"], (None, None)).result()
    process.resume()
    assert Request("command", ["get-note", "late.md"], (None, None)).result() == 1


@pytest.mark.slow
def test_a_new_install_replaces_it_under_watch(notes, resident, cli, tmp_path, monkeypatch):
    package = shutil.copytree(Path(backstory.__file__).parent, tmp_path / "backstory")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    notes.index(NOTES)
    watch = start("watch", "--no-embed")
    assert "Watching" in watch.stderr.readline()
    [old] = resident()
    code = package / "graph/view/lookup.py"
    code.write_text(code.read_text().replace("There is no note", "Nobody wrote"))
    assert "Nobody wrote" in cli("get-note", "x.md").err
    eventually(lambda: len(resident()) == 1 and old not in resident())

    notes.put({"x.md": "Seen."})
    eventually(lambda: cli("get-note", "x.md").out == "Seen.")
    watch.send_signal(signal.SIGINT)
    assert watch.wait(10) == 0


@pytest.mark.slow
def test_a_long_index_answers_questions_and_stops_at_ctrl_c(vault, cli):
    words = random.Random(1).choices(["otter", "queue", "amber", "kiln", "ledger", "harbour"], k=300_000)
    vault.put({f"n{n}.md": " ".join(words[n * 200 : n * 200 + 200]) for n in range(1500)})
    index = start("index")
    eventually(lambda: vault.graph.status().pending)
    assert "Käfka" in cli("search", "kafka").out
    assert index.poll() is None
    index.send_signal(signal.SIGINT)
    out, err = index.communicate(timeout=10)
    assert (index.returncode, out, "Stopped. Nothing is lost" in err) == (130, "", True)
    time.sleep(3)
    assert vault.graph.status().pending > 0
    assert cli("index", "--no-embed", "--json").json["notes"] == 1502


@pytest.mark.slow
def test_ctrl_c_calls_off_a_write_that_waits(vault, cli):
    with FileLock(vault.graph.home.folder / "writer.lock"):
        write = start("write", "never.md", "Never.")
        assert "Waiting" in write.stderr.readline()
        write.send_signal(signal.SIGINT)
        assert write.wait(10) == 130
    assert cli("index").code == 0
    assert not (vault.folder / "never.md").exists()


@pytest.mark.slow
def test_one_that_has_grown_gives_way_to_a_fresh_one_when_idle(vault, resident, cli):
    [grown] = resident()
    vault.index({"long.md": "a line of some length\n" * 40_000})
    assert cli("context", "length").code == 0
    eventually(lambda: grown not in resident())
    time.sleep(3)
    [fresh] = resident()
    assert (cli("get-note", "a").code, resident()) == (0, [fresh])


@pytest.mark.slow
def test_mcp_outlives_it(vault, resident):
    async def talk(call, tools):
        for process in resident():
            process.kill()
        assert (await call("get_note", note="a"))["path"] == "a.md"
        assert len(resident()) == 1
        vault.put({"new.md": "Saved in an editor."})
        with anyio.fail_after(30):
            while isinstance(await call("get_note", note="new"), str):
                await anyio.sleep(0.1)

    converse(talk)


def test_only_its_owner_can_reach_it(vault, resident, monkeypatch):
    folder = Path(address(identity())).parent.lstat()
    assert (folder.st_uid, stat.S_IMODE(folder.st_mode)) == (os.getuid(), 0o700)
    assert [link for link in resident()[0].net_connections("inet") if link.status == "LISTEN"] == []

    monkeypatch.setattr("os.getuid", lambda: 2**31 + os.getpid())  # the folder is then someone else's
    try:
        with pytest.raises(Declined) as raised:
            run_command(["get-note", "a"], start=True)
        assert raised.type is Declined
    finally:
        with suppress(OSError):
            Path(f"/tmp/backstory-{os.getuid()}").rmdir()
