"""The JVM's ahead-of-time cache, in a cache folder of the test's own."""

import os
import shutil
from urllib.request import urlopen

import pytest
from server.servers import ask, eventually, jvm

from backstory.graph.domain.progress import silent
from backstory.graph.server import LocalServer
from backstory.graph.server.classpath import classpath
from backstory.graph.server.jars import fetch_jars
from backstory.graph.server.jvm import startup_cache
from backstory.ingest import rehearsal


@pytest.mark.slow
def test_it_is_built_once_clients_have_gone_and_holds_none_of_their_text(spare_server, tmp_path, monkeypatch):
    spare_server = LocalServer(spare_server.folder, lambda: rehearsal.COMMAND)
    shared = fetch_jars(silent)[0].parent
    shutil.copytree(
        shared,
        tmp_path / "Zoë's cache %20#1" / shared.name,
        ignore=lambda _, names: [name for name in names if not name.endswith(".jar")],
    )
    monkeypatch.setenv("BACKSTORY_CACHE", str(tmp_path / "Zoë's cache %20#1"))
    cache = startup_cache(classpath(silent))

    address = spare_server.start()
    ask(address, "CREATE (:Secret {text: 'rosebud-was-a-sled'})")
    assert not cache.with_name("rehearsal").exists()
    eventually(lambda: cache.exists() and not cache.with_name("rehearsal").exists(), 900)
    content = cache.read_bytes()
    assert b"rosebud-was-a-sled" not in content
    assert address.password.encode() not in content

    spare_server.stop()
    spare_server.start()
    urlopen(f"{address.http}/browser/guide.html").close()
    assert str(cache) in {mapping.path for mapping in jvm(spare_server).memory_maps()}

    spare_server.stop()
    cache.unlink()
    cache.write_bytes(content[:1_000_000] + os.urandom(len(content) - 1_000_000))
    assert ask(spare_server.start(), "MATCH (secret:Secret) RETURN count(secret)") == [1]
