"""The main jobs on a Windows Python: this one, or one under Wine, with Backstory in it, named by WINDOWS_PYTHON."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import anyio
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from support import eventually, note

PYTHON = sys.executable if sys.platform == "win32" else os.environ.get("WINDOWS_PYTHON")
MAIN = ["-P", "-c", "from backstory.cli.main import main; main()"]
PIPES = {**dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE), "encoding": "utf-8"}
KILL = "import psutil, sys; psutil.Process(int(sys.argv[1])).kill()"

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not PYTHON, reason="there is no Windows Python")]


def spelled(path):
    return str(path) if sys.platform == "win32" else "Z:" + str(path).replace("/", "\\")


class Windows:
    def __init__(self, folder: Path, home: Path):
        self.folder = folder
        self.environment = os.environ | {"BACKSTORY_HOME": spelled(home), "BACKSTORY_VAULT": spelled(folder)}

    def start(self, *words):
        return subprocess.Popen([PYTHON, *MAIN, *words], env=self.environment, **PIPES)

    def run(self, *words):
        """Its output, or its failure. Under Wine a server keeps stderr open, so that is not read to its end."""
        out = (process := self.start(*words)).stdout.read()
        return process.stderr.buffer.read1().decode() if process.wait() else out

    def ask(self, *words):
        said = self.run(*words, "--json")
        assert said.startswith("{") and '"error"' not in said[:9], said
        return json.loads(said)

    @contextmanager
    def running(self, *words):
        process = self.start(*words, "--json")
        try:
            yield json.loads(process.stdout.readline())
        finally:
            process.kill()


@pytest.fixture
def windows(tmp_path, home):
    (folder := tmp_path / "Zoë's notes").mkdir()
    yield (made := Windows(folder, home))
    made.run("server", "stop")


def test_the_main_jobs(windows, home):
    (windows.folder / "東京.md").write_bytes(note("Redis lost scans in 東京.", tags="x").replace("\n", "\r\n").encode())
    (windows.folder / "kafka.md").write_text(note("Move the queue to Kafka.", follows="東京"), "utf-8")
    assert windows.ask("index")["embedded"] == 2
    assert windows.ask("search", "message", "broker")["results"][0]["path"] == "kafka.md"
    assert "東京.md" in windows.run("why", "kafka")

    assert windows.ask("write", "東京", "dropped", "--replace", "lost")["layer"] == 2
    assert (windows.folder / "東京.md").read_bytes().endswith("Redis dropped scans in 東京.\r\n".encode())
    assert "Windows allows no file" in windows.run("write", "nul.md", "Lost.")
    assert windows.ask("rename", "kafka", "sub/")["path"] == "sub/kafka.md"
    assert windows.ask("delete", "kafka")["deleted"]

    with windows.running("watch"):
        (windows.folder / "saved.md").write_text("Saved in an editor.")
        eventually(lambda: windows.run("get-note", "saved.md") == "Saved in an editor.")

    with windows.running("serve", "--port", "0") as served:
        headers = {"Authorization": f"Bearer {served['token']}"}
        assert (
            httpx2.post(f"{served['url']}/api/list_notes", headers=headers, trust_env=False, timeout=60).json()["total"]
            == 2
        )

    async def remember():
        server = StdioServerParameters(command=PYTHON, args=[*MAIN, "mcp", "--allow-write"], env=windows.environment)
        async with Client(stdio_client(server, errlog=subprocess.DEVNULL)) as client:
            return (await client.call_tool("write", {"path": "agent.md", "text": "Otters."})).structured_content

    assert anyio.run(remember)["path"] == "agent.md"

    killed = windows.ask("status")["server"]["pid"]
    subprocess.run([PYTHON, "-c", KILL, str(killed)], check=True, **PIPES)
    assert len(windows.ask("history", "東京")["layers"]) == 2
    assert windows.ask("forget", "sub/kafka.md", "--yes")["layers"] == 3
    assert windows.ask("server", "stop")["running"] is False
    assert windows.ask("list-notes")["total"] == 3
    windows.ask("vault", "remove", "--yes")
    assert list((home / "vaults").iterdir()) == []
