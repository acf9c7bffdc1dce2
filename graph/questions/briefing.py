"""Fits notes into a budget of tokens. There is no query here: it is given the notes and their texts."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field

from ..results import Ref, Role

TokenCounter = Callable[[str], int]

LEAST = 70  # tokens: with less of its text than this, a note says nothing
GAP = "\n[…]\n"


def four_bytes(text: str) -> int:
    return -(-len(text.encode()) // 4)


@dataclass(eq=False)
class Entry:
    """A note in the briefing. `passages` are its best parts, best first, and `text` is what is shown of its `body`."""

    ref: Ref
    role: Role
    body: str
    facts: str
    passages: list[str] = field(default_factory=list)
    weight: int = 1
    """Its share of a budget that is short."""
    covers: list[str] = field(default_factory=list)
    text: str = ""

    def __post_init__(self) -> None:
        self.text = self.body

    @property
    def cut(self) -> bool:
        return self.text != self.body

    def render(self, text: str | None = None) -> str:
        ref = self.ref
        about = [ref.path, ref.date and ref.date[:10], self.facts]
        about += [f"superseded by {path}" for path in ref.superseded_by]
        about += [f"stands in for {len(self.covers)} note{'s' * (len(self.covers) > 1)}"] if self.covers else []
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
    """The best passages that fit, and as much of the next as does, in the note's own order."""

    def joined(parts: list[str]) -> str:
        return GAP.join(sorted(parts, key=entry.body.find)) + " […]"

    def size(parts: list[str]) -> int:
        return count(entry.render(joined(parts)))

    passages = [passage for passage in entry.passages if passage in entry.body] or [entry.body]
    chosen: list[str] = []
    for passage in passages:
        if size([*chosen, passage]) <= allowance:
            chosen.append(passage)
            continue
        length = bisect_right(range(len(passage)), allowance, key=lambda end: size([*chosen, passage[: end + 1]]))
        if not chosen or count(passage[:length]) > LEAST // 2:
            chosen.append(_to_a_stop(passage[:length]))
        break
    return joined(chosen)


def _to_a_stop(text: str) -> str:
    """Back to the end of a sentence, or of a word, if that loses little."""
    for marks in ((". ", ".\n", "。"), (" ", "\n")):
        if (end := max(map(text.rfind, marks))) > len(text) * 0.6:
            return text[: end + 1].rstrip()
    return text
