import msgspec
import pytest
from support import graph_contents, note, paths

from backstory import ConflictError, NotFoundError, RefusedError, UsageError, to_json


def files(notes):
    return sorted(path.relative_to(notes.folder).as_posix() for path in notes.folder.rglob("*.md"))


def changes(notes, name):
    return [(it.change, it.path, it.reason, it.author) for it in reversed(notes.graph.history(name).layers)]


def test_a_name_or_an_id_finds_the_note_and_a_path_is_taken_as_it_is(notes):
    notes.index({"d/use-postgres.md": "# Orders\n\n## Why\nLocks.\n", "d/plan.md": "1", "e/plan.md": "2"})
    id = notes.vault.write("use-postgres", set={"status": "done"}).id
    notes.vault.write(id, "Speed.", replace="Locks.")
    notes.vault.write("Orders", "Cost.", section="Why", append=True)
    assert notes.graph.get_note(id, section="why").text == "## Why\nSpeed.\nCost.\n"
    assert notes.graph.get_note(f"{id}-1").layer == 1
    assert paths(notes.graph.search(id, mode="keyword").results) == ["d/use-postgres.md"]
    for name, error in {"plan": UsageError, "use-postgres@1": UsageError, "0" * 16: NotFoundError}.items():
        with pytest.raises(error):
            notes.vault.write(name, "Lost.")
    with pytest.raises(NotFoundError, match="did you mean"):
        notes.vault.write("use-postgress", "a", replace="b")
    assert files(notes) == ["d/plan.md", "d/use-postgres.md", "e/plan.md"]

    assert notes.vault.write("use-postgres", "# Orders").layer == 5
    made = [notes.vault.write("orders", "A"), notes.vault.write("plan.md", "B")]
    assert paths([*made, notes.vault.write("use-postgres", "C", if_layer=0)]) == [
        "orders.md",
        "plan.md",
        "use-postgres.md",
    ]


def test_a_renamed_note_keeps_its_id_its_links_and_a_hand_edit(notes):
    notes.index({"a.md": "", "b.md": note(follows="a"), "taken.md": "Mine."})
    id = notes.graph.get_note("a").id
    assert notes.vault.rename("a", "new/c", reason="Tidy", author="me", if_layer=1).id == id
    notes.put({"new/c.md": b"By hand.\r\n", "unseen.md": "Mine too."})
    for path, error in {"taken.md": ConflictError, "unseen": ConflictError, "../x.md": RefusedError}.items():
        with pytest.raises(error):
            notes.vault.rename(id, path)
    with pytest.raises(ConflictError, match="at layer 3"):
        notes.vault.rename("c", "old/", if_layer=2)
    notes.vault.rename("c", "old/")
    assert (notes.folder / "old/c.md").read_bytes() == b"By hand.\r\n"
    assert files(notes) == ["b.md", "old/c.md", "taken.md", "unseen.md"]
    assert changes(notes, id)[1] == ("renamed", "new/c.md", "Tidy", "me")
    assert (paths(notes.graph.why("b").notes), notes.index().layers) == (["old/c.md"], 0)


def test_a_deleted_note_can_be_restored_and_is_not_taken_for_its_namesake(notes):
    notes.index({"a.md": "One.", "sub/a.md": "Other.", "b.md": note(follows="/a.md")})
    notes.put({"a.md": "By hand."})
    with pytest.raises(ConflictError):
        notes.vault.delete("a.md", if_layer=1)
    gone = notes.vault.delete("a.md", reason="Wrong", author="me", if_layer=2)
    assert (gone.path, gone.layer, gone.deleted, files(notes)) == ("a.md", 3, True, ["b.md", "sub/a.md"])
    assert changes(notes, gone.id)[-1] == ("deleted", "a.md", "Wrong", "me")
    assert [(it.path, it.because[0].how) for it in gone.stale] == [("b.md", "deleted")]
    assert msgspec.json.decode(to_json(gone), type=type(gone)) == gone
    for again in (lambda: notes.vault.delete("a.md"), lambda: notes.vault.write(gone.id, "x")):
        with pytest.raises(ConflictError, match="restore"):
            again()
    for name, error in {"nosuch": NotFoundError, "../b.md": RefusedError, "sub/": UsageError}.items():
        with pytest.raises(error):
            notes.vault.delete(name)
    notes.vault.restore(gone.id, if_layer=gone.layer)
    assert (notes.folder / "a.md").read_text() == "By hand."


def test_a_write_names_what_it_may_repeat_or_contradict_and_what_it_made_stale(notes):
    first = "We store orders in SQLite."
    rest = {"backup.md": note("Copy the file each night.", follows="db"), "tea.md": "Ann drinks green tea."}
    notes.index({"db.md": f"# Database\n\nThe team met on Monday. {first}", **rest}, embed=True)
    assert notes.vault.write("tides.md", "The harbour silts up each winter.").similar == []
    for text in (first, "Orders are not kept in SQLite."):
        assert [(it.path, it.snippet) for it in notes.vault.write("tides.md", text).similar] == [("db.md", first)]
    notes.vault.delete("tides")
    assert paths(notes.vault.write("db", "SQLite 3", replace="SQLite").stale) == ["backup.md"]
    assert notes.vault.write("db", "Tuesday", replace="Monday").stale == []
    newer = notes.vault.write("pg.md", "We store orders in Postgres.", set={"supersedes": "db"})
    assert (newer.similar, [it.because[0].how for it in newer.stale]) == ([], ["superseded"])


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["notes", "team"])
def test_committing_renames_and_deletes_adds_no_layer_and_a_rebuild_agrees(kind, request, cli):
    notes = request.getfixturevalue(kind)
    notes.commit({"a.md": "## Why\nOne.\n", "b.md": "Two.\n"}, "2025-01-01")
    notes.index()
    vault = ("--vault", notes.folder)
    assert cli("rename", "a", "c.md", "--reason", "Tidy", *vault).out == "c.md is at layer 2.\n"
    assert cli("delete", "b", "--if-layer", 1, "--json", *vault).json["deleted"]
    notes.commit({})
    assert notes.index().layers == 0
    cli("write", "c", "Three.", "--section", "Why", "--replace", "One.", *vault)
    assert cli("get-note", "c", "--section", "Why", *vault).out == "## Why\nThree.\n"
    notes.index(embed=True)
    before = graph_contents(notes)
    notes.index(rebuild=True)
    assert graph_contents(notes) == before
