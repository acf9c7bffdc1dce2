"""A vault follows one branch, and nothing that git does changes what it knew."""

import os
import shutil
import unicodedata

import pytest
from support import Notes, graph_contents, paths

from backstory import BackstoryError, NotFoundError

LINES = "".join(f"line {number}\n" for number in range(10))


def texts(notes, as_of=None):
    return {
        ref.path: notes.graph.get_note(ref.path, as_of=as_of).text for ref in notes.graph.list_notes(as_of=as_of).notes
    }


def said(run):
    return " ".join(run.notices)


@pytest.fixture
def upstream(notes, tmp_path):
    origin = Notes(tmp_path / "upstream")
    origin.commit({"plan.md": LINES}, "2025-01-01", "Begin")
    notes.git("clone", str(origin.folder), ".", at="2025-01-02")
    return origin


def test_a_rebase_leaves_the_past_as_it_was(notes, upstream):
    notes.commit({"redis.md": "Use Redis.", "plan.md": f"mine\n{LINES}"}, "2025-02-01")
    notes.index()
    upstream.commit({"news.md": "News."}, "2025-02-10")
    upstream.commit({"plan.md": f"{LINES}theirs\n"}, "2025-02-11")
    notes.git("pull", "--rebase", at="2025-06-01")
    notes.index()
    assert texts(notes, "2025-03") == {"redis.md": "Use Redis.", "plan.md": f"mine\n{LINES}", "news.md": "News."}
    assert texts(notes, "2025-06")["plan.md"] == f"mine\n{LINES}theirs\n"
    assert len(notes.graph.history("redis").layers) == 1


def test_a_look_at_another_branch_is_only_the_working_tree(notes):
    notes.commit({"a.md": "main"}, "2024-01-01")
    notes.git("branch", "idea")
    notes.commit({"b.md": "newer"}, "2024-03-01")
    notes.index()
    notes.git("switch", "idea")
    notes.commit({"a.md": "never merged"}, "2024-05-01")
    assert "follows main" in said(notes.index())
    assert texts(notes) == {"a.md": "never merged"}
    notes.git("switch", "main")
    assert notes.index().notices == []
    assert texts(notes, "2024-06") == texts(notes) == {"a.md": "main", "b.md": "newer"}
    reasons = [layer.reason for layer in notes.graph.history("a").layers]
    assert reasons == ["Working tree back on branch main", "Working tree on branch idea", "Edit"]


@pytest.mark.parametrize(("command", "reason"), [("checkout HEAD~", "detached"), ("reset --hard HEAD~", "reset to")])
def test_a_detached_head_or_a_reset_says_so(notes, command, reason):
    notes.commit({"a.md": "one"}, "2024-01-01")
    notes.commit({"a.md": "two"}, "2024-02-01")
    notes.index()
    notes.git(*command.split())
    notes.index()
    assert (texts(notes), texts(notes, "2024-03")) == ({"a.md": "one"}, {"a.md": "two"})
    assert reason in notes.graph.history("a").layers[0].reason


def test_the_branch_can_be_changed_and_is_followed_through_a_rename(notes):
    notes.commit({"a.md": "one"}, "2024-01-01")
    notes.index()
    notes.git("branch", "-m", "trunk")
    notes.commit({"a.md": "two"}, "2024-02-01", "On trunk")
    assert "now follows trunk" in said(notes.index())
    notes.git("switch", "-c", "next")
    notes.commit({"a.md": "three"}, "2024-03-01", "On next")
    with pytest.raises(NotFoundError, match="no local branch"):
        notes.index(branch="nxt")
    notes.index(branch="next")
    notes.index(rebuild=True)
    assert [layer.reason for layer in notes.graph.history("a").layers] == ["On next", "On trunk", "Edit"]
    assert notes.cypher("MATCH (v:Vault) RETURN v.branch") == [("next",)]


