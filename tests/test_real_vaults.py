"""Real vaults, with git as the judge. They are kept outside the repository, and these tests skip without them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import BACKSTORY, paths

pytestmark = pytest.mark.slow


@pytest.fixture
def cloned(notes, shared_data):
    def clone(name, settings=""):
        notes.git("clone", str(shared_data / f"{name}.bundle"), ".")
        notes.index({"backstory.toml": settings})
        return notes

    return clone


@pytest.mark.parametrize("name", ["foam", "dendron", "eips"])
def test_the_past_agrees_with_git(cloned, shared_data, name):
    notes = cloned(name)
    judge = [sys.executable, shared_data.parent / "tools/check_history.py", notes.folder]
    done = subprocess.run(judge, env=os.environ | {"BACKSTORY": BACKSTORY}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert notes.index().layers == 0


def test_decision_records_with_no_header(cloned):
    graph = cloned("govuk-adrs").graph
    assert graph.list_notes(since="2017").total == 38
    assert graph.list_notes(where="status=Pending").total > 0
    assert graph.get_note("4").superseded_by == [graph.get_note("15").path]
    assert graph.get_note("4").path in paths(graph.why("15").notes)


def test_wikilinks_in_header_values_are_edges(cloned):
    assert "Categories/Books.md" in cloned("kepano").graph.get_note("Out of Control").links


def test_proposals_that_declare_nothing(notes, shared_data):
    notes.git("clone", str(shared_data / "rust-rfcs.bundle"), ".")
    notes.index({"backstory.toml": 'ignore = ["/*.md"]'}, history="none")
    graph = notes.graph
    assert graph.get_note("RFC 1859").superseded_by == ["text/3058-try-trait-v2.md"]
    assert "text/0243-trait-based-exception-handling.md" in paths(graph.why("1859").related)
    assert "text/2033-experimental-coroutines.md" in paths(graph.why("2394").related)


def test_the_readme_opens_with_a_true_answer(notes, shared_data, cli):
    notes.git("clone", str(shared_data / "eips.bundle"), ".")
    notes.index(history="none")
    readme = (Path(__file__).parents[1] / "README.md").read_text()
    command, shown = readme.split("```text\n$ backstory ")[1].split("```")[0].split("\n", 1)
    said = " ".join(cli(*command.split(), "--vault", notes.folder).out.replace("EIPS/", "").split())
    assert [part for part in shown.split("…") if " ".join(part.split()) not in said] == []
