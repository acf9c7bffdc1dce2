"""Whether an edit is small enough to overwrite its layer."""

from collections import Counter
from difflib import get_close_matches

from ..settings import Settings
from .reader import parse

MOST_CORRECTED = 30
MOST_DROPPED = 3


def is_minor(path: str, old: str, new: str, settings: Settings) -> bool:
    """It may correct the spelling of some words, drop very few, and add any; links, groups, aliases and dates stay."""

    def placing(text: str) -> object:
        note = parse(path, text, settings)
        links = {(link.kind, link.targets) for link in note.links}
        return (
            links,
            set(note.groups),
            note.naming.aliases,
            set(note.references),
            note.date,
            note.updated,
            note.range,
            note.state_snapshot,
        )

    before, after = Counter(old.lower().split()), Counter(new.lower().split())
    lost, gained = list((before - after).elements()), list(after - before)
    if len(lost) > MOST_CORRECTED:
        return False
    dropped = [word for word in lost if not get_close_matches(word[:100], [other[:100] for other in gained], n=1)]
    kept = len(parse(path, old, settings).body.split()) - len(dropped)
    return len(dropped) <= min(MOST_DROPPED, kept // 3) and placing(old) == placing(new)
