"""`context`: a cited briefing that never exceeds its budget."""

from collections.abc import Iterable

from msgspec.structs import asdict

from ..db.values import fields_of
from ..domain.edges import Basis, walked, with_past
from ..domain.errors import UsageError
from ..domain.messages import Command, Option
from ..results import Checked, Cited, Context, Ref, Role
from ..search import Found, best_notes
from ..search.related import related
from ..search.written import Placed, written
from ..text.markdown import Span
from ..text.outline import Outline
from ..text.sections import section_days
from ..view.view import View
from .briefing import Entry, TokenCounter, compose, four_bytes, in_time_order, shrink
from .causes import edges_among
from .state import coverage, state

BUDGET = 4000
TOKENS_A_HIT = 400
OPENING = 700
WEIGHTS = {"hit": 2, "successor": 2, "summary": 2, "snapshot": 3}
BEST_WEIGHT = 7
MOST_RELATED = MOST_NEAREST = 3
SENTENCES_A_HIT = 5
SHORT_PARAGRAPH = 300


def context(
    view: View, query: str | None, budget: int = BUDGET, count: TokenCounter = four_bytes, basis: Basis = "likely"
) -> Context:
    if budget < 1:
        raise UsageError("The budget must be 1 token or more.")
    hits: dict[str, Found] = {}
    roles: dict[str, Role]
    beyond = 0
    if query and query.strip():
        hits, weak = best_notes(view, query, min(max(budget // TOKENS_A_HIT, 3), 25))
        if weak:
            return _nothing_about(view, list(hits), budget, count)
        roles = {id: "successor" if found.succeeds else "hit" for id, found in hits.items()}
    else:
        said = len(view.notices)
        present = state(view, min(max(budget // 20, 10), 500))
        roles = {ref.id: "snapshot" for ref in present.snapshots}
        roles.update((ref.id, "recent") for ref in present.notes)
        beyond = present.total - len(present.notes)
        if roles:
            del view.notices[said:]  # what is left out is counted below

    entries = _entries(view, _widened(view, roles, basis), hits)
    if hits and entries:
        entries += _related(view, entries)
    _name_effects(view, entries, basis)
    _date_hits(view, entries, hits)
    if count(compose(entries)) > budget:
        entries = _summarized(view, entries, budget, count)
    wanted = len(entries)
    if count(compose(entries)) > budget:
        entries = shrink(entries, budget, count)

    text = compose(entries)
    if omitted := wanted - len(entries) + beyond:
        view.notice(f"{omitted:,} more did not fit; raise ", Option("budget"), " to see them.")
    notes = [
        Cited(**asdict(e.ref), role=e.role, covers=e.covers, cut=e.cut, written=e.written)
        for e in in_time_order(entries)
    ]
    edges = [entry.effect for entry in in_time_order(entries) if entry.effect]
    return Context(text=text, tokens=count(text), notes=notes, edges=edges, omitted=omitted, notices=view.notices)


def _nothing_about(view: View, nearest: list[str], budget: int, count: TokenCounter) -> Context:
    text = ""
    if paths := [ref.path for ref in view.refs(Ref, nearest[:MOST_NEAREST])]:
        said = "No note seems to be about that."
        view.notice("The briefing is left empty; try other words, or ", Command("search"), " for the nearest notes.")
        text = next(
            (it for it in (f"{said} The nearest: {', '.join(paths)}\n", f"{said}\n") if count(it) <= budget), ""
        )
    return Context(text=text, tokens=count(text), notes=[], edges=[], omitted=0, weak=True, notices=view.notices)


def _widened(view: View, roles: dict[str, Role], basis: Basis) -> dict[str, Role]:
    """With the notes' causes, and whatever supersedes any of them. The order is that of importance."""

    def reached(query: str, ids: list[str], **edges: list[str]) -> list[str]:
        [row] = view.ask(query, ids=ids, depth=None, limit=max(len(roles), 10) * 3, **(walked(basis) | edges))
        return [id for id, _ in row["found"]]

    best = list(roles)[:1]
    causes = [*reached("walk/why", best), *reached("walk/why", list(roles))]
    successors = reached("walk/after", [*roles, *causes], types=with_past("SUPERSEDES"))
    widened = dict(roles)
    for id in successors:
        widened.setdefault(id, "successor")
    for id in causes:
        widened.setdefault(id, "cause")
    return widened


def _related(view: View, entries: list[Entry]) -> list[Entry]:
    """Earlier notes on the best hit's subject. Being no causes, they must pass the filters."""
    best = entries[0]
    found = related(view, best.ref, best.outline, earlier=True, known={entry.ref.id for entry in entries})
    ids = [note.layer_id for note in found]
    passing = set(view.select(among=ids)[1] if view.filtered and ids else ids)
    more = _entries(view, dict.fromkeys([id for id in ids if id in passing][:MOST_RELATED], "related"), {})
    for entry in more:
        entry.facts = "; ".join(filter(None, (entry.facts, f"related to {best.ref.path}, and not known as its cause")))
    return more


def _name_effects(view: View, entries: list[Entry], basis: Basis) -> None:
    """Give each cause its edge to the most important note that follows it."""
    ranks = {entry.ref.path: rank for rank, entry in enumerate(entries)}
    for edge in sorted(edges_among(view, [entry.ref for entry in entries], basis), key=lambda edge: -ranks[edge.from_]):
        entries[ranks[edge.to]].effect = edge


def _entries(view: View, roles: dict[str, Role], hits: dict[str, Found]) -> list[Entry]:
    refs = view.refs(Checked, roles)
    layers = view.layers((ref.layer_id for ref in refs), "fields")
    texts = view.texts(layers)
    entries = []
    for ref in refs:
        layer = layers[ref.layer_id]
        fields = fields_of(layer["fields"])
        facts = "; ".join(
            f"{key}: {str(fields[key])[:200]}" for key in ("status", "confidence", "description") if fields.get(key)
        )
        outline = Outline(texts[ref.layer_id].body)
        role = roles.get(ref.id) or roles[ref.layer_id]
        best = ref.id == next(iter(hits), None)
        found = hits.get(ref.id)
        spans = _spans(outline, found, opening=best and not view.has_dates) if found and found.passages else []
        entries.append(entry := Entry(ref, role, outline, facts, spans, BEST_WEIGHT if best else WEIGHTS.get(role, 1)))
        if spans and view.has_dates:
            _keep_to_period(view, entry)
    return entries


def _spans(outline: Outline, found: Found, *, opening: bool) -> list[Span]:
    """The sentences that say most, with their paragraphs if short, and then the passages that match."""

    def located(texts: Iterable[str]) -> list[Span]:
        return [(at, at + len(text)) for text in texts if (at := outline.text.find(text)) >= 0]

    good = [said for said in found.sentences[:SENTENCES_A_HIT] if 2 * said.score >= found.sentences[0].score]
    sentences = [
        block if (block := outline.block_at(span[0])) and block[1] - block[0] <= SHORT_PARAGRAPH else span
        for span in located(said.text for said in good)
    ]
    passages = located(found.passages)
    if opening and (end := outline.text.rfind("\n\n", 0, OPENING)) > 0:  # it usually says what the whole topic is
        passages.insert(1, (0, end))
    return list(dict.fromkeys([*sentences, *passages]))


def _keep_to_period(view: View, entry: Entry) -> None:
    outline = entry.outline
    days = section_days(outline, view.vault.calendar)
    kept = [section for section, day in zip(outline.sections, days, strict=True) if not day or view.in_period(day)]
    entry.text = entry.excerpt([(section.start, outline.end_of(section)) for section in kept])


def _date_hits(view: View, entries: list[Entry], hits: dict[str, Found]) -> None:
    best = {entry: hits[entry.ref.id].sentences[0] for entry in entries if hits.get(entry.ref.id, ((), ()))[1]}
    days = written(view, [Placed(entry.ref, said.text, said.day) for entry, said in best.items()])
    for entry, day in zip(best, days, strict=True):
        entry.written = day


def _summarized(view: View, entries: list[Entry], budget: int, count: TokenCounter) -> list[Entry]:
    """Summaries take the place of the notes they cover, the oldest first, until all fits."""
    covered = coverage(view, None, [entry.ref.layer_id for entry in entries])
    present = {entry.ref.layer_id: entry for entry in entries}
    for candidate in _entries(view, dict.fromkeys(covered, "summary"), {}):
        id = candidate.ref.layer_id
        if candidate.ref.superseded_by or (id in present and present[id] not in entries):
            continue
        summary = present.get(id, candidate)
        replaced = [entry for entry in entries if entry.ref.layer_id in covered[id]]
        if not replaced or (id not in present and count(summary.render()) >= count(compose(replaced))):
            continue
        summary.covers += [path for entry in replaced for path in (entry.ref.path, *entry.covers)]
        summary.role = "snapshot" if summary.role == "snapshot" else "summary"
        # It takes the rank of the most important note it replaces.
        entries = list(dict.fromkeys(summary if entry in replaced else entry for entry in entries))
        if count(compose(entries)) <= budget:
            break
    return entries
