"""Change over time in a plain folder."""

import os
from datetime import UTC, datetime

import pytest
from support import note, paths

from backstory import NotFoundError, RefusedError, UsageError


def story(notes, name):
    return [(layer.change, layer.path) for layer in reversed(notes.graph.history(name).layers)]


def test_search_sees_each_month_as_it_was(notes):
    notes.index({"queue.md": "we use Redis"}, "2025-01-10")
    notes.index({"queue.md": "we use Kafka"}, "2025-03-10")
    notes.index({"queue.md": None}, "2025-05-10", embed=True)
    seen = [
        [hit.snippet for hit in notes.graph.search("what we use", as_of=m).results]
        for m in ("2025-02", "2025-04", "2025-06")
    ]
    assert seen == [["we use Redis"], ["we use Kafka"], []]


def test_text_that_comes_back_is_not_embedded_again(notes):
    runs = [notes.index({"a.md": text}, embed=True) for text in ("A", "B", "A")]
    assert [(run.layers, run.embedded, run.pending) for run in runs] == [(1, 1, 0), (1, 1, 0), (1, 0, 0)]


def test_touching_files_or_changing_line_ends_adds_nothing(notes):
    notes.index({"a.md": "one\ntwo\n"})
    assert notes.index({"a.md": b"\xef\xbb\xbfone\r\ntwo\r\n"}).layers == 0


