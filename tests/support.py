"""What tests use to make vaults and to run the command."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters

from backstory import Vault

BACKSTORY = str(Path(sys.executable).with_name("backstory"))


def use_server(monkeypatch, address):
    monkeypatch.setenv("BACKSTORY_NEO4J_URI", address.uri)
    monkeypatch.setenv("BACKSTORY_NEO4J_USER", address.user)
    monkeypatch.setenv("BACKSTORY_NEO4J_PASSWORD", address.password)


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)


def run_cli(*arguments, input="", env=None, cwd=None) -> Ran:
    command = [BACKSTORY, *map(str, arguments)]
    done = subprocess.run(command, input=input, env=os.environ | (env or {}), cwd=cwd, capture_output=True, text=True)
    assert "Traceback" not in done.stderr, done.stderr
    return Ran(done.returncode, done.stdout, done.stderr)


def note(body="", **fields):
    """A note's text: `note("Body", follows="a")`."""
    header = "".join(f"{key}: {value}\n" for key, value in fields.items())
    return f"---\n{header}---\n{body}\n" if fields else f"{body}\n"


def paths(refs):
    return [ref.path for ref in refs]


class Notes:
    """A folder, and the vault on it."""

    def __init__(self, folder: Path):
        folder.mkdir(exist_ok=True)
        self.folder = folder
        self.vault = Vault(folder)
        self.graph = self.vault.graph

    def put(self, files):
        """Write files from `{path: text or bytes}`; None deletes."""
        for path, text in files.items():
            file = self.folder / path
            if text is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(text if isinstance(text, bytes) else text.encode())

    def index(self, files=None, at=None, *, embed=False, **options):
        self.put(files or {})
        return self.vault.index(at=at, embed=embed, **options)

    def git(self, *arguments, at=None, check=True):
        who = {f"GIT_{role}_{what}": "test" for role in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
        when = {"GIT_COMMITTER_DATE": f"{at}{'' if 'T' in at else 'T12:00:00'}Z"} if at else {}
        environment = os.environ | who | when | {"GIT_CONFIG_GLOBAL": os.devnull}
        done = subprocess.run(["git", *arguments], cwd=self.folder, env=environment, check=check, capture_output=True)
        return done.stdout.decode().strip()

    def commit(self, files, at=None, subject="Edit", author="test"):
        if not (self.folder / ".git").exists():
            self.git("init", "-b", "main")
        self.put(files)
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", subject, f"--author={author} <test>", at=at)
        return self.git("rev-parse", "HEAD")

    def cypher(self, query, **parameters):
        """Rows as tuples. This can write, as anyone in Browser can."""
        with self.graph.connection.session() as session:
            return [tuple(record) for record in session.run(f"CYPHER 25 {query}", parameters)]


def graph_contents(notes):
    """Every node and edge that the log derives, as sorted text."""
    named = "coalesce({0}.id, {0}.sha, {0}.note_id + {0}.key + toString({0}.valid_from), {0}.key)"
    nodes = notes.cypher("MATCH (n:!Vault&!LedgerPage) RETURN labels(n), properties(n)")
    edges = notes.cypher(f"MATCH (a)-[r]->(b) RETURN {named.format('a')}, type(r), properties(r), {named.format('b')}")
    return sorted(
        [f"{sorted(labels)} {sorted(properties.items())}" for labels, properties in nodes]
        + [f"{a} {kind} {sorted(properties.items())} {b}" for a, kind, properties, b in edges]
    )


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def converse(talk, *flags):
    async def run():
        async with Client(
            StdioServerParameters(command=BACKSTORY, args=["mcp", *map(str, flags)], env=dict(os.environ))
        ) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return result.content[0].text if result.is_error else result.structured_content

            await talk(call, {tool.name: tool for tool in (await client.list_tools()).tools})

    anyio.run(run)
