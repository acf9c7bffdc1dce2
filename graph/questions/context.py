"""`context`: a cited briefing that never exceeds its budget."""

from msgspec.structs import asdict

from ..db.values import fields_of
from ..domain.edges import Basis, walked, with_past
from ..domain.errors import UsageError
from ..domain.messages import Option
from ..results import Cited, Context, Ref, Role
from ..search import best_passages
from ..search.related import related
from ..text.outline import Outline
from ..view.view import View
from .briefing import Entry, TokenCounter, compose, four_bytes, in_time_order, shrink
from .causes import edges_among
from .state import coverage, state

BUDGET = 4000
TOKENS_A_HIT = 400
OPENING = 700
WEIGHTS = {"hit": 2, "successor": 2, "summary": 2, "snapshot": 3}
BEST_WEIGHT = 7
MOST_RELATED = 3


def context(
    view: View, query: str | None, budget: int = BUDGET, count: TokenCounter = four_bytes, basis: Basis = "likely"
) -> Context:
    if budget < 1:
        raise UsageError("The budget must be 1 token or more.")
    passages: dict[str, list[str]] = {}
    roles: dict[str, Role]
    beyond = 0
    if query and query.strip():
        passages = best_passages(view, query, min(max(budget // TOKENS_A_HIT, 3), 25))
        roles = dict.fromkeys(passages, "hit")
    else:
        said = len(view.notices)
        present = state(view, min(max(budget // 20, 10), 500))
        roles = {ref.id: "snapshot" for ref in present.snapshots}
        roles.update((ref.id, "recent") for ref in present.notes)
        beyond = present.total - len(present.notes)
        if roles:
            del view.notices[said:]  # what is left out is counted below

    entries = _entries(view, _widened(view, roles, basis), passages)
    if passages and entries:
        entries += _related(view, entries)
    _name_effects(view, entries, basis)
    if count(compose(entries)) > budget:
        entries = _summarized(view, entries, budget, count)
    wanted = len(entries)
    if count(compose(entries)) > budget:
        entries = shrink(entries, budget, count)

    text = compose(entries)
    if omitted := wanted - len(entries) + beyond:
        view.notice(f"{omitted:,} more did not fit; raise ", Option("budget"), " to see them.")
    notes = [Cited(**asdict(e.ref), role=e.role, covers=e.covers, cut=e.cut) for e in in_time_order(entries)]
    edges = [entry.effect for entry in in_time_order(entries) if entry.effect]
    return Context(text=text, tokens=count(text), notes=notes, edges=edges, omitted=omitted, notices=view.notices)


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


def _entries(view: View, roles: dict[str, Role], passages: dict[str, list[str]]) -> list[Entry]:
    refs = view.refs(Ref, roles)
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
        spans = [(at, at + len(part)) for part in passages.get(ref.id, []) if (at := outline.text.find(part)) >= 0]
        best = ref.id == next(iter(passages), None)
        if best and spans:  # the opening of the best note usually says what the whole topic is
            opening = outline.text.rfind("\n\n", 0, min(OPENING, min(spans)[0]))
            spans = list(dict.fromkeys([spans[0], (0, opening) if opening > 0 else min(spans), *spans]))
        entries.append(Entry(ref, role, outline, facts, spans, BEST_WEIGHT if best else WEIGHTS.get(role, 1)))
    return entries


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