def test_an_edit_that_keeps_size_and_time_is_seen(notes, monkeypatch):
    monkeypatch.setattr("backstory.ingest.sources.last_scan.CLOCK_GRAIN_NS", 0)
    notes.index({"a.md": "one"})
    before = (notes.folder / "a.md").stat()
    notes.put({"a.md": "two"})
    os.utime(notes.folder / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert notes.index().changed == 1


def test_a_moved_note_keeps_its_history_and_its_links(notes):
    notes.index({"a.md": "one", "z.md": note(follows="a.md")}, "2025-01-01")
    notes.index({"a.md": "two"}, "2025-01-02")
    run = notes.index({"a.md": None, "old/b.md": "two"}, "2025-01-03")
    assert (run.renamed, run.added, run.deleted) == (1, 0, 0)
    assert story(notes, "old/b.md") == [("added", "a.md"), ("changed", "a.md"), ("renamed", "old/b.md")]
    assert paths(notes.graph.why("z").notes) == ["old/b.md"]
    assert notes.graph.get_note("old/b.md", as_of="2025-01-02").path == "a.md"


def test_a_file_that_returns_revives_its_note(notes):
    for text in ("one", None, "two"):
        notes.index({"a.md": text})
    assert [change for change, _ in story(notes, "a.md")] == ["added", "deleted", "added"]


def test_an_analysts_plain_query_sees_only_today(notes):
    notes.index({"a.md": "", "b.md": note(follows="a"), "c.md": note(follows="b", tags="x")})
    notes.index({"a.md": None})
    assert notes.cypher("MATCH (a)-[:FOLLOWS]->(b) RETURN a.path, b.path") == [("c.md", "b.md")]
    assert notes.cypher("MATCH (a:Note)-[:PAST_FOLLOWS]->(b:DeletedNote) RETURN a.path, b.path") == [("b.md", "a.md")]
    assert notes.cypher("MATCH (n:DeletedNote)-[:HAS_CHUNK|CURRENT]->() RETURN n") == []


def test_a_corrected_date_is_not_corrected_in_the_past(notes):
    notes.index({"a.md": note(date="2019-05-01")}, "2024-01-01")
    notes.index({"a.md": note(date="2018-05-01")}, "2024-02-01")
    assert notes.graph.list_notes(since="2018", until="2018").total == 1
    assert notes.graph.list_notes(since="2019", until="2019", as_of="2024-01").total == 1


def test_notes_there_at_the_start_count_from_their_dates(notes):
    first = {
        "a.md": note(date="2020-01-01"),
        "b.md": note(date="2020-01-01", updated="2022-01-01", follows="a"),
        "c.md": "",
    }
    notes.index(first, "2024-01-01")
    notes.index({"late.md": note(date="2019-01-01"), "undated.md": "text"}, "2024-06-01")
    early = notes.graph.list_notes(as_of="2021")
    assert [(ref.path, ref.assumed) for ref in early.notes] == [("a.md", True)]
    assert "record begins" in early.notices[0]
    assert (notes.graph.after("a", as_of="2021").notes, paths(notes.graph.after("a", as_of="2022").notes)) == (
        [],
        ["b.md"],
    )
    assert (notes.graph.get_note("c").date, notes.graph.get_note("undated").date) == (None, "2024-06-01")


def test_a_file_that_cannot_be_read_is_reported_and_keeps_its_layer(notes, tmp_path):
    notes.index({"a.md": "café", "good.md": "fine"})
    (tmp_path / "secret.md").write_text("secret")
    (notes.folder / "out.md").symlink_to(tmp_path / "secret.md")
    (notes.folder / "loop").symlink_to(notes.folder)
    os.mkfifo(notes.folder / "pipe.md")
    notes.index({"a.md": "cafés".encode("latin-1"), "big.md": "x" * 10_000_001, os.fsdecode(b"\xff.md"): "x"})
    for _ in range(2):
        run = notes.index()
        assert {problem.path for problem in run.problems} == {"a.md", "big.md", "pipe.md", "out.md", "loop", "?.md"}
    assert (run.notes, notes.graph.get_note("a.md").text) == (2, "café")
    assert "a.md" not in {problem.path for problem in notes.index({"a.md": "mended"}).problems}


def test_values_that_neo4j_cannot_hold_do_not_stop_a_run(notes):
    header = {
        "mixed": "[1, a]",
        "nested": "{by: ops, rounds: [1, two, null]}",
        "huge": 2**63,
        "title": "t" * 9000,
        "tags": "g" * 9000,
    }
    notes.index({"a.md": note(**header, aliases="n" * 9000, follows="m" * 9000)})
    assert notes.graph.get_note("a").frontmatter["nested"] == {"by": "ops", "rounds": [1, "two", None]}


def test_an_emptied_folder_is_not_taken_at_its_word(notes):
    files = {f"{number}.md": str(number) for number in range(50)}
    notes.index(files)
    with pytest.raises(RefusedError, match="allow_empty=True"):
        notes.index(dict.fromkeys(files))
    assert notes.index(allow_empty=True).deleted == 50
    assert notes.graph.get_note("7.md@1").text == "7"


def test_new_settings_derive_everything_again_without_embedding(notes):
    run = notes.index(
        {"eip-1.md": "first", "eip-2.md": note("second", requires=1), "t/x.md": "x"}, "2024-01-01", embed=True
    )
    assert run.notes == 3
    run = notes.index({"backstory.toml": 'ignore = ["t/"]\n[fields]\nfollows = ["requires"]'}, embed=True)
    assert (run.notes, run.deleted, run.layers, run.embedded, run.pending) == (2, 0, 0, 0, 0)
    assert paths(notes.graph.why("2", as_of="2024-02").notes) == ["eip-1.md"]


def test_an_unread_field_that_names_notes_is_pointed_out(notes):
    run = notes.index({f"eip-{n}.md": note(requires=n - 1) for n in range(1, 12)})
    assert 'follows = ["requires"]' in run.notices[0]


def test_recorded_time_only_moves_forward(notes):
    notes.index({"a.md": "one"}, "2025-01-10")
    for at in ("2025-01-09", "2025-01-10", "2999"):
        with pytest.raises(UsageError):
            notes.index({"a.md": "two"}, at)
    with pytest.raises(NotFoundError):
        notes.graph.get_note("a.md@2")


def test_a_clock_that_steps_back_loses_nothing(notes, monkeypatch):
    notes.index({"a.md": "one"})

    class Earlier(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime(2001, 1, 1, tzinfo=UTC)

    monkeypatch.setattr("backstory.ingest.operations.scan.datetime", Earlier)
    notes.index({"a.md": "two"})
    second, first = notes.graph.history("a").layers
    assert first.valid_from < second.valid_from
    assert notes.graph.get_note("a").text == "two"


def test_a_read_only_vault_and_a_folder_that_cannot_be_listed(notes, monkeypatch):
    notes.index({"open/a.md": "one", "shut/b.md": "two"})
    notes.put({"open/a.md": "edited"})
    for path in (notes.folder, *notes.folder.rglob("*")):
        path.chmod(0o555)

    def scandir(path, real=os.scandir):  # root may list any folder, whatever its mode
        if str(path).endswith("/shut/"):
            raise PermissionError(13, "Permission denied")
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    run = notes.index()
    assert (run.changed, run.deleted, [problem.path for problem in run.problems]) == (1, 0, ["shut"])


def test_a_sync_that_is_half_done_stops_the_run_but_a_commit_does_not(notes):
    files = {f"{number}.md": str(number) for number in range(30)}
    notes.commit(files)
    notes.index()
    with pytest.raises(RefusedError, match="has 1 of its 30 notes"):
        notes.index(dict.fromkeys(list(files)[1:]))
    notes.commit({})
    assert notes.index().deleted == 29
