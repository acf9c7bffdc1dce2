from compression import zstd
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from support import graph_contents, note, paths

from backstory import BackstoryError, NotFoundError, RefusedError
from backstory.ingest.log.journal import Journal
from backstory.ingest.log.records import Moment
from backstory.ingest.log.redating import true_times


def lived_in(notes):
    notes.commit(
        {"a.md": note("one\u2028two", date="2020-01-01", tags="X"), "b.md": note(follows="a")}, "2024-01-01", "Begin"
    )
    notes.commit({"x.txt": ""}, "2024-01-02")
    notes.commit(
        {"a.md": note("two"), "b.md": None, "c.md": note(supersedes="a", follows="ghost")}, "2024-02-01", "Go on"
    )
    notes.index({"backstory.toml": 'timezone = "Asia/Tokyo"', "d.md": "draft"}, "2024-03-01", reason="By hand")
    return notes


@pytest.mark.parametrize("name", ["log.jsonl", "log.jsonl.zst"])
def test_an_import_gives_the_same_graph_and_goes_on_from_there(fresh, tmp_path, name):
    notes = lived_in(fresh())
    expected = graph_contents(notes)
    assert notes.vault.export(tmp_path / name).layers == 6
    copy = fresh(like=notes)
    assert copy.vault.import_(tmp_path / name, embed=False).layers == 6
    assert graph_contents(copy) == expected
    assert copy.index().layers == 0
    with pytest.raises(RefusedError, match="history already"):
        copy.vault.import_(tmp_path / name)


