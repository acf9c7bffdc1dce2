"""`trace`: a topic's story, as the sentences about it appeared, were reworded and vanished."""

from collections import Counter
from datetime import date
from typing import NamedTuple

from ..db.texts import Text
from ..domain.ids import note_of
from ..domain.messages import Option
from ..results import Trace, TraceEntry
from ..search import Mode, best_sentences, phrase_layers
from ..search.query import parse
from ..search.salience import LEAST_RELEVANCE, Said
from ..search.written import day_of, heading_day
from ..text.outline import Outline
from ..text.sections import section_days
from ..text.sentences import likeness, words_of
from ..view.view import View
from .lives import Event, Watch, events, like, replacements, with_phrases

LIMIT = 30
MOST_SENTENCES = 400  # followed for one topic
PERIODS = 8
LONG = 8  # words
_OPPOSITE = {"added": "removed", "removed": "added"}
WORTH = {"added": 1.0, "reworded": 0.85, "removed": 0.6}


class _Told(NamedTuple):
    written: str
    event: Event
    score: float


def trace(view: View, query: str, mode: Mode, limit: int | None) -> Trace:
    """Its dates test when a sentence was written, so they choose no notes."""
    undated = view.undated()
    view.warn_if_pruned(view.vault.started or view.moment)
    wanted = min(max(limit or MOST_SENTENCES, LIMIT), MOST_SENTENCES) * (4 if view.has_dates else 1)
    asked = parse(query)
    seeds: list[Said] = []
    if phrases := asked.phrases if asked.only_phrases else []:
        watches, more = _phrase_watches(undated, query, phrases, limit and 2 * wanted)
    else:
        found = best_sentences(undated, query, mode, notes=wanted, embed=4 * wanted, all_time=True, rerank=True)
        seeds = [said for said in found if said.relevance >= LEAST_RELEVANCE and said.score >= found[0].score / 3]
        watches, more = _topic_watches(seeds[: 2 * wanted]), len(seeds) > 2 * wanted
    changes = events(view, watches) if watches else []
    changes += [] if phrases else replacements(view, changes)
    outlines = _Outlines()
    told = [
        _Told(written, event, _score(event, seeds))
        for event in _without_echoes(_passing(undated, changes), copies=bool(phrases))
        if view.in_period(date.fromisoformat(written := _written(view, event, outlines)))
    ]
    chosen = _chosen(told, limit, exact=bool(phrases))
    attributions = view.attributions(it.event.version.id for it in chosen)
    entries = [
        TraceEntry(
            written=written,
            at=event.version.at,
            change=event.change,
            text=event.text,
            was=event.was,
            path=event.version.path,
            title=event.version.title,
            layer=event.version.number,
            heading=outlines.heading(event),
            **attributions[event.version.id],
        )
        for written, event, _ in chosen
    ]
    if truncated := more or (limit is not None and len(entries) == limit < len(told)):
        view.notice(f"Showing the {len(entries):,} that say most; ", Option("limit", None), " lifts the limit.")
    elif not entries and not view.notices:
        view.notice("No sentence is about that; try other words", ", or other dates." if view.has_dates else ".")
    return Trace(query=query, as_of=view.as_of, entries=entries, truncated=truncated, notices=view.notices)


