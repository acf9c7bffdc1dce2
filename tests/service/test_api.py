"""`serve`, its tokens, and its clients."""

import os
import select
import shlex
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import anyio
import httpx2
import pytest
from filelock import FileLock
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from serving import serving
from support import converse, eventually, note

from backstory import to_json
from backstory.cli import web
from backstory.cli.api.operations import OPERATIONS, WRITING
from backstory.cli.service import gate

NOTES = {
    "a.md": note("Scans wait in Redis.", project="p", causal_chain_id="q"),
    "b.md": note("Use Kafka.", follows="a"),
}
ROUTES = [
    *(f"/api/{name}" for name in OPERATIONS),
    *(f"/page/{name}" for name in web.QUESTIONS),
    "/mcp",
    "/openapi.json",
]


@pytest.fixture
def served(notes):
    notes.index(NOTES, "2025-01-01")
    notes.index({"a.md": NOTES["a.md"] + "It is quick.\n"}, "2025-02-01", embed=True)
    with serving(notes.folder) as service:
        yield service


def add_token(cli, *words):
    return cli("token", "add", *words, "--json").json["token"]


def test_tokens_decide_who_reads_and_who_writes(served, notes, cli):
    assert served.post("why", note="b", as_of="2025-01").content == to_json(notes.graph.why("b", as_of="2025-01"))
    writer = add_token(cli, "build bot", "--write")
    assert writer not in notes.graph.home.tokens.read_text()
    assert served.post("write", writer, path="c.md", text="Otters.").json()["layer"] == 1
    assert (notes.folder / "c.md").read_text().endswith("Otters.\n")
    assert served.post("history", note="c").json()["layers"][0]["author"] == "build bot"
    assert served.post("write", writer, path="c.md", text="No.", if_layer=0).status_code == 409

    writes = {name: {"note": "a@1"} for name in WRITING} | {"write": {"path": "d.md"}, "summarize": {"out": "d.md"}}
    assert {served.post(name, **given).status_code for name, given in writes.items()} == {403}
    for name, given in [("write", {"path": "c.md", "minor": True}), ("summarize", {"command": "true"})]:
        assert "unknown field" in served.post(name, writer, **given).json()["error"]
    assert {served.post(name, writer).status_code for name in ("forget", "prune", "export", "eval", "index")} == {404}
    assert str(notes.folder) not in served.post("status").text

    assert cli("token", "remove", "build bot").code == 0
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": f"Bearer {writer}"}):
        answers = [
            served.client.request("GET" if "json" in route else "POST", route, headers=headers) for route in ROUTES
        ]
        assert {(answer.status_code, answer.json()["code"]) for answer in answers} == {(401, "unauthorized")}
    assert served.client.get("/").status_code == 200


@pytest.mark.slow
def test_refusals_are_quick_and_clear(served, notes, cli):
    def post(content=b"{}", path="/api/state", **headers):
        answer = served.client.post(
            path, content=content, headers={"Authorization": f"Bearer {served.token}", **headers}
        )
        return answer.status_code, answer.json().get("code")

    assert post(Origin=served.url) == post(b"") == (200, None)
    assert post(Origin="https://other.example") == post(**{"Sec-Fetch-Site": "cross-site"}) == (403, "forbidden")
    assert {post(body) for body in (b"[]", b"{", b"\xff", b'{"limit": 0}', b'{"x": 1}', b"[" * 9999)} == {
        (400, "usage")
    }
    assert post(b'{"note": "z.md"}', "/api/get_note") == (404, "not_found")
    assert post(b'{"query": "CREATE (n)"}', "/api/cypher") == (422, "refused")
    assert post(b" " * (gate.MOST_BYTES + 1)) == post(iter([b" " * gate.MOST_BYTES] * 2)) == (413, "too_large")

    head = f"POST /api/state HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {served.token}\r\nContent-Length: 9\r\n\r\n"
    stalled = [
        socket.create_connection(("127.0.0.1", served.client.base_url.port))
        for _ in range(gate.MOST_AT_WORK + gate.MOST_WAITING + 20)
    ]
    for connection in stalled:
        connection.sendall(head.encode())
    assert select.select(stalled, [], [], 20)[0], "none was refused"
    assert post() == (429, "busy")
    for connection in stalled:
        connection.close()
    eventually(lambda: post() == (200, None), 10)

    writer = add_token(cli, "w", "--write")
    for path in ("a.md/x.md", "x" * 300):
        refused = served.post("write", writer, path=path, text="No.")
        assert (refused.status_code, str(notes.folder) in refused.text) == (422, False)
    assert served.post("state", as_of="x" * 200_000).status_code == 400
    with FileLock(notes.graph.home.folder / "writer.lock"):
        assert served.post("write", writer, path="late.md", text="Late.").json()["code"] == "timeout"
    assert served.post("write", writer, path="next.md", text="Next.").status_code == 200
    assert not (notes.folder / "late.md").exists()


