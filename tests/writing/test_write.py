from concurrent.futures import ThreadPoolExecutor

import pytest
from support import graph_contents, note, paths

from backstory import ConflictError, RefusedError, UsageError

HEADER = "---\n# who decided\nzeta: 1  # keep me\ndate: 2025-3-1\nstatus: draft\n---\n"


def texts(notes, name):
    return [notes.graph.get_note(f"{name}@{layer.number}").body for layer in reversed(notes.graph.history(name).layers)]


def test_a_new_note_is_dated_typed_and_searchable(notes):
    fields = {"confidence": 0.4, "sources": ["a", "b, c"], "code": "007"}
    written = notes.vault.write("ideas/tides", "The harbour silts up.", set=fields, at="2025-03-01", reason="Saw it")
    assert (written.path, written.layer, written.date) == ("ideas/tides.md", 1, "2025-03-01")
    assert notes.graph.get_note("tides").frontmatter.items() >= fields.items()
    found = notes.graph.search("sediment in the port", mode="semantic")
    assert (paths(found.results), found.pending) == (["ideas/tides.md"], 0)
    assert notes.index().layers == 0


def test_only_the_line_asked_for_changes(notes):
    notes.index({"a.md": ("\ufeff" + HEADER + "Body\n").replace("\n", "\r\n")})
    (notes.folder / "a.md").chmod(0o640)
    notes.vault.write("a.md", set={"Status": "final"})
    expected = ("\ufeff" + HEADER + "Body\n").replace("draft", "final").replace("\n", "\r\n")
    assert (notes.folder / "a.md").read_bytes() == expected.encode()
    assert (notes.folder / "a.md").stat().st_mode & 0o777 == 0o640


def test_new_text_keeps_the_header_and_a_hand_edit_is_kept(notes):
    notes.index({"a.md": HEADER + "one\n"})
    notes.put({"a.md": HEADER + "by hand\n"})
    notes.vault.write("a.md", "two")
    notes.vault.write("a.md", "three", append=True)
    assert texts(notes, "a.md") == ["one\n", "by hand\n", "two\n", "two\nthree\n"]
    assert notes.graph.get_note("a").text.startswith(HEADER)


def test_a_minor_edit_adds_no_layer_unless_it_changes_the_graph(notes):
    notes.vault.write("a.md", "First.")
    notes.vault.write("a.md", "Teh plan.", reason="Plan")
    assert notes.vault.write("a.md", "The plan.", minor=True).layer == 2
    assert (texts(notes, "a.md"), notes.graph.history("a").layers[0].reason) == (["First.\n", "The plan.\n"], "Plan")
    assert notes.graph.search("teh", mode="keyword", all_time=True).results == []
    before = graph_contents(notes)
    notes.index(rebuild=True)
    assert graph_contents(notes) == before
    assert notes.vault.write("a.md", "The plan. #urgent", minor=True).layer == 3


def test_if_layer_stops_a_lost_update(notes):
    notes.vault.write("a.md", "one", if_layer=0)
    notes.put({"a.md": "by hand"})
    for stale in (0, 1):
        with pytest.raises(ConflictError, match="at layer 2"):
            notes.vault.write("a.md", "two", if_layer=stale)
    assert notes.vault.write("a.md", "two", if_layer=2).layer == 3


def test_what_cannot_be_done_safely_is_refused_with_nothing_touched(notes, tmp_path):
    (notes.folder / "out").symlink_to(tmp_path)
    notes.index({"broken.md": "---\ntitle: [oops\n---\n", "latin.md": b"caf\xe9", "backstory.toml": 'ignore = ["t/"]'})
    before = {path: path.read_bytes() for path in notes.folder.glob("*.*")}
    for path in [
        "../x.md",
        str(tmp_path / "x.md"),
        "out/x.md",
        ".git/config",
        ".git/x.md",
        "backstory.toml",
        "t/x.md",
        "latin.md",
        "broken.md",
    ]:
        with pytest.raises(RefusedError):
            notes.vault.write(path, set={"a": 1})
    assert {path: path.read_bytes() for path in notes.folder.rglob("*.*")} == before
    assert list(tmp_path.iterdir()) == []


def test_restore_brings_back_a_layer_or_a_deleted_note(notes):
    notes.index({"a.md": "one", "b.md": "bee"})
    notes.index({"a.md": "two", "b.md": None})
    notes.put({"a.md": "by hand"})
    notes.vault.restore("a@1")
    assert texts(notes, "a.md") == ["one", "two", "by hand", "one"]
    assert (notes.vault.restore("b").layer, (notes.folder / "b.md").read_text()) == (3, "bee")
    with pytest.raises(UsageError, match="which version"):
        notes.vault.restore("a")


def test_the_callers_own_vectors(notes):
    notes.index(model="none")
    notes.vault.write("old.md", "North.", vector=[1, 0, 0], at="2025-01-01")
    notes.vault.write("a.md", "East.", vector=[0, 1, 0])
    notes.vault.write("a.md", "North-east.", vector=[1, 1, 0], reason="Turned")
    assert [layer.embedding for layer in notes.graph.history("a", embeddings=True).layers] == [[1, 1, 0], [0, 1, 0]]
    assert paths(notes.graph.search(vector=[1, 0, 0]).results) == ["old.md", "a.md"]
    assert paths(notes.graph.search(vector=[1, 0, 0], changed_since="24h").results) == ["a.md"]
    with pytest.raises(UsageError, match="takes 3"):
        notes.vault.write("a.md", "Up.", vector=[1, 0])


