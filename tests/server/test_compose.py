"""compose.yaml, as far as it can be checked without a Docker engine."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.request import urlopen

import pytest
import yaml
from server.servers import ask

from backstory.graph.server import configure
from backstory.graph.server.jars import LISTING

COMPOSE = Path(__file__).parents[2] / "compose.yaml"
SERVICE = yaml.safe_load(re.sub(r"\$\{\w+:-(\w+)\}", r"\1", COMPOSE.read_text()))["services"]["neo4j"]
SETTINGS = {  # as the image's entry point reads them
    name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_"): value
    for name, value in SERVICE["environment"].items()
    if name != "NEO4J_AUTH"
}
LOCAL = dict(re.findall(r"^([\w.]+)=(.*)", configure.SETTINGS.read_text(), re.M))


def test_it_is_the_local_servers_version_on_loopback_with_as_much_turned_off():
    version = SERVICE["image"].removeprefix("neo4j:").removesuffix("-community")
    assert f" org.neo4j:neo4j:{version}\n" in LISTING.read_text()
    assert all(port.startswith("127.0.0.1:") for port in SERVICE["ports"])
    off = {name for name, value in LOCAL.items() if value == "false" and re.search("report|fleet|telemetry|csv", name)}
    assert len(off) == 5
    assert {SETTINGS[name] for name in off} == {"false"}


@pytest.mark.slow
def test_neo4j_starts_with_its_settings_and_passes_its_health_check(spare_server, tmp_path, monkeypatch):
    """Neo4j refuses to start on a setting that it does not know."""
    settings = LOCAL | {name: value for name, value in SETTINGS.items() if "advertised" not in name}
    (tmp_path / "neo4j.conf").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
    monkeypatch.setattr(configure, "SETTINGS", tmp_path / "neo4j.conf")
    address = spare_server.start()
    assert ask(address, "SHOW SETTINGS 'server.memory.pagecache.size' YIELD value") == ["1.00GiB"]
    urlopen(SERVICE["healthcheck"]["test"][-1].replace("http://127.0.0.1:7474", address.http)).close()


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="docker-compose is not on the PATH")
@pytest.mark.parametrize(("password", "valid"), [("long-enough", True), ("", False)])
def test_it_is_valid_only_with_a_password(password, valid):
    environment = os.environ | {"BACKSTORY_NEO4J_PASSWORD": password}
    checked = subprocess.run(["docker-compose", "--file", COMPOSE, "config", "--quiet"], env=environment)
    assert (checked.returncode == 0) == valid


def test_the_test_container_can_be_configured(monkeypatch, recwarn):
    from container import configured_container

    monkeypatch.setattr("testcontainers.core.container.DockerClient", lambda **_: None)  # nothing is started
    assert configured_container().ports == {"7687": ("127.0.0.1", None)}
    assert not [warning for warning in recwarn if "testcontainers.neo4j" in str(warning.message)]
