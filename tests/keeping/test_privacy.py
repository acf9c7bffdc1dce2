"""What git ignores, what the settings ignore, and what was forgotten, all stay out."""

from compression import zstd

import pytest
from support import Notes, note, paths

from backstory import ConflictError, NotFoundError, RefusedError


def everything(notes):
    """All the text in the graph."""
    return str(notes.cypher("MATCH (n:!Vault) RETURN properties(n)"))


def listed(notes):
    return sorted(paths(notes.graph.list_notes().notes))


def test_git_ignored_notes_are_left_out_and_counted_unless_included(notes, tmp_path, monkeypatch):
    (tmp_path / "git").mkdir()
    (tmp_path / "git/ignore").write_text("global.md")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    notes.commit({"tracked.md": "Tracked."})
    notes.git("branch", "older")
    notes.commit({".gitignore": "private/\ntracked.md", "private/a.md": "xylophone", "private/b.md": "Bee."})
    assert "Left out 2 notes that git ignores" in notes.index({"global.md": "Mine."}).notices[0]
    with pytest.raises(RefusedError, match="git ignores it"):
        notes.vault.write("private/a.md", "More.", append=True)
    notes.git("switch", "older")
    notes.index()
    assert (listed(notes), "xylophone" in everything(notes)) == (["global.md", "tracked.md"], False)
    notes.git("switch", "main")
    notes.index({"backstory.toml": 'include = ["private/b.md"]'})
    assert listed(notes) == ["global.md", "private/b.md", "tracked.md"]


def test_a_vault_whose_whole_folder_is_ignored_is_a_plain_folder(fresh, tmp_path):
    Notes(tmp_path / "code").commit({".gitignore": "notes/", "notes/a.md": "Mine."})
    run = fresh(folder=tmp_path / "code/notes").index()
    assert (run.notes, run.notices) == (1, [])


def test_a_recorded_note_stays_until_it_is_ignored_and_returns_when_it_is_not(notes, tmp_path):
    notes.commit({"b.md": note(follows="a")})
    notes.index({"a.md": "xylophone one"})
    notes.index({"a.md": None, "private/a.md": "xylophone one"})
    assert (
        "Git ignores private/a.md"
        in notes.index({".gitignore": "private/", "private/a.md": "xylophone two"}).notices[0]
    )

    notes.index({"backstory.toml": 'ignore = ["private/"]'})
    assert "xylophone" not in everything(notes)
    with pytest.raises(NotFoundError):
        notes.graph.get_note("a@1")
    assert notes.vault.export(tmp_path / "log.jsonl").layers == 4

    notes.git("switch", "-c", "other")
    notes.index({"backstory.toml": None})
    assert "xylophone" not in everything(notes)
    notes.git("switch", "main")
    assert notes.index().layers == 0
    assert (notes.graph.get_note("a@1").text, paths(notes.graph.why("b").notes)) == ("xylophone one", ["private/a.md"])


def test_an_ignored_note_can_be_forgotten_with_its_file_in_place(team, tmp_path):
    team.index({"private/a.md": "xylophone", "a.md": "A namesake."})
    team.put({"backstory.toml": 'ignore = ["private/"]'})
    assert team.vault.forget("private/a").paths == ["private/a.md"]
    team.vault.export(tmp_path / "log.jsonl")
    assert ("xylophone" in (tmp_path / "log.jsonl").read_text(), listed(team)) == (False, ["a.md"])


@pytest.mark.slow
def test_a_forgotten_note_does_not_come_back_with_an_older_branch(local):
    local.commit({"secret.md": "xylophone one", "a.md": "Stays."}, "2024-01-01")
    local.git("switch", "-c", "older")
    local.commit({"secret.md": "xylophone, in a version never seen"}, "2024-01-02")
    local.git("switch", "main")
    local.commit({"secret.md": None}, "2024-02-01")
    local.index()
    local.vault.forget("secret")
    for place in ("older", "older~"):
        local.git("checkout", place)
        assert "Left out, as forgotten: secret.md." in local.index().notices
    local.git("switch", "main")
    local.index({"copy.md": "xylophone one", "secret.md": "Something new."})
    assert ("xylophone" in everything(local), listed(local)) == (False, ["a.md", "secret.md"])


class Teammate(Notes):
    """A clone on another machine, which has a data folder of its own."""

    def __init__(self, origin, folder, monkeypatch):
        origin.git("clone", str(origin.folder), str(folder))
        self.home = folder.with_name("home")
        with monkeypatch.context() as patch:
            patch.setenv("BACKSTORY_HOME", str(self.home))
            super().__init__(folder)


