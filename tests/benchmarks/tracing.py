"""Checks `trace` against git on random phrases, and times it beside `git log -S`.

usage: tracing.py VAULT [SEED]

VAULT is an indexed folder in a git repository. Case, punctuation and line breaks do not count.
"""

import random
import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from backstory import Graph

PHRASES, TIMED = 100, 20


def git(vault, *arguments, feed=None):
    return subprocess.run(["git", "-C", vault, *arguments], input=feed, check=True, capture_output=True).stdout


def versions(vault):
    """(commit, words) for each version of each note, oldest first."""
    log = git(vault, "log", "--first-parent", "-m", "--reverse", "--raw", "--no-abbrev", "--format=%H", "--", "*.md")
    blobs = []
    for line in log.decode(errors="replace").splitlines():
        if line and not line.startswith(":"):
            commit = line
        elif line and line.split()[4] != "D":
            blobs.append((commit, line.split()[3]))
    data, at = git(vault, "cat-file", "--batch", feed="\n".join(blob for _, blob in blobs).encode()), 0
    for commit, _ in blobs:
        start = data.index(b"\n", at) + 1
        at = start + int(data[at:start].split()[2]) + 1
        words = re.findall(r"[^\W_]+", data[start:at].decode(errors="replace").lower())
        yield commit, f" {' '.join(words)} "


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def main(vault, seed=0):
    pick, history = random.Random(int(seed)), list(versions(vault))
    phrases = []
    while len(phrases) < PHRASES:
        words = pick.choice(history)[1].split()
        at = pick.randrange(len(words) + 1)
        if len(some := words[at : at + 6]) == 6 and all(map(str.isalpha, some)):
            phrases.append(" ".join(some))
    with Graph.open(Path(vault)) as graph:
        right = 0
        for phrase in phrases:
            first = next(commit for commit, words in history if f" {phrase} " in words)
            named = min(graph.trace(f'"{phrase}"').entries, key=lambda entry: entry.at, default=None)
            right += (agrees := bool(named and named.commit == first))
            if not agrees:
                print(f"{phrase!r}: git has {first[:8]}, and trace {named and named.commit[:8]}")
        print(f"{right} of {PHRASES} phrases have git's first commit")
        turns = [
            (
                seconds(graph.trace, f'"{phrase}"'),
                seconds(git, vault, "log", "--first-parent", f"-S{phrase}", "--", "."),
            )
            for phrase in phrases[:TIMED]
        ]
        ours, gits = map(median, zip(*turns, strict=True))
        print(f"A phrase: {ours * 1000:.0f} ms / {gits * 1000:.0f} ms for git log -S = {ours / gits:.2f}")
        titles = [note.title for note in graph.list_notes(limit=None, order="path").notes]
        topics = [" ".join(title.split()[:3]) for title in pick.sample(titles, 2 * TIMED)]
        took = sorted([seconds(graph.trace, topic) for topic in topics][TIMED:])
        print(f"A topic: median {median(took) * 1000:.0f} ms, slowest of {TIMED} {took[-1] * 1000:.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
