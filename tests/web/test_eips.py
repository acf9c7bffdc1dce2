"""Both forms on a large vault with a long history. These skip without it."""

import pytest
from web.driving import DESKTOP, PHONE

pytestmark = pytest.mark.slow

BLOBS = "EIPS/eip-4844.md"


@pytest.fixture
def eips(notes, shared_data):
    notes.git("clone", str(shared_data / "eips.bundle"), ".")
    notes.index({"backstory.toml": '[fields]\nfollows = ["requires"]'})
    return notes


def read_the_blob_proposal(reader, graph):
    reader.assert_legible()
    reader.find("EIP 4844")
    assert reader.texts("h1") == ["Shard Blob Transactions"] and "matches for “EIP 4844”" in reader.text
    reader.set_date("2022-06-30")
    then = graph.get_note(BLOBS, as_of="2022-06-30")
    assert f"Version {then.layer} of {then.layer}" in reader.text
    assert "SYSTEM_STATE_ADDRESS" in then.body and "SYSTEM_STATE_ADDRESS" in reader.text
    reader.assert_legible()
    reader.click("History")
    assert any(reader.marks())
    reader.assert_legible()

    reader.go("#/after/EIPS/eip-1559.md")
    for day in ("2021-01-31", "2023-06-30", "2025-03-31"):
        reader.set_date(day)
        assert set(reader.paths()[1:]) == {step.path for step in graph.after("1559", as_of=day).notes}
        assert "may be missing" not in reader.text
    reader.step_back()
    reader.assert_legible()


def test_both_forms_at_both_widths(eips, open_file, serve, visit):
    """One test, since indexing takes most of a minute."""
    graph = eips.graph
    reader = open_file(eips, graph.after("1559"))
    held = reader.page.evaluate("JSON.parse(document.getElementById('data').textContent)")
    versions = [version for it in held["notes"] for version in it["versions"] if version["change"] != "deleted"]
    assert len(held["texts"]) == len(versions) > 1000
    read_the_blob_proposal(reader, graph)
    read_the_blob_proposal(visit(reader.url, screen=PHONE), graph)

    reader = open_file(eips, graph.after("155"))
    for day in ("2020-12-31", "2022-12-31", "2026-01-31"):
        reader.set_date(day)
        expected = {step.path for step in graph.after("155", as_of=day).notes}
        assert set(reader.paths()[1:]) == expected or (day > "2026" and "may be missing" in reader.text)

    reader = open_file(eips, graph.timeline(), PHONE)
    reader.set_date("2019-12-31")
    reader.assert_legible()
    shown = {path for _, paths in reader.periods() for path in paths}
    expected = [[it.path for it in period.notes if it.path in shown] for period in graph.timeline(as_of="2019").periods]
    assert [set(paths) for _, paths in reader.periods()] == [set(paths) for paths in expected if paths]

    service = serve(eips)
    for screen in (DESKTOP, PHONE):
        read_the_blob_proposal(visit(**service, screen=screen), graph)