def test_a_vault_with_no_branch_yet_takes_the_one_that_holds_its_last_commit(notes):
    notes.commit({"a.md": "one"}, "2024-01-01")
    notes.index()
    notes.cypher("MATCH (v:Vault) REMOVE v.branch")
    notes.git("switch", "-c", "idea")
    notes.commit({"a.md": "never merged"}, "2024-02-01")
    assert "follows main" in said(notes.index())
    assert texts(notes, "2024-03") == {"a.md": "one"}


def test_a_later_commits_subject_is_not_shown_in_the_past(notes):
    notes.index({"deal.md": "Nearly signed."}, "2025-02-01")
    notes.commit({}, "2025-09-01", "Deal collapsed")
    notes.index()
    expected = graph_contents(notes)
    for _ in ("as recorded", "from a journal made from the graph"):
        [then], [now] = (notes.graph.history("deal", as_of=at).layers for at in ("2025-03", None))
        assert (then.reason, then.commit, then.author, now.reason, now.author) == (
            None,
            None,
            None,
            "Deal collapsed",
            "test",
        )
        assert notes.graph.changes(to="2025-03").added[0].reason is None
        notes.graph.home.journal.unlink()
        notes.index(rebuild=True)
        assert graph_contents(notes) == expected


def test_a_commit_from_a_dead_clock_takes_the_time_of_the_next(notes):
    for text, at in [("January", "2025-01-10"), ("later", "2001-01-01"), ("June", "2025-06-10")]:
        notes.commit({"a.md": text}, at)
    assert notes.index().layers == 3
    assert texts(notes, "2025-01") == {"a.md": "January"}


def test_a_shallow_clone_says_so_and_can_take_in_its_past(notes, tmp_path):
    origin = Notes(tmp_path / "origin")
    origin.commit({"old.md": LINES, "gone.md": "Gone."}, "2024-01-01", "Begin")
    origin.commit({"old.md": None, "a.md": LINES, "gone.md": None}, "2024-02-01", "Move")
    origin.commit({"b.md": "Bee."}, "2024-03-01", "Add")
    notes.git("clone", "--depth=1", f"file://{origin.folder}", ".")
    assert "shallow" in said(notes.index({"a.md": "By hand."}, reason="Hand"))
    id = notes.graph.get_note("a").id
    notes.git("fetch", "--unshallow")
    assert "`index(history='all')`" in said(notes.index())
    notes.index(history="all")
    assert [layer.reason for layer in notes.graph.history("a").layers] == ["Hand", "Move", "Begin"]
    assert (notes.graph.get_note("a").id, texts(notes, "2024-01")) == (id, {"old.md": LINES, "gone.md": "Gone."})
    assert (notes.index().notices, texts(notes)) == ([], {"a.md": "By hand.", "b.md": "Bee."})


@pytest.mark.parametrize("clean", ["tr a-z n-za-m", "echo version https://git-lfs.github.com/spec/v1; wc -c"])
def test_history_under_a_filter_is_reported_and_not_taken_for_the_text(notes, clean):
    notes.git("init", "-b", "main")
    notes.git("config", "filter.crypt.clean", clean)
    notes.commit({".gitattributes": "secret.md filter=crypt", "secret.md": "one", "open.md": "one"}, "2024-01-01")
    notes.commit({"secret.md": "second", "open.md": "two"}, "2024-02-01")
    assert "history of secret.md cannot be read" in said(notes.index())
    assert (notes.graph.get_note("secret@1").text, notes.graph.get_note("open@1").text) == ("second", "one")
    assert [(problem.path, problem.code) for problem in notes.index({"open.md": "3"}).problems] == [
        ("secret.md", "no_history")
    ]


def test_a_submodules_history_is_reported_and_its_ignore_rules_hold(notes, tmp_path):
    inner = Notes(tmp_path / "inner")
    inner.commit({"a.md": "one", ".gitignore": "diary.md"})
    notes.commit({"top.md": "top"})
    notes.git("-c", "protocol.file.allow=always", "submodule", "add", str(inner.folder), "sub")
    notes.commit({"sub/diary.md": "private"})
    run = notes.index()
    assert ("history of sub/ cannot be read" in said(run), paths(run.problems)) == (True, ["sub/"])
    assert texts(notes).keys() == {"top.md", "sub/a.md"}


