"""One vault under measurement, and the ways to drive Backstory and qmd on it."""

import os
import random
import shutil
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from timing import run, timed

from backstory import Vault
from backstory.graph.homes.home import known_homes

BACKSTORY = Path(sys.executable).with_name("backstory")


class Bench:
    def __init__(self, name, data, work, peers, first_indexes):
        self.first_indexes = first_indexes
        self.name, self.work, self.peers, self.qmd = name, work, peers, peers.get("qmd")
        self.folder = work / name
        self.pick = random.Random(time.time())  # fresh notes and queries each run, so that nothing is tuned to them
        self.qmd_environment = os.environ | {"HOME": str(work / f"qmd-{name}")}
        if not self.folder.exists():
            if name == "vba":
                shutil.unpack_archive(data / "vba-docs.tar.xz", self.folder)
            else:
                run("git", "clone", data / f"{name}.bundle", self.folder)
            if name == "eips":
                (self.folder / "backstory.toml").write_text('[fields]\nfollows = ["requires"]\naliases = ["eip"]\n')
        self.files = sorted(self.folder.rglob("*.md"))

    def cli(self, *words):
        """`check` is the one command that may fail, as it does when a note has an error."""
        return timed(lambda: run(BACKSTORY, *words, "--vault", self.folder, check=words[0] != "check"))

    def peer(self, *words):
        return timed(lambda: run(self.qmd, *words, env=self.qmd_environment)) if self.qmd else None

    def servers(self):
        return [found.pid for home in known_homes() if home.source == self.folder and (found := home.server.running())]

    def edit(self):
        with self.pick.choice(self.files).open("a") as file:
            file.write(f"\nAn edit, {self.pick.random()}.\n")

    def rows(self, query):
        with Vault(self.folder) as vault, vault.graph.connection.session() as session:
            return session.run(query).values()

    def queries(self, count):
        titles = [title for [title] in self.rows("MATCH (n:Note) RETURN n.title")]
        return [
            " ".join(title.replace(".", " ").replace('"', "").split()[:4]).strip("-")
            for title in self.pick.choices(titles, k=count)
        ]

    @contextmanager
    def mcp(self, command, *arguments, env=None):
        server = StdioServerParameters(
            command=str(command), args=list(map(str, arguments)), env=env or dict(os.environ)
        )
        with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

            def call(tool, **given):
                result = portal.call(client.call_tool, tool, given)
                assert not result.is_error, result.content

            yield call
