"""Fits notes into a budget of tokens. There is no query here: it is given the notes and their texts."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field

from ..results import Checked, Edge, Role
from ..text.markdown import Span
from ..text.markup import quoted
from ..text.outline import Outline

TokenCounter = Callable[[str], int]

LEAST = 70  # tokens: with less of its text than this, a note says nothing
LONGEST_QUOTE = 200
GAP = "\n[…]\n"


def four_bytes(text: str) -> int:
    return -(-len(text.encode()) // 4)


@dataclass(eq=False)
class Entry:
    """A note in the briefing. `passages` are its best parts, best first, and `text` is what is shown of its `body`."""

    ref: Checked
    role: Role
    outline: Outline
    facts: str
    passages: list[Span] = field(default_factory=list)
    weight: int = 1
    """Its share of a budget that is short."""
    covers: list[str] = field(default_factory=list)
    effect: Edge | None = None
    """From a note in the briefing that follows it."""
    written: str | None = None
    """The day of its sentence that says most, or else of the note."""

    def __post_init__(self) -> None:
        self.text = self.body = self.excerpt([(0, len(self.outline.text))])
        self.written = self.ref.date and self.ref.date[:10]

    def excerpt(self, spans: list[Span]) -> str:
        """Parts of the note in its own order, each under its own heading, and all headings below the briefing's."""
        outline, parts, shown = self.outline, [], set()
        for start, end in self._joined(spans):
            pieces = []
            for section in outline.sections_in(start, end):
                for above in outline.trail(section.start) if section.level else ():
                    if above not in shown and above.title and (above.level > 1 or above.title != self.ref.title):
                        pieces.append(f"{'#' * max(above.level, 3)} {above.title}")
                    shown.add(above)
                pieces.append(outline.text[max(start, section.body) : min(end, outline.end_of(section))].strip("\n "))
            parts.append("\n\n".join(filter(None, pieces)))
        return GAP.join(filter(None, parts))

    def _joined(self, spans: list[Span]) -> list[Span]:
        joined: list[Span] = []
        for start, end in sorted(spans):
            if joined and not self.outline.text[joined[-1][1] : start].strip():
                joined[-1] = joined[-1][0], max(end, joined[-1][1])
            else:
                joined.append((start, end))
        return joined

    @property
    def cut(self) -> bool:
        return self.text != self.body

    def render(self, text: str | None = None) -> str:
        ref = self.ref
        day = ref.date and ref.date[:10]
        about = [ref.path, day, f"best match written {self.written}" if self.written != day else None, self.facts]
        about += [f"superseded by {path}" for path in ref.superseded_by]
        about += ["stale: what it rests on has changed since"] if ref.stale else []
        about += [f"stands in for {len(self.covers)} note{'s' * (len(self.covers) > 1)}"] if self.covers else []
        if edge := self.effect:
            who = "as this note" if edge.evidence_in == ref.path else "which"
            said = f", {who} says {quoted(edge.evidence, LONGEST_QUOTE)}" if edge.evidence else ""
            about.append(f"{edge.basis} cause of {edge.from_}{said}")
        return (
            f"## {ref.title}\n({'; '.join(filter(None, about))})\n{self.text if text is None else text}".rstrip()
            + "\n\n"
        )


def in_time_order(entries: list[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (entry.ref.date is None, entry.ref.date or "", entry.ref.path))


def compose(entries: list[Entry]) -> str:
    return "".join(entry.render() for entry in in_time_order(entries)).removesuffix("\n")


def shrink(entries: list[Entry], budget: int, count: TokenCounter) -> list[Entry]:
    """Keep as many entries as can say something, the first ones first, and share the budget among them."""
    whole = [count(entry.render()) for entry in entries]
    kept: list[int] = []
    floors: dict[int, int] = {}
    for at, entry in enumerate(entries):
        floors[at] = min(whole[at], count(entry.render("")) + LEAST * entry.weight)
        if not kept:
            floors[at] = min(floors[at], max(budget // 2, count(entry.render("")) + LEAST))
        if not kept or sum(floors[other] for other in kept) + floors[at] <= budget:
            kept.append(at)

    # The notes that need least are served first, so that what they leave goes to the rest.
    spare = budget - sum(floors[at] for at in kept)
    waiting = sorted(kept, key=lambda at: (whole[at] - floors[at]) / entries[at].weight)
    for turn, at in enumerate(waiting):
        share = spare * entries[at].weight // sum(entries[other].weight for other in waiting[turn:])
        if whole[at] > floors[at] + share:
            entries[at].text = _excerpt(entries[at], floors[at] + share, count)
        spare -= count(entries[at].render()) - floors[at]

    fitted = [entries[at] for at in kept]
    while fitted and count(compose(fitted)) > budget:  # a caller's counter need not add up
        fitted.pop()
    return fitted


def _excerpt(entry: Entry, allowance: int, count: TokenCounter) -> str:
    """The best passages that fit, and as much of the next as does."""

    def size(spans: list[Span]) -> int:
        return count(entry.render(f"{entry.excerpt(spans)} […]"))

    text = entry.outline.text
    chosen: list[Span] = []
    for start, end in entry.passages or [(0, len(text))]:
        if size([*chosen, (start, end)]) <= allowance:
            chosen.append((start, end))
            continue
        length = bisect_right(range(start, end), allowance, key=lambda last: size([*chosen, (start, last + 1)]))
        if not chosen or count(text[start : start + length]) > LEAST // 2:
            chosen.append((start, start + len(_to_a_stop(text[start : start + length]))))
        break
    return f"{entry.excerpt(chosen)} […]"


def _to_a_stop(text: str) -> str:
    """Back to the end of a sentence, or of a word, if that loses little."""
    for marks in ((". ", ".\n", "。"), (" ", "\n")):
        if (end := max(map(text.rfind, marks))) > len(text) * 0.6:
            return text[: end + 1].rstrip()
    return text
