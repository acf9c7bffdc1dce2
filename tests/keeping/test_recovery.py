"""The graph and the journal each restore the other."""

from compression import zstd

import pytest
from support import Notes, graph_contents, note

from backstory import Graph, NotFoundError, RefusedError, ServerError, Vault
from backstory.graph.db.connection import too_old


@pytest.fixture
def lived_in(notes):
    return live_in(notes)


@pytest.fixture
def shared(team):
    return live_in(team)


def live_in(notes):
    notes.index({"a.md": "one", "b.md": note(follows="a", tags="x")}, "2024-01-01")
    notes.index({"a.md": "two"}, "2024-02-01", embed=True)
    return notes


@pytest.mark.parametrize(
    "damage",
    [
        "MATCH (n) DETACH DELETE n",
        "MATCH (n:Layer {number: 1}) DETACH DELETE n",
        "MATCH ()-[r:FOLLOWS]->() DELETE r",
        "MATCH (n:Vault) DELETE n",
    ],
)
def test_a_damaged_graph_comes_back_from_the_journal(lived_in, damage):
    expected = graph_contents(lived_in)
    lived_in.cypher(damage)
    run = lived_in.index(embed=True)
    assert (run.layers, run.embedded, "rebuilt from the journal" in run.notices[0]) == (0, 0, True)
    assert graph_contents(lived_in) == expected


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-9],
        lambda data: data + data[:30],
        lambda data: data + b"junk",
        lambda data: b"",
        lambda data: None,
    ],
    ids=["cut", "torn", "junk", "emptied", "deleted"],
)
def test_a_damaged_journal_comes_back_from_the_graph(lived_in, damage):
    expected = graph_contents(lived_in)
    journal = lived_in.graph.home.journal
    data = damage(journal.read_bytes())
    journal.unlink() if data is None else journal.write_bytes(data)
    assert lived_in.index().layers == 0
    lived_in.cypher("MATCH (n) DETACH DELETE n")
    lived_in.index()
    assert graph_contents(lived_in) == expected


def test_a_rebuild_does_not_trust_a_journal_that_has_rotted(lived_in):
    expected = graph_contents(lived_in)
    journal = lived_in.graph.home.journal
    data = bytearray(journal.read_bytes())
    data[len(data) // 2] ^= 0xFF
    journal.write_bytes(data)
    lived_in.index(rebuild=True)
    assert graph_contents(lived_in) == expected


def test_a_newer_format_is_refused(lived_in):
    lived_in.cypher("MATCH (v:Vault) SET v.format_version = 99")
    for attempt in (lived_in.index, lived_in.graph.list_notes):
        with pytest.raises(RefusedError, match="upgrade Backstory"):
            attempt()


def test_a_moved_folder_is_offered_its_history(shared, tmp_path):
    moved = shared.folder.rename(tmp_path / "moved")
    shared.graph.home.last_scan.unlink()  # `write` and `import` leave none
    with Vault(moved) as vault, pytest.raises(RefusedError, match=r"\)\.move\("):
        vault.index()
    shared.vault.move(moved)
    with Vault(moved) as vault:
        assert (vault.index().layers, vault.graph.get_note("a@1").text) == (0, "one")
        assert [known.vault for known in Vault.known().vaults] == [str(moved)]
        vault.remove()
    assert (Vault.known().vaults, (moved / "a.md").exists()) == ([], True)


def test_a_subfolder_means_its_vault_and_another_vault_is_refused(shared, tmp_path):
    shared.put({"sub/c.md": ""})
    with Vault(shared.folder / "sub") as vault:
        run = vault.index(embed=False)
    assert (run.notes, run.deleted, "inside the vault" in run.notices[0]) == (3, 0, True)
    with Vault(tmp_path) as other, pytest.raises(RefusedError, match="holds another vault"):
        other.index()


def test_someone_elses_database_is_left_alone(team):
    team.cypher("CREATE (:Note {title: 'theirs'})")
    with pytest.raises(RefusedError, match="not Backstory's"):
        team.index({"a.md": ""})
    assert team.cypher("MATCH (n) RETURN n.title") == [("theirs",)]


def test_two_machines_take_turns_and_a_reader_needs_no_folder(shared, team_server, tmp_path, monkeypatch):
    monkeypatch.setenv("BACKSTORY_HOME", str(tmp_path / "second-machine"))
    second = Notes(tmp_path / "copy")
    second.index({"a.md": "three", "b.md": note(follows="a", tags="x")}, join=True)
    with pytest.raises(RefusedError, match="has one writer"):
        shared.index({"a.md": "four"})
    shared.index(join=True)
    second.vault.close()
    with Graph.open(team_server) as reader:
        assert [reader.get_note(f"a@{number}").text for number in (1, 2, 3, 4)] == ["one", "two", "three", "four"]

    shared.cypher("MATCH (n:Chunk) DETACH DELETE n")
    with pytest.raises(RefusedError, match="latest journal"):
        second.index(join=True)
    shared.index()
    assert len(shared.graph.history("a").layers) == 4


def test_a_routed_address_works_and_a_wrong_password_is_one_line(shared, team_server, monkeypatch):
    monkeypatch.setenv("BACKSTORY_NEO4J_URI", team_server.uri.replace("bolt:", "neo4j:"))
    with Vault(shared.folder) as vault:
        assert vault.write("a.md", "routed").layer == 3
    monkeypatch.setenv("BACKSTORY_NEO4J_PASSWORD", "wrong-password")
    with Graph.open() as graph, pytest.raises(ServerError, match="BACKSTORY_NEO4J_PASSWORD"):
        graph.list_notes()


@pytest.mark.parametrize(
    ("agent", "old"), [("Neo4j/5.26.0", True), ("Neo4j/2026.05.1", True), ("Neo4j/2026.10.2", False)]
)
def test_which_servers_are_too_old(agent, old):
    assert too_old(agent) is old


@pytest.mark.slow
def test_forget_leaves_the_text_in_no_file(local, home):
    local.index({"secret.md": "The xylophonic password! " * 20, "b.md": note("stays", follows="secret")}, embed=True)
    local.index({"secret.md": "The xylophonic passphrase! " * 20})
    with pytest.raises(RefusedError, match="delete the file first"):
        local.vault.forget("secret")
    local.put({"secret.md": None})

    def holders():
        files = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
        journal = local.graph.home.journal
        files[journal] = zstd.decompress(files[journal])
        return [path for path, data in files.items() if b"xylophon" in data]

    assert len(holders()) > 1
    assert local.vault.forget("secret").layers == 3
    assert holders() == []
    with pytest.raises(NotFoundError):
        local.graph.history("secret")
    status = local.graph.status()
    assert (status.notes, status.pending, local.graph.why("b").missing) == (1, 0, ["secret"])
    assert local.graph.home.folder.stat().st_mode & 0o077 == 0
