"""Real vaults, with git as the judge. They are kept outside the repository, and these tests skip without them."""

import os
import subprocess
import sys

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
