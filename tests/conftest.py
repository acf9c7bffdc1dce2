"""Every test gets a data folder of its own. Most share one real Neo4j that this run starts, emptied between tests."""

import os
import shutil
import signal
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from hypothesis import HealthCheck, settings
from support import Notes, run_cli, use_server

from backstory import Address, Vault
from backstory.cli import demo as demo_story
from backstory.graph.db.connection import Connection
from backstory.graph.homes.home import known_homes
from backstory.graph.server import LocalServer

settings.register_profile(
    "backstory", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("backstory")

for name in [name for name in os.environ if name.startswith("BACKSTORY_") and name != "BACKSTORY_CACHE"]:
    del os.environ[name]  # no test may reach a vault or a database of the developer's
os.environ["BACKSTORY_ALONE"] = "1"  # a resident process for each test's data folder would cost more than it saves
signal.signal(signal.SIGINT, signal.default_int_handler)  # or the children of a background job would ignore Ctrl-C


def pytest_addoption(parser):
    parser.addoption("--neo4j", choices=["local", "container"], default="local", help="where the shared servers run")


@pytest.fixture(scope="session")
def start_server(request, tmp_path_factory):
    """Starts a new, empty server that lasts for the run."""

    def start() -> Address:
        if request.config.getoption("--neo4j") == "container":
            from container import start_container

            return start_container(request)
        server = LocalServer(tmp_path_factory.mktemp("neo4j"))
        request.addfinalizer(server.stop)
        return server.start()

    return start


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    """The local server that `notes` vaults take turns on, since starting one for each test would take seconds."""
    server = LocalServer(tmp_path_factory.mktemp("neo4j"))
    yield server
    server.stop()


@pytest.fixture(scope="session")
def team_server(request, start_server):
    if request.config.getoption("--neo4j") == "container":
        return start_server()
    return request.getfixturevalue("shared_server").start()


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """The data folder. Local servers started in it are stopped afterwards."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("BACKSTORY_HOME", str(folder))
    yield folder
    monkeypatch.setenv("BACKSTORY_HOME", str(folder))
    for known in known_homes():
        if not known.server.folder.is_symlink():
            known.server.stop()


def empty(address):
    with closing(Connection(address)) as connection:
        connection.execute("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS")


@pytest.fixture
def fresh(shared_server, tmp_path_factory):
    """Makes an empty vault whose local server is the shared one, emptied. For tests that need several in turn."""
    made = []

    def make(like: Notes | None = None, folder: Path | None = None) -> Notes:
        if made:
            made.pop().vault.close()
        empty(shared_server.start())
        made.append(notes := Notes(folder or tmp_path_factory.mktemp("notes")))
        notes.graph.home.make()
        notes.graph.home.server.folder.symlink_to(shared_server.folder)
        if like:
            shutil.copytree(like.folder, notes.folder, dirs_exist_ok=True)
        return notes

    yield make
    for notes in made:
        notes.vault.close()


@pytest.fixture
def notes(fresh):
    """An empty vault on the shared local server. Do not stop or erase that."""
    return fresh()


@pytest.fixture
def team(team_server, tmp_path_factory, monkeypatch):
    """An empty vault on an outside server, which the environment names."""
    empty(team_server)
    use_server(monkeypatch, team_server)
    notes = Notes(tmp_path_factory.mktemp("notes"))
    yield notes
    notes.vault.close()


@pytest.fixture
def local(tmp_path):
    """An empty vault with a server of its own, as users have by default. Slower than `notes`."""
    notes = Notes(tmp_path / "notes")
    yield notes
    notes.vault.close()


@pytest.fixture(scope="session")
def built_demo(start_server, tmp_path_factory):
    address, home = start_server(), tmp_path_factory.mktemp("demo-home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BACKSTORY_HOME", str(home))
        use_server(patch, address)
        vault = demo_story.build(tmp_path_factory.mktemp("demo"))
    yield address, home, vault
    vault.close()


@pytest.fixture
def demo(built_demo, home, monkeypatch) -> Vault:
    """The demo vault, fully embedded and shared between tests: only read it. `cli` then talks to it."""
    address, demo_home, vault = built_demo
    use_server(monkeypatch, address)
    monkeypatch.setenv("BACKSTORY_HOME", str(demo_home))
    monkeypatch.setenv("BACKSTORY_VAULT", str(vault.folder))
    return vault


@pytest.fixture
def resident(home, monkeypatch):
    """Lets commands use a resident process, as users' do. It gives those of this data folder, and ends them after."""
    monkeypatch.delenv("BACKSTORY_ALONE")

    def running():
        found = (
            it
            for it in psutil.process_iter(["cmdline", "environ"])
            if "backstory.cli.resident" in (it.info["cmdline"] or ())
        )
        return [it for it in found if (it.info["environ"] or {}).get("BACKSTORY_HOME") == str(home)]

    yield running
    for process in running():
        process.kill()


@pytest.fixture
def cli():
    """Runs the real command in a process of its own: `cli("why", "a.md").json`, `.out`, `.err`, `.code`."""
    return run_cli


@pytest.fixture(scope="session")
def shared_data():
    """Real vaults, kept outside the repository."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir() or not shutil.which("git"):
        pytest.skip("the real vaults are not here")
    return folder
