"""Writes the notes of `beliefs.toml`, and gives its questions as an eval set."""

import tomllib
from pathlib import Path

from support import note

BELIEFS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())["belief"]
CASES = [
    {"query": question, "expected_paths": [f"{belief['versions'][-1][0]}.md"]}
    for belief in BELIEFS
    for question in belief["questions"]
]


def files(step):
    """What changes in one step of the story, which has three."""
    changed = {}
    for belief in BELIEFS:
        if step < len(versions := belief["versions"]):
            (name, title, text), (old, old_title, old_text) = versions[step], versions[step - 1]
            fields = {"supersedes": old} if step and belief["how"] == "supersedes" else {}
            changed[f"{name}.md"] = note(f"# {title}\n\n{text}", date=f"2025-0{step + 1}-01", **fields)
            if step and belief["how"] == "superseded_by":
                changed[f"{old}.md"] = note(f"# {old_title}\n\n{old_text}", date=f"2025-0{step}-01", superseded_by=name)
    return changed
