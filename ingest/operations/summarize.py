"""Summaries with no language model: the sentences that say most, each citing its note. Or a command's own."""

import re
import subprocess
from datetime import date
from typing import Any
from urllib.parse import quote

from ...graph.domain.errors import BackstoryError, NotFoundError, UsageError
from ...graph.domain.filters import listed
from ...graph.domain.messages import Option
from ...graph.domain.progress import Progress
from ...graph.embedding import DEFAULT_MODEL, NO_MODEL, Model, load_model
from ...graph.results import Ref
from ...graph.search import best_sentences
from ...graph.search.query import parse
from ...graph.search.salience import LEAST_RELEVANCE, Said, ranked, sentences_in
from ...graph.search.written import Placed, written
from ...graph.text.markup import readable
from ...graph.text.outline import Outline
from ...graph.text.sections import section_days
from ...graph.view.view import View
from ..notes import edit_header

MAX_NOTES = 1000
SENTENCES_A_NOTE = 40
MOST_SENTENCES = 15
NOTES_ON_A_TOPIC, EMBEDDED_ON_A_TOPIC = 50, 300


def summarize(
    view: View, words: str | None, *, out: str | None, snapshot: bool, command: str | None, progress: Progress
) -> str:
    """The text of a summary note of the notes that pass the filters and are about `words`, the note at `out` apart."""
    about = {said.source for said in _about(view, words)} if words else None
    total, ids = view.select("date-asc", limit=MAX_NOTES, among=None if about is None else sorted(about))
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
    topic = words or " ".join(listed(view.filters.get("entity")))
    body = (
        _piped(command, notes, bodies)
        if command
        else _extracted(view, notes, bodies, topic, load_model(model, progress))
    )
    return edit_header(f"{body.strip()}\n", _fields(view, notes, days, snapshot, words), ())


def _about(view: View, words: str) -> list[Said]:
    found = best_sentences(view, words, "hybrid", notes=NOTES_ON_A_TOPIC, embed=EMBEDDED_ON_A_TOPIC)
    return [said for said in found if said.relevance >= LEAST_RELEVANCE]


def _fields(view: View, notes: list[Ref], days: list[date], snapshot: bool, words: str | None) -> dict[str, Any]:
    """A range or a snapshot covers a whole project. Where something narrower chose the notes, it must say so."""
    projects = {note.project for note in notes}
    project = projects.pop() if len(projects) == 1 else None
    span = "" if not days else f", {days[0]}" if days[0] == days[-1] else f", {min(days)} to {max(days)}"
    fields: dict[str, Any] = {
        "title": f"{'State' if snapshot else 'Summary'} of {words or project or f'{len(notes)} notes'}{span}"
    }
    if days:
        fields["date"] = max(days)
    if project:
        fields["project"] = project
    used = {name for name, value in view.filters.items() if value}
    whole = not words and used <= {"project", "since", "until"} and (project or "project" not in used)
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
    elif (since or until) and days:
        fields["summarizes_range"] = f"{since['day'] if since else min(days)}/{until['day'] if until else max(days)}"
        if not whole or any(bound and bound["instant"] for bound in (since, until)):
            fields["summarizes_only"] = True
    fields["summarizes"] = [f"/{note.path}" for note in notes]
    return fields


def _extracted(view: View, notes: list[Ref], bodies: list[str], topic: str, model: Model) -> str:
    """Sentences are picked one by one: each the best, less its likeness to those picked."""
    import numpy

    by_id = {note.id: note for note in notes}
    sentences = [said for note, body in zip(notes, bodies, strict=True) for said in _sentences(view, note, body, topic)]
    if not sentences:
        raise NotFoundError("These notes have no sentences to summarize.")
    if topic:
        found = ranked(sentences, parse(topic).terms, model.embed_query(topic), model, EMBEDDED_ON_A_TOPIC)
        found = [said for said in found if said.relevance >= min(LEAST_RELEVANCE, found[0].relevance / 2)]
    else:
        found = ranked(sentences, [], None, model, len(sentences))
    vectors = numpy.array([said.vector for said in found])
    scores = numpy.array([said.score for said in found])
    owners = numpy.array([said.source for said in found])
    likeness = numpy.zeros(len(found))
    picked: list[int] = []
    for _ in range(min(MOST_SENTENCES, len(found), max(8 if topic else 3, len(notes)))):
        left = scores * (1 - 0.6 * likeness) * numpy.where(numpy.isin(owners, owners[picked]), 0.8 if topic else 0.4, 1)
        left[picked] = -numpy.inf
        picked.append(int(left.argmax()))
        likeness = numpy.maximum(likeness, vectors @ vectors[picked[-1]])
    chosen = [said for said in sentences if said in {found[at] for at in picked}]
    days = written(view, [Placed(by_id[said.source], said.text, said.day) for said in chosen])
    lines = sorted(zip(days, chosen, strict=True), key=lambda line: line[0] or "")
    return "\n".join(_cited(by_id[said.source], day, readable(said.text)) for day, said in lines)


def _sentences(view: View, note: Ref, body: str, topic: str) -> list[Said]:
    """With no topic to choose by, a long note's first sentences stand for it."""
    outline = Outline(body)
    found: list[Said] = []
    for section, day in zip(outline.sections, section_days(outline, view.vault.calendar), strict=True):
        text = outline.text[section.body : outline.end_of(section)]
        if not day or view.in_period(day):
            found += sentences_in(text, section.title, (), note.id, note.title, day=day)
    return found if topic else found[:SENTENCES_A_NOTE]


def _cited(note: Ref, day: str | None, sentence: str) -> str:
    inert = re.sub(r"(?<!\S)#(?=\w)", "", sentence)  # a quoted #tag must not tag the summary
    name = re.sub(r"[\[\]]", "", note.title)
    return f"- {f'{day}: ' if day and note.date else ''}{inert} ([{name}](/{quote(note.path)}))"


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
