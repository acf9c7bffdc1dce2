"""Summaries with no language model: the most central sentences, each citing its note. Or a command's own."""

import re
import subprocess
from datetime import date
from itertools import islice
from typing import Any
from urllib.parse import quote

from ...graph.domain.errors import BackstoryError, NotFoundError, UsageError
from ...graph.domain.messages import Option
from ...graph.domain.progress import Progress
from ...graph.embedding import DEFAULT_MODEL, NO_MODEL, load_model
from ...graph.results import Ref
from ...graph.text.markup import readable
from ...graph.text.outline import Outline
from ...graph.view.view import View
from ..notes import edit_header

MAX_NOTES = 1000
SENTENCES_A_NOTE = 40
MOST_SENTENCES = 15


def summarize(view: View, *, out: str | None, snapshot: bool, command: str | None, progress: Progress) -> str:
    """The text of a summary note of the notes that pass the filters, the note at `out` apart."""
    total, ids = view.select("date-asc", limit=MAX_NOTES)
    if total > MAX_NOTES:
        raise UsageError(f"That is {total:,} notes, and a summary takes {MAX_NOTES:,} at most; narrow the filters.")
    notes = [note for note in view.refs(Ref, ids) if out not in (note.path, note.path.removesuffix(".md"))]
    if not notes:
        raise NotFoundError(" ".join(["There is nothing to summarize.", *view.notices]))
    layers = view.layers((note.layer_id for note in notes), "day")
    texts = view.texts(layers)
    bodies = [texts[note.layer_id].body for note in notes]
    days = [day for note in notes if (day := layers[note.layer_id]["day"])]
    model = DEFAULT_MODEL if view.vault.model == NO_MODEL else view.vault.model
    body = _piped(command, notes, bodies) if command else _central(notes, bodies, model, progress)
    return edit_header(f"{body.strip()}\n", _fields(view, notes, days, snapshot), ())


def _fields(view: View, notes: list[Ref], days: list[date], snapshot: bool) -> dict[str, Any]:
    """A range or a snapshot covers a whole project, so it is claimed only where nothing narrower chose the notes."""
    projects = {note.project for note in notes}
    project = projects.pop() if len(projects) == 1 else None
    span = "" if not days else f", {days[0]}" if days[0] == days[-1] else f", {min(days)} to {max(days)}"
    fields: dict[str, Any] = {
        "title": f"{'State' if snapshot else 'Summary'} of {project or f'{len(notes)} notes'}{span}"
    }
    if days:
        fields["date"] = max(days)
    if project:
        fields["project"] = project
    used = {name for name, value in view.filters.items() if value}
    whole = used <= {"project", "since", "until"} and (project or "project" not in used)
    since, until = view.criteria["since"], view.criteria["until"]
    if snapshot:
        if not whole or since:
            raise UsageError(
                "A snapshot stands for all of a project or vault up to its day; use only ",
                Option("project"),
                " and ",
                Option("until"),
                ".",
            )
        fields["state_snapshot"] = True
    elif whole and (since or until) and not any(bound and bound["instant"] for bound in (since, until)):
        fields["summarizes_range"] = f"{since['day'] if since else min(days)}/{until['day'] if until else max(days)}"
    fields["summarizes"] = [f"/{note.path}" for note in notes]
    return fields


def _central(notes: list[Ref], bodies: list[str], model: str, progress: Progress) -> str:
    """Sentences are picked one by one: each the nearest to the middle of all, less its likeness to those picked."""
    import numpy

    sentences = [
        (note, text) for note, body in zip(notes, bodies, strict=True) for text in _sentences(body) or [note.title]
    ]
    vectors = load_model(model, progress).embed_passages([text for _, text in sentences])
    middle = vectors.mean(axis=0)
    centrality = vectors @ (middle / numpy.linalg.norm(middle))
    likeness = numpy.zeros(len(sentences))
    owners = numpy.array([note.id for note, _ in sentences])
    picked: list[int] = []
    for _ in range(min(MOST_SENTENCES, len(sentences), max(3, len(notes)))):
        score = centrality - 0.5 * likeness - 0.3 * numpy.isin(owners, owners[picked])
        score[picked] = -numpy.inf
        picked.append(int(score.argmax()))
        likeness = numpy.maximum(likeness, vectors @ vectors[picked[-1]])
    return "\n".join(_cited(*sentences[at]) for at in sorted(picked))


def _sentences(body: str) -> list[str]:
    outline = Outline(body)
    found = (readable(sentence.text) for sentence in outline.sentences() if not sentence.text.startswith(("|", "![")))
    return list(islice((text for text in found if 25 <= len(text.encode()) <= 500), SENTENCES_A_NOTE))


def _cited(note: Ref, sentence: str) -> str:
    inert = re.sub(r"(?<!\S)#(?=\w)", "", sentence)  # a quoted #tag must not tag the summary
    name = re.sub(r"[\[\]]", "", note.title)
    return f"- {f'{note.date[:10]}: ' if note.date else ''}{inert} ([{name}](/{quote(note.path)}))"


def _piped(command: str, notes: list[Ref], bodies: list[str]) -> str:
    """The notes go to the command's standard input, never into its arguments."""
    text = "\n".join(
        f"# {note.title}\npath: {note.path}\ndate: {note.date or 'unknown'}\n\n{body.strip()}\n"
        for note, body in zip(notes, bodies, strict=True)
    )
    done = subprocess.run(
        command, shell=True, input=text, stdout=subprocess.PIPE, encoding="utf-8", errors="replace", check=False
    )
    if done.returncode or not done.stdout.strip():
        how = f"exited with {done.returncode}" if done.returncode else "printed nothing"
        raise BackstoryError(
            f"`{command}` {how}, so no summary was written; it should read notes and print their summary."
        )
    return done.stdout