def test_a_teammate_keeps_no_copy_of_what_was_forgotten(team, tmp_path, monkeypatch):
    team.commit({"secret.md": "xylophone", "a.md": "Stays."})
    team.index()
    other = Teammate(team, tmp_path / "clone", monkeypatch)
    other.index(join=True)
    team.commit({"secret.md": None})
    team.vault.forget("secret")
    other.index()
    other.vault.close()
    journals = [file.read_bytes() for file in other.home.rglob("*.zst")]
    unpacked = [zstd.decompress(data) for data in journals]
    assert ([b"xylophone" in data for data in unpacked], "xylophone" in everything(team)) == ([False], False)


def test_an_outside_server_takes_commits_and_writes_but_no_working_tree(team, tmp_path, monkeypatch):
    team.commit({"a.md": "one", "b.md": "one"})
    behind = Teammate(team, tmp_path / "clone", monkeypatch)
    team.commit({"a.md": "two"})
    team.index({"draft.md": "xylophone"})
    run = behind.index({"b.md": "xylophone", "backstory.toml": 'ignore = ["a.md"]'}, join=True)
    assert (run.layers, "behind the server" in run.notices[0]) == (0, True)
    behind.commit({})
    assert behind.index().layers == 0
    with pytest.raises(ConflictError, match="not here as it is on the server"):
        behind.vault.write("a.md", "three")
    behind.vault.write("c.md", "Explicit.")
    behind.vault.close()
    assert (listed(team), team.graph.get_note("a").text) == (["a.md", "b.md", "c.md"], "two")
    assert "xylophone" not in everything(team)


def test_an_outside_server_gets_no_git_ignored_note_from_the_journal(team):
    team.index({"a.md": "Shared.", "private/b.md": "xylophone"})
    team.commit({".gitignore": "private/"})
    team.cypher("MATCH (n) DETACH DELETE n")  # the journal now meets an empty server, as when a team first shares it
    with pytest.raises(RefusedError, match="Git ignores private/b"):
        team.index()
    assert everything(team) == "[]"
    team.index({"backstory.toml": 'ignore = ["private/"]'})
    with pytest.raises(RefusedError, match="Git ignores private/b"):
        team.index({"backstory.toml": None})
    assert (listed(team), "xylophone" in everything(team)) == (["a.md"], False)


def test_one_clones_uncommitted_ignore_takes_nothing_from_the_team(team):
    team.commit({"a.md": "Shared.", "b.md": "Bee."})
    team.index()
    with pytest.raises(RefusedError, match="commit it"):
        team.index({"backstory.toml": 'ignore = ["a.md"]'})
    assert listed(team) == ["a.md", "b.md"]


def test_the_journal_keeps_an_ignored_note_when_a_teammate_has_written(team, tmp_path, monkeypatch):
    team.commit({"a.md": "one", "b.md": "Bee."}, "2025-01-01")
    team.commit({"a.md": "two"}, "2025-02-01")
    team.index()
    team.commit({"backstory.toml": 'ignore = ["a.md"]'}, "2025-03-01")
    team.index()
    other = Teammate(team, tmp_path / "clone", monkeypatch)
    other.index(join=True)
    other.vault.close()
    assert (team.index().notices, listed(team)) == ([], ["b.md"])
    team.commit({"backstory.toml": ""}, "2025-04-01")
    team.index()
    assert [team.graph.get_note("a", as_of=month).text for month in ("2025-01", "2025-04")] == ["one", "two"]


def test_a_note_that_is_no_longer_ignored_reaches_an_outside_server(team):
    team.commit({"a.md": "one", "b.md": "Bee.", "backstory.toml": 'ignore = ["a.md"]'})
    team.index()
    team.commit({"backstory.toml": ""})
    team.index()
    assert listed(team) == ["a.md", "b.md"]


def test_an_older_branch_that_lacks_an_ignore_rule_reveals_no_new_note(notes):
    notes.commit({"a.md": "One."})
    notes.git("branch", "older")
    notes.commit({".gitignore": "private/"})
    notes.index()
    notes.put({"private/new.md": "xylophone"})
    notes.git("switch", "older")
    notes.index()
    assert "xylophone" not in everything(notes)


@pytest.mark.slow
def test_a_forgotten_note_stays_out_under_another_name_and_in_a_merge(notes):
    secret = "The xylophone is hidden under the third stair."
    notes.commit({"s.md": secret, "a.md": "Stays."}, "2025-01-01")
    for branch, files in (("moved", {"s.md": None, "t.md": f"{secret}\nMore."}), ("edited", {"s.md": "xylophone!"})):
        notes.git("switch", "-c", branch, "main")
        notes.commit(files, "2025-02-01")
    notes.git("switch", "main")
    notes.index()
    notes.commit({"s.md": None}, "2025-03-01")
    notes.vault.forget("s.md")
    for command in (["switch", "moved"], ["switch", "main"], ["merge", "edited"]):
        notes.git(*command, check=False)
        notes.index()
    assert "xylophone" not in everything(notes)