def _phrase_watches(view: View, query: str, phrases: list[str], most: int | None) -> tuple[dict[str, Watch], bool]:
    """Of many notes, some spread over the order in which they came to have the phrase. And whether there are more."""
    numbers: dict[str, list[int]] = {}
    for layer in phrase_layers(view, query):
        numbers.setdefault(note_of(layer), []).append(int(layer.rpartition("-")[2]))
    notes = list(numbers)
    if most and len(notes) > most:
        firsts = view.layers((f"{note}-{min(numbers[note])}" for note in notes), "recorded_at")
        notes = [note_of(id) for id in sorted(firsts, key=lambda id: (firsts[id]["recorded_at"], id))]
        notes = [notes[step * (len(notes) - 1) // (most - 1)] for step in range(most)]
    return {note: with_phrases(phrases, numbers[note]) for note in notes}, len(notes) < len(numbers)


def _topic_watches(seeds: list[Said]) -> dict[str, Watch]:
    sentences: dict[str, list[str]] = {}
    for said in seeds:
        sentences.setdefault(said.source, []).append(said.text)
    return {note: like(some) for note, some in sentences.items()}


def _passing(view: View, found: list[Event]) -> list[Event]:
    """The filters test the layer that has the sentence."""
    if not (view.filtered and found):
        return found
    passing = set(view.select(among=list({event.source.id for event in found}))[1])
    return [event for event in found if event.source.id in passing]


def _without_echoes(found: list[Event], *, copies: bool) -> list[Event]:
    """A sentence that leaves one note as it enters another has only moved. Unless `copies` count, nor is it news that
    a long one comes or goes while another note has it."""
    holders: Counter[tuple[str, ...]] = Counter()
    sides = {(event.change, event.version.at, words_of(event.text)) for event in found}
    echoes = set()
    for at, event in sorted(enumerate(found), key=lambda pair: pair[1].version.at):
        words = words_of(event.text)
        holders[words] += -1 if event.change == "removed" else 1
        holders[words_of(event.was or "")] -= 1
        is_copy = len(words) >= LONG and holders[words] > (event.change != "removed")
        if (is_copy and not copies) or (_OPPOSITE.get(event.change), event.version.at, words) in sides:
            echoes.add(at)
    return [event for at, event in enumerate(found) if at not in echoes]


def _written(view: View, event: Event, outlines: _Outlines) -> str:
    version = event.version
    if version.dated and event.change != "removed":
        outline = outlines.of(event.within)
        days = dict(zip(outline.sections, section_days(outline, view.vault.calendar), strict=True))
        if day := heading_day(view, days[outline.section_at(outlines.offset(event))]):
            return day
    first = version.date if version.number == 1 else None
    return heading_day(view, date.fromisoformat(first[:10]) if first else None) or day_of(view, version.at)


def _score(event: Event, seeds: list[Said]) -> float:
    """Each wording is worth what the best sentence like it is, and a rewording more if it changes a number."""
    own = (said for said in seeds if said.source == event.version.note)
    score = max((said.score * likeness(said.text, event.replaces or event.text) for said in own), default=1)
    if not event.was:
        return score * WORTH[event.change]
    changed = set(words_of(event.was)) ^ set(words_of(event.text))
    turns = any(word.isdecimal() or word in ("not", "no", "never", "t") for word in changed)
    return score * (1.2 if turns else WORTH["reworded"] * min(1, 0.4 + 2 * (1 - likeness(event.was, event.text))))


def _chosen(told: list[_Told], limit: int | None, *, exact: bool) -> list[_Told]:
    """In order. Over the limit, each pick costs the others of its change and its period some of their score."""
    told = sorted(told, key=lambda it: (it.written, it.event.version.at, it.event.version.path))
    if limit is None or len(told) <= limit:
        return told
    days = [date.fromisoformat(it.written).toordinal() for it in told]
    marks = [
        (
            (it.event.version.note, it.written),
            (day - days[0]) * PERIODS // (days[-1] - days[0] + 1),
            (it.event.change, words_of(it.event.text)),
        )
        for it, day in zip(told, days, strict=True)
    ]
    used: Counter[object] = Counter()
    left = set(range(len(told)))

    def worth(at: int) -> tuple[float, int]:
        note, period, line = marks[at]
        return told[at].score * 0.85 ** used[note] * 0.93 ** used[period] * 0.1 ** used[line], -at

    first = min(left, key=lambda at: (told[at].event.version.at, at))
    for turn in range(limit):
        left.remove(pick := first if exact and not turn else max(left, key=worth))
        used.update(marks[pick])
    return [it for at, it in enumerate(told) if at not in left]


class _Outlines(dict[str, Outline]):
    """Only the few layers that need it are parsed whole."""

    def of(self, text: Text) -> Outline:
        if text.body not in self:
            self[text.body] = Outline(text.body)
        return self[text.body]

    def offset(self, event: Event) -> int:
        text = self.of(event.within).text
        return max(text.find(event.text), 0) or max(text.find(event.text[:40]), 0)

    def heading(self, event: Event) -> str | None:
        return self.of(event.within).section_at(self.offset(event)).title
