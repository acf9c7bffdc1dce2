import pytest

from backstory.graph.server import LocalServer


@pytest.fixture
def spare_server(tmp_path):
    """A server of the test's own, not yet started, in a folder whose name is hard on Java and on URLs."""
    server = LocalServer(tmp_path / "Zoë's 東京 notes %20#1")
    yield server
    server.stop()
