"""What the tests of the local server share."""

import time

import psutil
from neo4j import GraphDatabase


def connect(address):
    return GraphDatabase.driver(address.uri, auth=(address.user, address.password))


def ask(address, query):
    """The first column of a query's answer."""
    with connect(address) as driver, driver.session() as session:
        return session.run(query).value()


def jvm(server):
    return psutil.Process(server.running().pid)


def keeper(server):
    return psutil.Process(int(eventually((server.folder / "keeper.pid").read_text)))


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result
