"""The analysts' pages are current, and their examples run."""

import re
import shlex
import subprocess
import sys

import pytest
from analysts.pages import DOCS, GENERATED, fresh


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", GENERATED)
def test_generated_parts_are_current(page):
    assert (DOCS / page).read_text("utf-8") == fresh(page), "run `python tests/analysts/pages.py`"


def test_the_notebook_example_prints_what_it_says(demo):
    [example] = blocks("schema.md", "python")
    code = example.replace('"notes"', repr(str(demo.folder)))
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout.splitlines() == re.findall(r"^# (.*)", example, re.M), done.stderr


@pytest.mark.slow
def test_the_cypher_examples_find_something(demo, cli):
    commands = re.split(r"^backstory ", "".join(blocks("cypher.md", "sh")), flags=re.M)[1:]
    assert commands
    for command in commands:
        ran = cli(*shlex.split(command))
        assert ran.code == 0, ran.err
        assert len(ran.out.splitlines()) > 2, command
