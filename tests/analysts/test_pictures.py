import html
import json
import re
import shutil
from datetime import date
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright
from pygraphviz import AGraph
from support import note

from backstory import UsageError
from backstory.cli.pictures import draw, frames
from backstory.cli.pictures import page as pages
from backstory.cli.pictures.layout import CARD, lay_out

HOSTILE = [
    "</script><img src=x>",
    '"] --> x["y',
    "\\N \\ &amp; <!--",
    "`**b**` $$x$$ #35; $data",
    "1. %%{init}%% fa:fa-x",
]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--host-resolver-rules=MAP * ~NOTFOUND"])


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page as a file. It may log nothing, and ask for nothing else."""
    page, events = browser.new_page(), []
    for event in ("console", "pageerror", "request"):
        page.on(event, lambda it: events.append(getattr(it, "url", it)))

    def open_page(text):
        (tmp_path / "page.html").write_text(text, "utf-8")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield open_page
    page.close()
    assert set(events) == {(tmp_path / "page.html").as_uri()}


@pytest.fixture
def hostile(notes):
    """A walk through notes with hostile titles."""
    files = {
        f"n{n}.md": note(title, title=json.dumps(title), follows=f"n{n - 1}" if n else "")
        for n, title in enumerate(HOSTILE)
    }
    notes.index(files)
    return lambda format: draw(notes.graph, notes.graph.after("n0"), format, None)


def titles(page):
    return page.locator(".card:visible b").all_text_contents()


def data(text):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', text, re.S)[1])


@st.composite
def graphs(draw):
    days = draw(st.lists(st.none() | st.dates(date(2025, 1, 1), date(2025, 1, 9)), min_size=1, max_size=20))
    notes = st.integers(0, len(days) - 1)
    return days, draw(st.lists(st.tuples(notes, notes), max_size=30))


@settings(max_examples=60)
@given(graphs())
def test_time_runs_down_and_arrows_join_their_cards(graph):
    days, arrows = graph
    layout = lay_out(days, arrows)
    dated = sorted((y, day) for (_, y), day in zip(layout.corners, days, strict=True) if day)
    assert all(earlier <= later for (_, earlier), (_, later) in pairwise(dated))
    for (x, y), (other_x, other_y) in combinations(layout.corners, 2):
        assert abs(x - other_x) >= CARD[0] or abs(y - other_y) >= CARD[1]
    for arrow, curve in zip(arrows, layout.curves, strict=True):
        points = re.findall(r"(-?\d+),(-?\d+)", curve)
        for end, (x, y) in zip(arrow, (points[0], points[-1]), strict=True):
            left, top = layout.corners[end]
            assert 0 < int(x) - left < CARD[0] and int(y) - top in (0, CARD[1])


def test_dot_draws_the_answers_edges_from_cause_to_effect(demo, cli):
    walk = demo.graph.why("use-kafka")
    drawn = AGraph(string=cli("why", "use-kafka", "--format", "dot").out)
    title = {ref.path: ref.title for ref in [walk.note, *walk.notes]}
    label = {node: " ".join(node.attr["label"].split(r"\n")[:-1]) for node in drawn.nodes()}
    assert {(label[a], label[b]) for a, b in drawn.edges()} == {(title[e.to], title[e.from_]) for e in walk.edges}


def test_hostile_titles_stay_text_in_dot_and_mermaid(hostile):
    svg = ElementTree.fromstring(AGraph(string=hostile("dot")).draw(format="svg", prog="dot"))
    assert [text.text for text in svg.iterfind(".//{*}text")][::2] == HOSTILE

    labels = re.findall(r'^  n\d\["((?:[a-zA-Z\d ,-]|#\d+;)*)<br>undated"\]$', hostile("mermaid"), re.M)
    decoded = [html.unescape(label.replace("#", "&#")) for label in labels]
    assert not re.search(r"\$\$|fa:fa-", "".join(decoded))
    assert [label.replace("\N{WORD JOINER}", "") for label in decoded] == HOSTILE


def test_hostile_titles_stay_text_in_a_page(hostile, show):
    page = show(hostile("html"))
    assert titles(page) == HOSTILE
    assert HOSTILE[0] in page.title()
    assert page.locator("#reader p").last.text_content() == HOSTILE[0]
    assert page.locator("img").count() == 0


def test_a_page_steps_through_the_past(demo, show):
    page = show(draw(demo.graph, demo.graph.why("use-kafka"), "html", None))
    page.click(".card:has-text('Traffic forecast')")
    assert "4,000 scans" in page.inner_text("#reader")
    assert (len(titles(page)), page.locator(".card.superseded").count()) == (10, 1)

    while not page.inner_text("#moment").startswith("2025-03-10"):
        page.click("#earlier")
    assert (len(titles(page)), page.locator(".card.superseded:visible").count()) == (6, 0)
    assert page.locator(".arrow:not(.absent)").count() == 5
    assert "under 200 scans" in page.inner_text("#reader")
    assert "may be an exception" in page.locator("#reader .fresh").last.inner_text()
    assert page.inner_text("#reason") == "The new carrier uploads in batches"


def test_a_former_cause_is_shown_only_while_it_was_one(notes, show):
    notes.index({"old.md": "# Old", "new.md": "# New", "x.md": note("# X", follows="old")}, at="2025-01-01")
    notes.index({"x.md": note("# X", follows="new")}, at="2025-02-01")
    page = show(draw(notes.graph, notes.graph.why("x"), "html", None))
    assert set(titles(page)) == {"New", "X"}
    page.click("#earlier")
    assert set(titles(page)) == {"Old", "New", "X"}
    assert page.locator("#reader button").all_text_contents() == ["Old"]


def test_a_timeline_hides_the_periods_that_were_still_empty(demo, show):
    page = show(draw(demo.graph, demo.graph.timeline(project="billing"), "html", None))
    assert page.locator(".when:visible").all_text_contents() == ["2025-01", "2025-02", "2025-04", "2025-05"]
    page.locator("#step").fill("0")
    assert page.locator(".when:visible").all_text_contents() == ["2025-01"]
    assert titles(page) == ["Charge a flat price per parcel"]


def test_a_page_of_the_past_is_the_same_whatever_happens_later(notes):
    def pictures():
        graph, then = notes.graph, "2025-02-15"
        answers = graph.why("b", as_of=then), graph.path("a", "b", as_of=then), graph.timeline(as_of=then)
        return [draw(graph, answer, "html", then) for answer in answers]

    notes.index({"a.md": "first", "b.md": note(follows="a")}, at="2025-01-01")
    notes.index({"a.md": "second"}, at="2025-02-01")
    before = pictures()
    notes.index({"a.md": "third", "b.md": note(follows="c"), "c.md": note(supersedes="a")}, at="2025-03-01")
    notes.index({"a.md": None}, at="2025-04-01")
    assert pictures() == before
    assert {"first", "second"} <= set(data(before[0])["frames"]["paragraphs"])


def test_why_then_ends_at_its_own_moment(demo):
    text = draw(demo.graph, demo.graph.why("flat-price", then=True), "html", None)
    assert "under 200 scans" in text
    assert "4,000" not in text


def test_the_oldest_text_goes_first_when_a_page_is_full(notes, monkeypatch):
    monkeypatch.setattr(frames, "TEXT_BUDGET", 1000)
    for month in range(1, 5):
        notes.index({"a.md": str(month) * 400}, at=f"2025-0{month}-01")
    shot = data(draw(notes.graph, notes.graph.timeline(), "html", None))["frames"]
    assert [version["whole"] for version in shot["notes"][0]["versions"]] == [False, False, True, True]
    assert shot["paragraphs"] == ["4" * 400, "3" * 400]


def test_an_answer_too_large_for_a_page_is_refused(demo, monkeypatch):
    monkeypatch.setattr(pages, "LARGEST_GRAPH", 5)
    with pytest.raises(UsageError, match="--format dot"):
        draw(demo.graph, demo.graph.chain("queue"), "html", None)


def test_an_empty_answer_makes_a_page_that_says_why(demo, show):
    page = show(draw(demo.graph, demo.graph.path("glossary", "launch"), "html", None))
    assert not titles(page)
    assert "--links" in page.inner_text("#notices")
