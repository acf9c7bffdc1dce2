"""The docs' examples run, and their transcripts are what the command prints."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def test_the_command_reference_is_current():
    generator = runpy.run_path(str(Path(__file__).with_name("reference.py")))
    assert generator["PAGE"].read_text() == generator["reference"](), "run `make docs`"


@pytest.mark.parametrize("page", ["README.md", "docs/time.md", "docs/questions.md"])
def test_transcripts_of_the_demo_are_true(demo, cli, page):
    transcripts = re.findall(r"^\$ backstory (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(ROOT / page, "console")), re.M)
    assert transcripts
    for command, expected in transcripts:
        assert cli(*shlex.split(command)).out.split() == expected.split(), command


def test_the_python_examples_run(fresh, tmp_path, monkeypatch):
    fresh(folder=tmp_path / "notes").folder.rmdir()
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in blocks(ROOT / "docs/python.md", "python"):
        exec(example, names)
    assert names["vault"].graph.status().notes == 5
    names["vault"].close()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(), flags=re.M | re.S)
    assert [link for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose) if not (page.parent / link).exists()] == []