def test_names_that_the_disk_spells_otherwise_are_one_note_each(notes):
    names = {"Plan.md": "plan.md", "caf\u00e9.md": unicodedata.normalize("NFD", "caf\u00e9.md")}
    for number in range(3):
        notes.commit({name: f"{name} {number}" for name in names})
        for in_git, on_disk in names.items():
            (notes.folder / in_git).rename(notes.folder / on_disk)
        run = notes.index()
        assert (run.notes, run.layers, run.deleted) == (2, 2, 0)
        notes.put(dict.fromkeys(names.values()))


@pytest.mark.parametrize("encoding", ["GBK", "ISO-8859-1", "UTF-16"])
def test_reasons_are_true_whatever_the_logs_encoding(notes, encoding):
    notes.commit({"a.md": "one"}, subject="Caf\u00e9")
    notes.git("config", "i18n.logOutputEncoding", encoding)
    notes.index()
    assert notes.graph.history("a").layers[0].reason == "Caf\u00e9"


def test_a_git_that_is_too_old_is_named(notes, tmp_path, monkeypatch):
    notes.commit({"a.md": "one"})
    cases = f'*--version) echo git version 2.30.2;; *diff-tree*) exit 129;; *) exec {shutil.which("git")} "$@";;'
    script = f'#!/bin/sh\ncase "$*" in {cases} esac\n'
    (tmp_path / "git").write_text(script)
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    with pytest.raises(BackstoryError, match=r"git 2\.30, and Backstory needs 2\.31"):
        notes.index()


def test_a_renamed_folder_keeps_its_history_and_notes_that_moved_in_are_pointed_out(fresh, tmp_path):
    repository = Notes(tmp_path / "repository")
    repository.commit({"doc/adr/a.md": "one", "drafts/b.md": LINES}, "2024-01-01", "Begin")
    repository.commit({"doc/adr/a.md": "two"}, "2024-02-01", "Revise")
    repository.commit({"doc/adr/a.md": None, "decisions/a.md": "two"}, "2024-03-01", "Rename the folder")
    repository.commit({"drafts/b.md": None, "decisions/b.md": LINES}, "2024-04-01", "Accept")
    notes = fresh(folder=repository.folder / "decisions")
    [notice] = notes.index().notices
    assert [layer.reason for layer in notes.graph.history("a").layers] == ["Revise", "Begin"]
    assert ("drafts/b.md" in notice, f"Vault({str(repository.folder)!r}, new=True)" in notice) == (True, True)


def test_a_branch_that_merged_main_first_does_not_enter_the_past(notes):
    notes.commit({"a.md": "main"}, "2025-01-01")
    notes.git("switch", "-c", "idea")
    notes.commit({"a.md": "idea"}, "2025-02-01")
    notes.git("switch", "main")
    notes.commit({"b.md": "bee"}, "2025-03-01")
    notes.index()
    notes.git("switch", "idea")
    notes.git("merge", "--no-edit", "main", at="2025-12-01")
    notes.git("switch", "main")
    notes.git("merge", "idea")
    notes.index()
    assert (texts(notes, "2025-06"), texts(notes, "2025-12")["a.md"]) == ({"a.md": "main", "b.md": "bee"}, "idea")


def test_a_commit_after_a_reset_has_nothing_of_the_dropped_one(notes):
    notes.commit({"a.md": "one", "k.md": "one"}, "2025-01-01")
    notes.commit({"a.md": "two", "bad.md": "oops"}, "2025-02-01")
    notes.index()
    notes.git("reset", "--hard", "HEAD~")
    notes.commit({"k.md": "two"}, "2025-04-01")
    notes.index()
    assert (texts(notes, "HEAD"), texts(notes, "2025-03")["a.md"]) == ({"a.md": "one", "k.md": "two"}, "two")
    assert "dropped" in notes.graph.history("a").layers[0].reason
