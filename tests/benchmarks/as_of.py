"""Makes an as-of eval set from a vault's git history, scores it, and looks for text from later.

Each case asks for a sentence that a commit removed, at a commit where it still stood. Git alone gives the right
answers. Index the vault, which must be the root of its repository, then run: python tests/benchmarks/as_of.py VAULT
"""

import argparse
import random
import re
import subprocess
from pathlib import Path

from backstory import Graph

SENTENCE = re.compile(r"(?:^|(?<=\. ))[A-Z][\w ,'()-]{60,240}\.(?= |$)", re.MULTILINE)


def git(vault, *arguments):
    done = subprocess.run(["git", "-C", vault, *arguments], capture_output=True, encoding="utf-8", errors="replace")
    return done.stdout


def removed_sentences(vault, seed):
    """Yields (sentence, path, commit) in random order: one for each edit that took a sentence out of a note."""
    chance = random.Random(seed)
    log = git(vault, "log", "--first-parent", "--diff-filter=M", "--name-only", "--format=%x00%H %P", "--", "*.md")
    entries = [entry.strip().split("\n") for entry in log.split("\0")[1:]]
    edits = [(*commits.split()[:2], path) for commits, *paths in entries for path in paths if path]
    chance.shuffle(edits)
    for commit, parent, path in edits:
        after = git(vault, "show", f"{commit}:{path}")
        if gone := [found for found in SENTENCE.findall(git(vault, "show", f"{parent}:{path}")) if found not in after]:
            yield chance.choice(gone), path, parent


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path)
    parser.add_argument("--cases", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    drawn = zip(range(options.cases), removed_sentences(options.vault, options.seed), strict=False)
    cases = [{"query": sentence, "expected_paths": [path], "as_of": commit} for _, (sentence, path, commit) in drawn]
    with Graph.open(options.vault) as graph:
        scored = graph.eval(cases)
        hits = [
            (case["as_of"], hit) for case in cases for hit in graph.search(case["query"], as_of=case["as_of"]).results
        ]
    later = [hit for commit, hit in hits if hit.snippet not in git(options.vault, "show", f"{commit}:{hit.path}")]

    print(f"{scored.cases} cases", *scored.notices, sep="\n")
    print(*(f"{name} {value:.3f}" for name, value in scored.metrics.items() if value is not None), sep="\n")
    print(f"{len(later)} of {len(hits)} results show a path or text that git does not have at that commit")
    for hit in later:
        print(f"  {hit.path}@{hit.layer}")


if __name__ == "__main__":
    main()
