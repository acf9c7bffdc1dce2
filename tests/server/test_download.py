"""Downloads, from a Maven repository on loopback that misbehaves on request."""

import hashlib
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from backstory.graph.domain.errors import ServerError
from backstory.graph.domain.progress import silent
from backstory.graph.server import jars as jars_module
from backstory.graph.server.jars import discard_damaged, fetch_jars

JARS = {
    "org.example:plain:1.0": ("/org/example/plain/1.0/plain-1.0.jar", b"plain" * 9000),
    "org.example:native:2.0:linux": ("/org/example/native/2.0/native-2.0-linux.jar", b"native" * 9000),
}
FILES = dict(JARS.values())
PLAIN = next(iter(FILES))


class Repository(BaseHTTPRequestHandler):
    def do_GET(self):
        fault = self.server.faults.pop() if self.path == PLAIN and self.server.faults else None
        if self.path not in FILES or fault == "missing":
            self.send_error(404)
            return
        if isinstance(fault, int):
            self.send_response(fault)
            self.send_header("Retry-After", formatdate(time.time() + 1, usegmt=True) if fault == 429 else "0")
            self.send_header("Content-Length", "0")
            self.end_headers()
            return
        self.server.served.append(self.path)
        content = FILES[self.path]
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write({"cut": content[:20000], "corrupt": content.upper()}.get(fault, content))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def repository(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Repository) as server:
        server.faults, server.served = [], []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("BACKSTORY_MAVEN_MIRROR", f"http://me:hunter2@127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("BACKSTORY_CACHE", str(tmp_path / "cache"))
        yield server
        server.shutdown()


@pytest.fixture
def listing(tmp_path, repository):
    path = tmp_path / "jars.txt"
    path.write_text("".join(f"{hashlib.sha256(content).hexdigest()} {name}\n" for name, (_, content) in JARS.items()))
    return path


def fetched(listing, progress=silent):
    return [jar.read_bytes() for jar in fetch_jars(progress, listing)]


def test_jars_are_downloaded_once_with_progress(repository, listing):
    reports = []
    for _ in range(2):
        assert fetched(listing, lambda *report: reports.append(report[1:])) == list(FILES.values())
    assert sorted(repository.served) == sorted(FILES)
    assert reports == [(0, 2), (1, 2), (2, 2)]


def test_downloads_at_once_share_the_work(repository, listing):
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(fetched, [listing] * 4)) == [list(FILES.values())] * 4
    assert sorted(repository.served) == sorted(FILES)


@pytest.mark.parametrize("fault", ["cut", "corrupt", "missing", 429, 503])
def test_a_passing_fault_is_retried(repository, listing, fault):
    repository.faults = [fault]
    assert fetched(listing) == list(FILES.values())


@pytest.mark.parametrize("fault", ["cut", "corrupt", "missing"])
def test_a_lasting_fault_is_one_line_and_the_next_run_finishes(repository, listing, tmp_path, fault):
    repository.faults = [fault] * 10
    with pytest.raises(ServerError, match=r"^Could not download org\.example:plain:1\.0 [^\n]*$") as raised:
        fetched(listing)
    assert "hunter2" not in str(raised.value)
    assert not list((tmp_path / "cache").rglob("*plain*"))
    repository.faults = []
    assert fetched(listing) == list(FILES.values())


def test_a_jar_damaged_on_disk_is_fetched_again(listing):
    jars = fetch_jars(silent, listing)
    assert not discard_damaged(jars, listing)
    jars[0].write_bytes(b"")
    assert discard_damaged(jars, listing)
    assert fetched(listing) == list(FILES.values())


@pytest.mark.parametrize(("status", "cure", "tries"), [(401, "Check the login", 1), (503, "busy or down", 5)])
def test_a_refusal_and_an_outage_are_told_apart_and_only_one_is_waited_for(
    repository, listing, monkeypatch, status, cure, tries
):
    monkeypatch.setattr(jars_module, "BACKOFF_SECONDS", 0.02)
    repository.faults, began = [status] * 10, time.monotonic()
    with pytest.raises(ServerError, match=f"HTTP {status}.*{cure}"):
        fetched(listing)
    assert (10 - len(repository.faults), status == 401 or time.monotonic() - began > 0.25) == (tries, True)
