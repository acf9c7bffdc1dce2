"""Git history as layers."""

import shutil
from datetime import UTC, datetime

import pytest

from backstory import BackstoryError, NotFoundError, Vault

LINES = "".join(f"line {number}\n" for number in range(10))


def reasons(notes, name):
    return [layer.reason for layer in reversed(notes.graph.history(name).layers)]


def test_commits_become_layers_and_can_be_asked_about(notes):
    first = notes.commit({"a.md": "one", "x.txt": "not a note"}, "2024-01-01", "Begin")
    notes.git("tag", "v1")
    notes.git("tag", "2030.1")
    bare = notes.commit({"x.txt": "still not"}, "2024-01-15")
    notes.commit({"a.md": "two"}, "2024-02-01", "Revise")
    notes.index({"a.md": "three"}, reason="By hand")
    assert reasons(notes, "a") == ["Begin", "Revise", "By hand"]
    oldest = notes.graph.history("a").layers[-1]
    assert (oldest.commit, oldest.valid_from) == (first, datetime(2024, 1, 1, 12, tzinfo=UTC))
    assert [notes.graph.get_note("a", as_of=when).text for when in (first[:8], bare, "v1", oldest.id, "HEAD")] == [
        *["one"] * 4,
        "two",
    ]
    assert notes.graph.get_note("a", as_of="2030.1").text == "one"
    assert notes.index().layers == 0
    with pytest.raises(NotFoundError, match="never recorded"):
        notes.graph.get_note("a", as_of=notes.commit({}))


def test_a_commit_lends_its_name_to_the_layer_that_came_first(notes):
    notes.commit({"a.md": LINES}, "2024-01-01", "Begin")
    notes.index({"a.md": None, "b.md": LINES + "more\n"})
    moved = notes.commit({}, subject="Move it")
    assert notes.index().layers == 0
    assert reasons(notes, "b") == ["Begin", "Move it"]
    assert notes.graph.history("b").layers[0].commit == moved

    notes.put({"b.md": LINES + "amended\n"})
    notes.git("commit", "-a", "--amend", "-m", "Amended")
    notes.commit({"b.md": "third"}, subject="Third")
    notes.commit({"b.md": "fourth"}, subject="Fourth")
    notes.index()
    assert reasons(notes, "b") == ["Begin", "Move it", "Amended", "Third", "Fourth"]


def test_a_rewritten_history_whose_old_commits_are_gone(notes):
    notes.commit({"a.md": "one", "b.md": "gone later"}, "2024-01-01")
    notes.index({"diary.md": "never committed"})
    shutil.rmtree(notes.folder / ".git")
    notes.commit({"a.md": "two", "b.md": None, ".gitignore": "diary.md"}, "2024-02-01", "Afresh")
    run = notes.index()
    assert (run.changed, run.deleted, reasons(notes, "a")) == (1, 1, ["Edit", "Afresh"])


def test_commit_times_only_move_forward(notes):
    for text, at in [("1", "2024-03-01"), ("2", "2024-01-01"), ("3", "2090-01-01"), ("4", "2024-06-01")]:
        notes.commit({"a.md": text}, at)
    notes.index()
    times = [f"{layer.valid_from:%m-%d %f}" for layer in reversed(notes.graph.history("a").layers)]
    assert times == ["03-01 000000", "03-01 000001", "06-01 000000", "06-01 000001"]


def test_a_merge_counts_once_with_the_reasons_and_authors_of_what_it_merged(notes):
    notes.commit({"a.md": "one"}, "2024-01-01", "Begin")
    notes.git("switch", "-c", "side")
    notes.commit({"0000-b.md": "draft"}, "2024-01-02", "Propose b", author="Ada")
    notes.commit({"0000-b.md": "final"}, "2024-01-02", "Finish b", author="Ada")
    notes.commit({"0000-b.md": None, "0007-b.md": "final, numbered"}, "2024-01-02", "Number b", author="Bo")
    notes.commit({"a.md": "two"}, "2024-01-03", "Revise a", author="Cy")
    notes.git("switch", "main")
    notes.git("merge", "--no-ff", "side", "-m", "Merge", at="2024-01-04")
    notes.index()
    assert reasons(notes, "a") == ["Begin", "Revise a"]
    [layer] = notes.graph.history("7").layers
    assert (layer.reason, layer.author, layer.recorded_at.day) == ("Propose b; Finish b; Number b", "Ada", 4)


@pytest.mark.parametrize(("history", "layers"), [("none", 1), ("2024-02-15", 2)])
def test_history_can_be_shortened(notes, history, layers):
    for month in (1, 2, 3):
        notes.commit({"a.md": str(month)}, f"2024-0{month}-01")
    assert notes.index(history=history).layers == layers
    notes.commit({"a.md": "later"})
    assert notes.index().layers == 1


def test_a_vault_may_be_a_subfolder_of_a_shallow_clone(notes, fresh, tmp_path):
    for text in "123":
        notes.commit({"docs/é a.md": text, "outside.md": text}, f"2024-0{text}-01")
    notes.git("clone", "--depth=2", f"file://{notes.folder}", str(tmp_path / "clone"))
    with fresh(folder=tmp_path / "clone/docs").vault as vault:
        assert vault.index(embed=False).notes == 1
        assert [layer.path for layer in vault.graph.history("é a").layers] == ["é a.md"] * 2


def test_a_repository_with_no_commits_is_a_plain_folder(notes):
    notes.git("init")
    assert notes.index({"a.md": "one"}).added == 1


def test_history_is_not_skipped_silently_when_git_is_missing(notes, monkeypatch):
    notes.commit({"a.md": "one"})
    monkeypatch.setenv("PATH", "")
    with pytest.raises(BackstoryError, match="git is not on the PATH"):
        notes.index()
    assert notes.index(history="none").added == 1


def test_a_clones_configuration_runs_nothing(notes, tmp_path):
    notes.commit({"a.md": "one", ".gitattributes": "*.md diff=evil filter=evil"})
    notes.commit({"a.md": "two"})
    ran = tmp_path / "ran"
    for key in (
        "core.fsmonitor",
        "core.pager",
        "diff.external",
        "diff.evil.textconv",
        "filter.evil.smudge",
        "gpg.program",
    ):
        notes.git("config", key, f"touch {ran}")
    notes.git("config", "log.showSignature", "true")
    assert notes.index().layers == 2
    assert not ran.exists()


def test_a_note_moved_before_its_first_commit_keeps_its_history(notes):
    notes.commit({"use.md": "---\nfollows: inbox/idea\n---\n"})
    notes.index({"inbox/idea.md": LINES, "scrap.md": "scrap"})
    notes.commit({"inbox/idea.md": None, "scrap.md": None, "accepted.md": LINES})
    run = notes.index()
    assert (run.added, run.renamed, run.deleted) == (0, 1, 1)
    assert [cause.path for cause in notes.graph.why("use").notes] == ["accepted.md"]


def test_files_that_a_commit_brings_during_a_run_are_not_taken_as_deleted(notes):
    notes.commit({"a.md": "one"})
    notes.index()

    def pull(*_):
        if not (notes.folder / "pulled.md").exists():
            notes.commit({"pulled.md": "new"})

    with Vault(notes.folder, progress=pull) as vault:
        run = vault.index(rebuild=True, embed=False)
    assert (run.added, run.deleted) == (1, 0)
