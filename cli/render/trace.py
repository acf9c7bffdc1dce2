"""A topic's story."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby

from ...graph.results import Trace, TraceEntry
from ...graph.text.markup import readable
from .text import bold, clean, dim, flow, lines, path, tint, why_and_who

KEPT = 6  # words shown on each side of a rewording
MOST_WORDS = 90
MOST_CHANGES = 4  # more are easier to read as two sentences


@lines.register
def _trace(trace: Trace) -> Iterator[str]:
    changes = groupby(trace.entries, lambda entry: (entry.written, entry.path, entry.layer))
    for number, ((written, name, layer), group) in enumerate(changes):
        entries = list(group)
        if number:
            yield ""
        why = why_and_who(entries[0].reason, entries[0].author) if layer > 1 else ""
        title = "" if name.rpartition("/")[2].startswith(f"{entries[0].title}.") else clean(entries[0].title)
        yield from flow([bold(written), title, path(f"{name}@{layer}"), dim(why)], "", " " * 12)
        for entry in entries:
            sign, colour = {"added": ("+", "green"), "reworded": ("~", "yellow"), "removed": ("-", "red")}[entry.change]
            yield from flow(_words(entry), f"  {tint(sign, colour)} ", "    ", " ")


def _words(entry: TraceEntry) -> Iterator[str]:
    """A rewording is marked as `git diff --word-diff` marks one, which reads without colour too."""
    new = clean(readable(entry.text) or entry.text).split()
    if entry.was is None:
        yield from (*new[:MOST_WORDS], "…" if new[MOST_WORDS:] else "")
        return
    old = clean(readable(entry.was) or entry.was).split()
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    if sum(kind != "equal" for kind, *_ in matcher.get_opcodes()) > MOST_CHANGES:
        yield from (*new[:MOST_WORDS], *map(dim, ("Was:", *old[:MOST_WORDS])))
        return
    for kind, a, b, c, d in matcher.get_opcodes():
        if kind == "equal":
            same = new[c:d]
            yield from same if len(same) <= 4 * KEPT else (*same[:KEPT], "…", *same[-KEPT:])
            continue
        for words, marks, colour in ((old[a:b], "[-{}-]", "red"), (new[c:d], "{{+{}+}}", "green")):
            yield from (tint(word, colour) for word in (marks.format(" ".join(words)).split() if words else ()))
