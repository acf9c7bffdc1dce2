"""Mermaid and DOT, and what goes into an HTML file. tests/web/ opens those files in Chromium."""

import html
import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from support import note
from web.driving import HOSTILE, hostile_notes

from backstory import UsageError
from backstory.cli.pictures import draw, texts
from backstory.cli.pictures import page as pages


@pytest.fixture
def hostile(notes):
    """A walk through notes with hostile titles."""
    notes.index(hostile_notes())
    return lambda format: draw(notes.graph, notes.graph.after("n0"), format, None)


def data(text):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', text, re.S)[1])


def test_dot_draws_the_answers_edges_from_cause_to_effect(demo, cli):
    walk = demo.graph.why("use-kafka")
    drawn = cli("why", "use-kafka", "--format", "dot").out
    title = {ref.path: ref.title for ref in [walk.note, *walk.notes]}
    labels = re.findall(r'^  (n\d+) \[label="(.*?)"', drawn, re.M)
    label = {node: " ".join(text.split(r"\n")[:-1]) for node, text in labels}
    arrows = {(label[a], label[b]) for a, b in re.findall(r"(n\d+) -> (n\d+)", drawn)}
    assert arrows == {(title[edge.to], title[edge.from_]) for edge in walk.edges}


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not on the PATH")
def test_hostile_titles_stay_text_in_dot(hostile):
    drawn = subprocess.run(["dot", "-Tsvg"], input=hostile("dot").encode(), capture_output=True, check=True).stdout
    assert [text.text for text in ElementTree.fromstring(drawn).iterfind(".//{*}text")][::2] == HOSTILE


def test_hostile_titles_stay_text_in_mermaid(hostile):
    labels = re.findall(r'^  n\d\["((?:[a-zA-Z\d ,-]|#\d+;)*)<br>undated"\]$', hostile("mermaid"), re.M)
    decoded = [html.unescape(label.replace("#", "&#")) for label in labels]
    assert not re.search(r"\$\$|fa:fa-", "".join(decoded))
    assert [label.replace("\N{WORD JOINER}", "") for label in decoded] == HOSTILE


def test_a_cause_that_names_no_note_is_drawn_above_the_note_that_names_it(notes):
    notes.index({"a.md": note("# A", follows="ghost"), "b.md": note("# B", follows="a")}, at="2025-01-01")
    notes.index({"ghost.md": "# Ghost"}, at="2025-02-01")
    then = notes.graph.why("b", as_of="2025-01")
    assert '  m0(["ghost<br>no such note"])\n  m0 --> n0\n' in draw(notes.graph, then, "mermaid", "2025-01")
    assert "  m0 -> n0\n" in draw(notes.graph, then, "dot", "2025-01")
    assert "m0" not in draw(notes.graph, notes.graph.why("b"), "mermaid", None)


def test_a_page_of_the_past_is_the_same_whatever_happens_later(notes):
    def pictures():
        graph, then = notes.graph, "2025-02-15"
        answers = graph.why("b", as_of=then), graph.path("a", "b", as_of=then), graph.timeline(as_of=then)
        return [draw(graph, answer, "html", then) for answer in answers]

    notes.index({"a.md": "first", "b.md": note("[[a]]", follows="a, c")}, at="2025-01-01")
    notes.index({"a.md": "second"}, at="2025-02-01")
    before = pictures()
    notes.index({"a.md": "third", "b.md": note(follows="c"), "c.md": note(supersedes="a")}, at="2025-03-01")
    notes.index({"a.md": None}, at="2025-04-01")
    assert pictures() == before
    assert [["p", ["first"], {}]] in data(before[0])["pieces"]


def test_why_then_ends_at_its_own_moment(demo):
    text = draw(demo.graph, demo.graph.why("flat-price", then=True), "html", None)
    assert "under 200 scans" in text
    assert "4,000" not in text


def test_a_page_holds_no_note_that_its_walk_never_reached(notes):
    notes.index({"a.md": "A", "b.md": note("B", follows="a"), "c.md": "C", "d.md": "D"}, at="2025-01-01")
    notes.index({"b.md": note("B", follows="d"), "c.md": note("C", follows="b")}, at="2025-02-01")
    held = data(draw(notes.graph, notes.graph.after("a"), "html", None))["notes"]
    assert [it["versions"][0]["path"] for it in held] == ["a.md", "b.md"]


def test_a_paragraph_is_stored_once_and_the_oldest_text_goes_first(notes, monkeypatch):
    monkeypatch.setattr(texts, "TEXT_BUDGET", 1400)
    for month in range(1, 5):
        notes.index({"a.md": f"{'same ' * 80}\n\n{f'{month} ' * 200}"}, at=f"2025-0{month}-01")
    held = data(draw(notes.graph, notes.graph.timeline(), "html", None))
    assert [layer[-1] for layer in held["texts"]] == ["4", "3"]
    assert [piece[0][1][0][:4] for piece in held["pieces"]] == ["same", "4 4 ", "3 3 "]


def test_an_answer_too_large_for_a_page_is_refused(demo, monkeypatch):
    monkeypatch.setattr(pages, "LARGEST_GRAPH", 5)
    with pytest.raises(UsageError, match="--format dot"):
        draw(demo.graph, demo.graph.chain("queue"), "html", None)