def test_an_export_is_read_as_people_save_it_or_refused_whole(fresh, tmp_path):
    file = tmp_path / "log.jsonl"
    lived_in(fresh()).vault.export(file)
    good = file.read_text()
    lines = good.split("\n")
    notes = fresh()
    for bad, complaint in [
        ("\n".join(lines[:-2]).encode(), "cut short"),
        (good[:-30].encode(), "line 1[0-9]"),
        ("\n".join(lines[:2] + lines[3:]).encode(), "counts 6 layers"),
        (good.replace('"d.md"', '"../d.md"').encode(), "not a note's"),
        (good.replace('"format_version":2', '"format_version":99').encode(), "upgrade Backstory"),
        (good.encode("utf-16"), "UTF-8"),
        (b"", "not a Backstory export"),
    ]:
        file.write_bytes(bad)
        with pytest.raises(BackstoryError, match=complaint):
            notes.vault.import_(file)
        assert notes.graph.status().layers == 0
    file.write_bytes(good.replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert notes.vault.import_(file, embed=False).layers == 6


def test_an_export_replaces_only_an_export(notes):
    notes.index({"a.md": "precious"})
    with pytest.raises(RefusedError):
        notes.vault.export(notes.folder / "a.md")


def test_format_1_can_still_be_imported(notes):
    """Never edit this fixture: it stands for the exports and journals that users have."""
    imported = notes.vault.import_(Path(__file__).parent / "format-1.jsonl", embed=False)
    assert (imported.notes, imported.layers) == (2, 7)
    told = [(layer.change, layer.path, layer.reason, layer.pruned) for layer in notes.graph.history("queue").layers]
    assert told == [
        ("renamed", "decisions/queue.md", "File it", False),
        ("changed", "queue.md", "Bursts", False),
        ("added", "queue.md", "Begin", True),
    ]
    assert notes.graph.history("queue", as_of="2025-02-10").layers[0].reason is None
    assert notes.graph.get_note("queue", as_of="2025-02").body == "We use Kafka.\n"
    assert paths(notes.graph.why("queue", as_of="1111111").notes) == ["forecast.md"]
    assert notes.graph.history("forecast", embeddings=True).layers[0].embedding == [0.5, 1]
    assert notes.graph.get_note("scrap@1").text == "A scrap.\n"


def test_format_2_can_be_imported(notes):
    """Nor this one, once it is released."""
    notes.vault.import_(Path(__file__).parent / "format-2.jsonl", embed=False)
    layers = notes.graph.history("queue").layers
    assert [(layer.reason, layer.author) for layer in layers] == [("Bursts", "test"), ("Begin", "test")]
    assert notes.cypher("MATCH (vault:Vault) RETURN vault.branch, vault.forgotten <> '[]'") == [("trunk", True)]


def test_prune_leaves_stubs_and_says_so(notes):
    for month in range(1, 5):
        notes.index({"a.md": f"text{month}", "b.md": "steady"}, f"2024-0{month}-01", reason=f"r{month}", embed=True)
    assert notes.vault.prune(keep=1, dry_run=True).layers == 3
    assert notes.vault.prune(before="2024-03-15", keep=1).layers == 2
    layers = notes.graph.history("a").layers
    assert [(layer.reason, layer.pruned) for layer in layers] == [
        ("r4", False),
        ("r3", False),
        ("r2", True),
        ("r1", True),
    ]
    assert notes.graph.search("text1", mode="keyword", all_time=True).results == []
    stub = notes.graph.get_note("a", as_of="2024-02")
    assert (stub.pruned, stub.text, "pruned" in stub.notices[0]) == (True, "", True)
    assert (notes.graph.get_note("a", as_of="2024-03").notices, notes.graph.status().pending) == ([], 0)
    with pytest.raises(NotFoundError):
        notes.vault.restore("a@1")


def test_an_export_replaces_its_own_but_not_another_vaults(fresh, tmp_path):
    notes, file = lived_in(fresh()), tmp_path / "backup.jsonl"
    assert [notes.vault.export(file).layers for _ in range(2)] == [6, 6]
    anew = fresh(like=notes)
    anew.index()
    with pytest.raises(RefusedError, match="another vault"):
        anew.vault.export(file)
    assert file.read_text().count('"type":"layer"') == 6


def test_what_a_fast_clock_dated_is_repaired(fresh, tmp_path, monkeypatch):
    class Fast(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + timedelta(days=1100)

    notes = fresh()
    notes.index({"a.md": "one"}, "2025-01-01")
    with monkeypatch.context() as patch:
        patch.setattr("backstory.ingest.operations.scan.datetime", Fast)
        notes.index({"a.md": "two"})
    notes.vault.export(tmp_path / "log.jsonl")
    began = datetime.now(UTC) - timedelta(seconds=1)
    assert "a clock that was ahead" in notes.index({"a.md": "three"}).notices[0]
    third, second, first = (layer.recorded_at for layer in notes.graph.history("a").layers)
    assert (first.year, began < second < third < datetime.now(UTC)) == (2025, True)
    copy = fresh()
    copy.vault.import_(tmp_path / "log.jsonl", embed=False)
    assert copy.graph.history("a").layers[0].recorded_at < datetime.now(UTC)


def test_a_clock_that_has_fallen_behind_redates_nothing():
    now = datetime(2026, 6, 1, tzinfo=UTC)
    assert true_times([Moment(at=now + timedelta(days=day)) for day in range(-30, 90, 7)], now) == {}


def test_a_newer_journal_with_an_unknown_setting_says_to_upgrade(tmp_path):
    header = b'{"type":"backstory","format_version":99,"vault":"v","settings":{"novel":1},"model":"none"}\n'
    (tmp_path / "journal").write_bytes(zstd.compress(header))
    with pytest.raises(RefusedError, match="upgrade Backstory"):
        Journal(tmp_path / "journal").header()


def test_an_export_does_not_replace_a_fuller_one(fresh, tmp_path):
    notes = fresh()
    for name in ("early", "late"):
        notes.index({"a.md": name})
        notes.vault.export(tmp_path / f"{name}.jsonl")
    notes = fresh()
    notes.vault.import_(tmp_path / "early.jsonl", embed=False)
    with pytest.raises(RefusedError, match="would be lost"):
        notes.vault.export(tmp_path / "late.jsonl")
    assert '"late"' in (tmp_path / "late.jsonl").read_text()