@pytest.mark.slow
def test_commands_print_the_same_through_a_service(served, cli, tmp_path):
    remote = {
        "BACKSTORY_URL": served.url,
        "BACKSTORY_TOKEN": add_token(cli, "w", "--write"),
        "BACKSTORY_HOME": str(tmp_path),
    }
    lines = ["search redis --limit 1", "search redis --level project", "why b", "after a --format mermaid", "path a b"]
    lines += ["get-note a@1", "history a --json", "diff a 1 2", "changes --from 2025", "changes --field project"]
    lines += ["trace redis", "context redis", "chain q", "timeline", "list-projects", "stale", "check", "summarize"]
    for line in [*lines, "cypher 'RETURN $x AS x' --param x=1", "get-note z.md", "state --since yesterdy --json"]:
        assert cli(*shlex.split(line), env=remote) == cli(*shlex.split(line)), line
    assert cli("write", "c", "Otters.", "--set", "n=[1, 2]", "--json", env=remote).json["path"] == "c.md"
    for line in ("index", "forget a", "write a x --minor", "why b --format html"):
        assert "does not offer" in cli(*line.split(), env=remote).err
    assert "token is wrong" in cli("state", env=remote | {"BACKSTORY_TOKEN": "x"}).err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_agents_use_it_directly_or_through_mcp(served, notes, cli, monkeypatch):
    writer = add_token(cli, "agent", "--write")

    async def write(token):
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False) as http,
            Client(streamable_http_client(f"{served.url}/mcp", http_client=http)) as client,
        ):
            assert (await client.call_tool("why", {"note": "b"})).structured_content["notes"][0]["path"] == "a.md"
            return not (await client.call_tool("write", {"path": "c.md", "text": "Otters."})).is_error

    assert (anyio.run(write, served.token), anyio.run(write, writer)) == (False, True)
    assert notes.graph.history("c").layers[0].author == "agent"

    async def talk(call, tools):
        assert (await call("get_note", note="c"))["body"] == "Otters.\n"
        assert "`history c` lists" in await call("get_note", note="c@9")
        assert "no tool 'write'" in await call("write", path="d.md", text="No.")

    monkeypatch.setenv("BACKSTORY_URL", served.url)
    monkeypatch.setenv("BACKSTORY_TOKEN", writer)
    converse(talk)


@pytest.mark.slow
def test_a_vault_with_a_git_ignored_note_is_not_served(notes, cli):
    notes.commit({"a.md": "Shared.", ".gitignore": "private/\n"})
    with serving(notes.folder) as served:
        assert served.post("get_note", note="a").status_code == 200
        writer = add_token(cli, "w", "--write")
        assert served.post("write", writer, path="private/idea.md", text="No.").json()["code"] == "refused"
        assert served.post("rename", writer, note="a", path="private/").json()["code"] == "refused"
        call = {"name": "write", "arguments": {"path": "private/idea.md", "text": "No."}}
        headers = {"Authorization": f"Bearer {writer}", "Accept": "application/json"}
        asked = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        assert "Git ignores" in served.client.post("/mcp", json=asked, headers=headers).text
        notes.vault.write("private/diary.md", "Secret.")
        refused = served.post("search", query="secret")
        assert (refused.json()["code"], "diary" in refused.text) == ("withheld", False)
        assert "private/diary.md" in cli("serve", "--port", "0").err

        notes.put({"backstory.toml": 'ignore = ["private/"]\n'})
        eventually(lambda: served.post("get_note", note="a").status_code == 200)
        assert "Secret" not in served.post("search", query="secret", all_time=True).text


@pytest.mark.slow
def test_twenty_clients_beside_a_writer_get_no_error(served, cli):
    writer, done = add_token(cli, "w", "--write"), threading.Event()
    asks = [("search", {"query": "redis"}), ("why", {"note": "b"}), ("history", {"note": "a"}), ("state", {})]

    def ask(number):
        statuses = set()
        while not done.is_set():
            name, given = asks[(number := number + 1) % len(asks)]
            statuses.add(served.post(name, **given).status_code)
        return statuses

    with ThreadPoolExecutor(20) as pool:
        readers, until = pool.map(ask, range(20)), time.monotonic() + 10
        try:
            while time.monotonic() < until:
                assert served.post("write", writer, path="a.md", text=f"{time.time()}", append=True).status_code == 200
        finally:
            done.set()
        assert list(readers) == [{200}] * 20


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(served, cli, tmp_path):
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{served.url}/openapi.json"]
    command += ["-H", f"Authorization: Bearer {add_token(cli, 'fuzz', '--write')}", "--seed", "1"]
    command += ["--checks", "not_a_server_error,response_schema_conformance,status_code_conformance"]
    command += ["--phases", "fuzzing", "--max-examples", os.environ.get("FUZZ_EXAMPLES", "20")]
    done = subprocess.run([*command, "--suppress-health-check", "all"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-20_000:]
