"""What the served page and the offline file must both do."""

import pytest
from support import note
from web.driving import DESKTOP, HOSTILE, PHONE, hostile_notes

ACTIVE = """
<script>alert(1)</script>

<img src="http://example.org/a.png" onerror="alert(2)"> ![Plan](http://example.org/b.png) <svg onload="alert(3)">
[Run](javascript:alert(4)) <a href="data:text/html,x" onclick="alert(5)" style="color: red">Data</a>

<iframe src="http://example.org"></iframe><style>@import "http://example.org";</style><base href="http://example.org">
"""


def test_what_a_note_says_stays_text(notes, read):
    notes.index(hostile_notes() | {"a #1? 100%.md": note(ACTIVE, title="Active", follows="n4")})
    reader = read(notes)
    reader.go("#/after/n0.md")
    assert reader.texts(".rail .name .title") == [*(title.replace("`", "") for title in HOSTILE), "Active"]
    assert HOSTILE[0] in reader.page.title()
    reader.click("Active")
    assert "<script>alert(1)</script>" in reader.text
    assert reader.page.locator("#view :is(img, script, svg, iframe, style, base, [style], [onclick])").count() == 0
    links = reader.page.locator(".prose a").evaluate_all("all => all.map(link => link.href)")
    assert set(links) == {f"http://example.org/{name}" for name in ("a.png", "b.png", "")}


def test_just_what_changed_is_marked(notes, read):
    def plan(*paragraphs, status="draft"):
        return {"plan.md": note("\n\n".join(paragraphs), status=status, owner="Ada")}

    notes.index(plan("Ship in May with care.", "Hire two.", "- one\n- two"), at="2025-01-01")
    notes.index(plan("Ship in May with care.", "- one\n- two"), at="2025-02-01")
    notes.index(plan("Ship in May with care.", "- one\n- two", status="final"), at="2025-03-01")
    notes.index(plan("Ship in late June\nwith care.", "- one\n- and a half\n- two", status="final"), at="2025-04-01")
    notes.index({"other.md": "Soup."}, at="2025-05-01")
    notes.index({"other.md": "Stew."}, at="2025-06-01")
    changes = [(["May"], ["late June", "and a half"]), (["draft"], ["final"]), (["Hire two."], []), ([], [])]

    reader = read(notes)
    reader.go("#/note/plan.md")
    for expected in [([], []), *changes]:
        reader.step_back()
        assert reader.marks() == expected
    reader.go("#/history/plan.md")
    for expected in changes[:-1]:
        assert reader.marks() == expected
        reader.click("Previous version")
    assert "Version 1 of 4" in reader.text


def test_each_basis_is_named_and_a_missing_cause_is_shown(notes, read):
    notes.index(
        {
            "rfc-1.md": note("# Gauge\n\nWe need one.", date="2020-01-01"),
            "rfc-2.md": note(
                "# Poll\n\n## Motivation\n\nRFC 1 introduced a gauge that nobody reads.", date="2021-01-01"
            ),
            "rfc-3.md": note("# Push\n\nThis RFC supersedes [**RFC 2**](rfc-2.md).", date="2022-01-01"),
            "rfc-4.md": note("# Alarm", follows="rfc-3, ghost"),
        }
    )
    reader = read(notes)
    reader.go("#/why/rfc-4.md")
    assert reader.texts(".rail .basis") == ["likely", "stated", "no such note", "declared"]
    assert reader.texts(".rail q") == ["RFC 1 introduced a gauge that nobody reads.", "This RFC supersedes RFC 2."]
    assert reader.page.locator(".rail .arrow:not(.lit)").count() == 4
    reader.click("Text")
    assert reader.texts("aside .name") == ["Push declared", "ghost no such note"]
    reader.click("Push")
    reader.click("RFC 2")
    assert reader.texts(".warning") == ["Superseded by Push."]


@pytest.mark.slow
def test_a_note_is_followed_through_a_rename_and_a_deletion(notes, read):
    text = "# Plan\n\nShip the tide gauge in May, with care and with spare parts."
    notes.index({"old.md": text, "x.md": note("# X", follows="old")}, at="2025-01-01")
    notes.index({"old.md": None, "new.md": text}, at="2025-02-01")
    notes.index({"new.md": None}, at="2025-03-01")
    reader = read(notes, notes.graph.why("x"))
    reader.go("#/note/new.md")
    assert "deleted on 1 Mar 2025" in reader.text and "Ship the tide gauge" in reader.text
    reader.click("History")
    assert "Moved from old.md" in reader.text
    reader.set_date("2025-01-15")
    assert reader.texts(".head .facts") == ["old.md"]
    reader.set_date("2024-01-01")
    assert "did not exist yet" in reader.text and "`" not in reader.text


@pytest.mark.slow
@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_reader_finds_a_note_and_takes_it_back_in_time(demo, read, screen):
    reader = read(demo, screen=screen)
    reader.assert_legible()
    reader.find("traffic forecast")
    assert "matches for “traffic forecast”" in reader.text and "4,000 scans" in reader.text
    reader.page.keyboard.press("Tab")
    assert reader.page.evaluate("document.activeElement.closest('#view') !== null")

    reader.page.get_by_label("As of").press_sequentially("03312025", delay=40)
    reader.page.get_by_text("Version 2 of 2").wait_for()
    assert reader.page.inner_text("#moment") == "As of 31 Mar 2025"
    assert "under 200 scans" in reader.text
    reader.click("Effects")
    expected = demo.graph.after("traffic-forecast", as_of="2025-03-31")
    assert set(reader.paths()) == {ref.path for ref in [expected.note, *expected.notes]}
    reader.step_back()
    reader.assert_legible()
    assert reader.page.inner_text("#reason") == "The new carrier uploads in batches"

    before = reader.text
    reader.page.reload()
    reader.page.wait_for_selector(".rail")
    assert reader.text == before
    for _ in range(2):
        with reader.next_view():
            reader.page.go_back()
    assert "under 200 scans" in reader.text
    reader.assert_legible()