def test_the_callers_vector_stays_until_the_body_is_rewritten(notes):
    notes.index(model="none")
    notes.vault.write("a.md", "North.", vector=[1, 0, 0])
    notes.commit({"a.md": None, "b.md": (notes.folder / "a.md").read_text()})
    notes.commit({"b.md": None, "c.md": (notes.folder / "b.md").read_text()})
    notes.index()
    notes.vault.write("c.md", set={"status": "done"})
    notes.vault.write("c.md", "North!", minor=True)
    notes.index({"c.md": None})
    notes.vault.restore("c")
    notes.vault.write("c.md", "South.")
    assert notes.vault.restore("c@1").layer == notes.vault.restore("c@1").layer
    for _ in ("as written", "as rebuilt"):
        layers = notes.graph.history("c", embeddings=True).layers[::-1]
        assert [layer.number for layer in layers if layer.embedding != [1, 0, 0]] == [5, 7]
        assert paths(notes.graph.search(vector=[1, 0, 0]).results) == ["c.md"]
        notes.index(rebuild=True)


def test_a_write_says_what_its_author_may_not_expect(notes):
    assert notes.vault.write("user/prefs.md", "Tabs.").notices == []
    assert "no layer was added" in notes.vault.write("user/prefs.md", "Tabs.").notices[0]
    assert "to change user/prefs.md" in notes.vault.write("prefs.md", "Spaces.", append=True).notices[0]
    [problem] = notes.vault.write("plan.md", "Use spaces.", set={"follows": "nosuch"}).notices
    assert problem == "plan.md:2: `follows` names 'nosuch', but no note is called that."


def test_a_layers_embedding_is_otherwise_the_mean_of_its_chunks(notes):
    notes.vault.write("a.md", "The harbour silts up.")
    [layer] = notes.graph.history("a", embeddings=True).layers
    assert layer.embedding == pytest.approx(notes.cypher("MATCH (c:Chunk) RETURN c.embedding")[0][0])


def test_eight_processes_writing_at_once_lose_nothing(notes, cli):
    def write(number):
        return cli("write", "log.md", f"entry {number}", "--append", "--vault", notes.folder).code

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(write, range(8))) == [0] * 8
    assert sorted(notes.graph.get_note("log").body.splitlines()) == [f"entry {number}" for number in range(8)]
    assert len(notes.graph.history("log").layers) == 8


def test_a_summary_cites_its_notes_and_stands_in_for_them(notes):
    sentences = [
        "The harbour at the river mouth silted up over the winter.",
        "Dredging of the harbour began at the north quay.",
    ]
    notes.index(
        {
            f"n {n}.md": note(f"{text}\n\n```\n{'code ' * 300}\n```", date=f"2025-01-0{n + 1}")
            for n, text in enumerate(sentences)
        }
    )
    notes.vault.summarize(out="january.md", since="2025-01", until="2025-01")
    summary = notes.graph.get_note("january")
    assert summary.body.splitlines() == [
        f"- 2025-01-0{n + 1}: {text} ([n {n}](/n%20{n}.md))" for n, text in enumerate(sentences)
    ]
    assert (summary.links, summary.frontmatter["summarizes_range"]) == (["n 0.md", "n 1.md"], "2025-01-01/2025-01-31")
    assert paths(notes.graph.context("harbour", budget=150).notes) == ["january.md"]
    notes.vault.summarize(out="state.md", snapshot=True)
    assert (paths(notes.graph.state().snapshots), notes.graph.state().notes) == (["state.md"], [])
    assert notes.vault.summarize(command="grep -c ^path:", until="2025-01-01").text.endswith("---\n1\n")


def test_a_minor_write_does_not_amend_a_hand_edit_away(notes):
    notes.index({"a.md": "frist\n"})
    notes.put({"a.md": "frist\nby hand\n"})
    notes.vault.write("a.md", "first", minor=True)
    assert texts(notes, "a.md") == ["frist\n", "frist\nby hand\n", "first\n"]


def test_a_deleted_notes_path_is_not_taken_for_a_namesake(notes):
    notes.index({"README.md": "root", "p/README.md": "p", "p/plan.md": "1", "q/plan.md": "2"})
    notes.index({"README.md": None, "p/README.md": "edited"})
    assert notes.vault.restore("README.md@1").path == "README.md"
    assert (notes.folder / "p/README.md").read_text() == "edited"
    with pytest.raises(UsageError, match="whole path"):
        notes.vault.restore("plan@1")


def test_at_is_read_in_a_time_zone_that_was_only_just_set(notes):
    notes.index({"a.md": "one"}, "2025-01-01")
    notes.put({"backstory.toml": 'timezone = "America/New_York"'})
    assert notes.vault.write("b.md", "two", at="2025-03-01").date == "2025-03-01"
