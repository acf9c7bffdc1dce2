"""Outages, certificates and threads."""

import json
import random
import shutil
import socket
import ssl
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import psutil
import pytest
from msgspec.structs import replace
from serving import serving
from support import Notes, eventually, note, paths, use_server

from backstory import BackstoryError
from backstory.graph.db.connection import Connection
from backstory.graph.domain.progress import silent
from backstory.graph.server import LocalServer, configure, launch
from backstory.graph.server.files import ServerFiles


def serve(listener, handle):
    def accept():
        with suppress(OSError):
            while True:
                threading.Thread(target=handle, args=[listener.accept()[0]], daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()


def certified(folder):
    """A server's TLS context, with a new key and certificate for 127.0.0.1, written to `folder` as `key` and `pem`."""
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*make.split(), "-keyout", "key", "-out", "pem"], cwd=folder, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "pem", folder / "key")
    return context


def test_first_contact_waits_out_a_short_outage(shared_server):
    address, up_at = shared_server.start(), time.monotonic() + 0.7

    def pipe(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)

    def relay(client):
        with client, socket.create_connection(("127.0.0.1", int(address.uri.rpartition(":")[2]))) as server:
            if time.monotonic() > up_at:
                threading.Thread(target=pipe, args=[server, client], daemon=True).start()
                pipe(client, server)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        serve(listener, relay)
        with closing(Connection(replace(address, uri=f"bolt://127.0.0.1:{listener.getsockname()[1]}"))) as connection:
            connection.execute("RETURN 1")
    assert time.monotonic() > up_at


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
@pytest.mark.parametrize("scheme", ["bolt+s", "neo4j+s"])
def test_an_untrusted_certificate_is_named_and_the_error_is_all_of_stderr(cli, tmp_path, scheme):
    context = certified(tmp_path)

    def handshake(client):
        with suppress(OSError):
            context.wrap_socket(client, server_side=True).close()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        serve(listener, handshake)
        ran = cli(
            "list-notes", "--json", env={"BACKSTORY_NEO4J_URI": f"{scheme}://127.0.0.1:{listener.getsockname()[1]}"}
        )
    assert "self-signed certificate" in json.loads(ran.err)["error"]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_a_service_runs_on_an_outside_server_over_tls(tmp_path, monkeypatch, cli):
    certified(tmp_path)
    tls = [
        "server.bolt.tls_level=REQUIRED",
        "dbms.ssl.policy.bolt.enabled=true",
        "dbms.ssl.policy.bolt.client_auth=NONE",
    ]
    tls += ["dbms.ssl.policy.bolt.private_key=key", "dbms.ssl.policy.bolt.public_certificate=pem"]
    tls += [f"dbms.ssl.policy.bolt.base_directory={tmp_path}"]
    (tmp_path / "conf").write_text(configure.SETTINGS.read_text() + "\n".join(tls))
    monkeypatch.setattr(configure, "SETTINGS", tmp_path / "conf")
    (files := ServerFiles(tmp_path / "neo4j")).folder.mkdir()
    address = files.address(launch.spawn(files, silent, None).ports)
    try:
        eventually(lambda: files.has_logged(b"Started.") or not files.jvm.pid(), 120)
        use_server(monkeypatch, replace(address, uri=address.uri.replace("bolt:", "bolt+s:")))
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "pem"))
        (notes := Notes(tmp_path / "notes")).commit({"a.md": "Premise.", "b.md": note(follows="a")})
        with serving(notes.folder) as served:
            assert served.post("why", note="b").json()["notes"][0]["path"] == "a.md"
            writer = cli("token", "add", "w", "--write").out.strip()
            assert served.post("write", writer, path="c.md", text="Otters.").status_code == 200
            notes.commit({"d.md": "Pulled."})
            eventually(lambda: served.post("get_note", note="d.md").status_code == 200)
    finally:
        files.halt(timeout=0)


@pytest.mark.slow
def test_twenty_threads_share_a_graph_and_a_vault_through_restarts(local):
    local.index({"a.md": "Premise.", "b.md": note(follows="a")})
    done, answered = threading.Event(), set()

    def work(number):
        turn = 0
        while not done.wait(0.2):
            turn += 1
            try:
                if number % 5:
                    assert paths(local.graph.why("b").notes) == ["a.md"]
                else:
                    local.vault.write(f"n{number}.md", f"Turn {turn}.")
                    assert local.graph.get_note(f"n{number}").body == f"Turn {turn}.\n"
                answered.add(number)
            except BackstoryError as error:
                assert "run the command again" in str(error)

    def all_are_answered():
        answered.clear()
        eventually(lambda: len(answered) == 20 or any(worker.done() for worker in workers), 300)

    server = LocalServer(local.graph.home.server.folder)
    with ThreadPoolExecutor(20) as pool:
        workers = [pool.submit(work, number) for number in range(20)]
        try:
            for end in (server.stop, lambda: psutil.Process(server.running().pid).kill(), local.graph.server_stop):
                all_are_answered()
                end()
                server.start()
            all_are_answered()
        finally:
            done.set()
    assert [worker.exception() for worker in workers] == [None] * 20
    assert local.index().notes == 6


@pytest.mark.slow
def test_the_largest_note_is_stored_by_a_server_with_small_transactions(local, tmp_path, monkeypatch):
    (tmp_path / "conf").write_text(configure.SETTINGS.read_text() + "db.memory.transaction.max=250m\n")
    monkeypatch.setattr(configure, "SETTINGS", tmp_path / "conf")
    pick = random.Random(0)
    for rebuild in (False, True):
        text = "".join(f"{pick.randbytes(4).hex()}{pick.choice(' ' * 30 + chr(10))}" for _ in range(1_055_000))
        local.index({"big.md": text, "a.md": "Small."}, rebuild=rebuild)
        assert local.graph.get_note("big").text == text
        assert (
            text[-200:-100].split()[1]
            in local.graph.search(text[-200:-100].split()[1], mode="keyword").results[0].snippet
        )
    assert local.index({"big.md": None}).deleted == 1
