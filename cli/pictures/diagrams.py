"""Notes and their links as Mermaid and DOT source. Arrows run from cause to effect, down the page."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

from ...graph.analyst.past import MissingCause
from ...graph.results import Edge, Ref
from ...graph.text.markup import quoted
from ..render.text import clean

MISSING_COLOUR = "#c8402f"

# Mermaid reads HTML, Markdown, maths, icons and directives inside a label, so only what is known to be inert stays.
_MERMAID_SYNTAX = re.compile(r"[^\w ,-]|_|(?<!\w)-")
# It finds maths and icons even after decoding, so those are broken up with an invisible character.
_MERMAID_JOINTS = re.compile(r"(?<=\$)(?=\$)|(?<=:)(?=fa-)")
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def mermaid(notes: Sequence[Ref], edges: Sequence[Edge], focus: Ref | None, missing: Sequence[MissingCause]) -> str:
    names = _names(notes)
    lines = ["flowchart TD"]
    for note in notes:
        label = "<br>".join(map(_mermaid_text, _label(note)))
        lines.append(f'{names[note.path]}["{label}"]')
    for edge in edges:
        label = f'|"{"<br>".join(map(_mermaid_text, _evidence(edge)))}"|' if edge.evidence else ""
        lines.append(f"{names[edge.to]} {'-->' if edge.type == 'FOLLOWS' else '-.->'}{label} {names[edge.from_]}")
    for name, label_lines, effects in _missing(missing, notes):
        lines.append(f'{name}(["{"<br>".join(map(_mermaid_text, label_lines))}"])')
        lines += [f"{name} --> {names[effect]}" for effect in effects]
        lines.append(f"style {name} stroke:{MISSING_COLOUR}")
    lines += [f"style {names[note.path]} stroke-dasharray:4" for note in notes if note.superseded_by]
    if focus:
        lines.append(f"style {names[focus.path]} stroke-width:3px")
    return "\n  ".join(lines) + "\n"


def dot(notes: Sequence[Ref], edges: Sequence[Edge], focus: Ref | None, missing: Sequence[MissingCause]) -> str:
    names = _names(notes)
    lines = ["digraph backstory {", 'node [shape=box, style=rounded, fontname="Helvetica"]']
    for note in notes:
        dashed = ', style="rounded,dashed"' if note.superseded_by else ""
        bold = ", penwidth=3" if note == focus else ""
        lines.append(f'{names[note.path]} [label="{_dot_text(_label(note))}"{dashed}{bold}]')
    for edge in edges:
        styles = [] if edge.type == "FOLLOWS" else ["style=dashed" if edge.basis else "style=dotted"]
        if edge.evidence:
            styles.append(f'label="{_dot_text(_evidence(edge))}", fontname="Helvetica", fontsize=10')
        lines.append(f"{names[edge.to]} -> {names[edge.from_]}" + (f" [{', '.join(styles)}]" if styles else ""))
    for name, label_lines, effects in _missing(missing, notes):
        lines.append(f'{name} [label="{_dot_text(label_lines)}", shape=ellipse, color="{MISSING_COLOUR}"]')
        lines += [f"{name} -> {names[effect]}" for effect in effects]
    return "\n  ".join(lines) + "\n}\n"


def _dot_text(lines: list[str]) -> str:
    return r"\n".join(line.translate(_DOT_ESCAPES) for line in lines)


def _evidence(edge: Edge) -> list[str]:
    where = " in the cause" if edge.evidence_in == edge.to else ""
    return textwrap.wrap(clean(f"{edge.basis}{where}: {quoted(edge.evidence or '', 120)}"), width=36)


def _mermaid_text(line: str) -> str:
    return _MERMAID_SYNTAX.sub(lambda match: f"#{ord(match[0])};", _MERMAID_JOINTS.sub("\N{WORD JOINER}", line))


def _missing(missing: Sequence[MissingCause], notes: Sequence[Ref]) -> Iterator[tuple[str, list[str], list[str]]]:
    """For each cause that names no note: its name in the picture, its label, and the paths of its effects."""
    paths = {note.id: note.path for note in notes}
    for number, (name, causes) in enumerate(groupby(missing, lambda cause: cause.name)):
        yield f"m{number}", [*_wrapped(name), "no such note"], [paths[cause.effect] for cause in causes]


def _wrapped(title: str) -> list[str]:
    return textwrap.wrap(clean(title), width=32, max_lines=4, placeholder="…")


def _names(notes: Sequence[Ref]) -> dict[str, str]:
    return {note.path: f"n{number}" for number, note in enumerate(notes)}


def _label(note: Ref) -> list[str]:
    facts = [(note.date or "undated")[:10], *(["superseded"] if note.superseded_by else [])]
    return [*_wrapped(note.title), ", ".join(facts)]
