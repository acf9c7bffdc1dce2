"""`pytest --neo4j=container`: the shared servers run in Docker, on the image and settings of compose.yaml."""

import secrets
from pathlib import Path

import yaml
from testcontainers.community.neo4j import Neo4jContainer

from backstory import Address


def configured_container() -> Neo4jContainer:
    service = yaml.safe_load((Path(__file__).parents[1] / "compose.yaml").read_text())["services"]["neo4j"]
    container = Neo4jContainer(service["image"], password=secrets.token_hex(16))
    for name, value in service["environment"].items():
        if "${" not in str(value):
            container.with_env(name, str(value))
    container.ports["7687"] = ("127.0.0.1", None)  # Docker takes this, but `with_bind_ports` cannot say it
    return container


def start_container(request) -> Address:
    container = configured_container()
    container.start()
    request.addfinalizer(container.stop)
    return Address(container.get_connection_url(), container.username, container.password)
