"""What `index` says of a vault new to it: what it understood, what it left out, and which settings would help."""

from itertools import islice

from ...graph.db.values import fields_of
from ...graph.domain.edges import meaning
from ...graph.domain.ids import layer_id
from ..notes import Sample, suggest_settings
from ..results import Understood
from ..settings import SETTINGS_FILE
from ..sources.folder import Listing
from .session import Session

SAMPLE = 500


def understood(session: Session, listing: Listing) -> Understood:
    if others := ", ".join(f"{count:,} {suffix}" for suffix, count in listing.others.most_common(4)):
        session.notice(f"Left out, as not Markdown: {others}.")
    [counts] = session.store.connection.read(
        "vault/understood", links=meaning("cause", "link"), causes=meaning("cause")
    )
    return Understood(**counts)


def advise(session: Session) -> None:
    """Give the settings to paste, judging by a sample of the notes just added."""
    if not (added := session.changes["added"]):
        return
    store, ledger = session.store, session.store.ledger
    live = [note for note in islice(reversed(ledger.notes.values()), added) if note.digest]
    notes = {layer_id(note.id, note.number): note for note in islice(live, 0, None, len(live) // SAMPLE + 1)}
    samples = [
        Sample(notes[row["id"]].path, fields_of(fields), source not in (None, "recorded"), notes[row["id"]].flaws)
        for row in store.connection.read("read/layers", ids=list(notes), properties=["fields", "date_source"])
        for fields, source in [row["values"]]
    ]
    if advice := suggest_settings(samples, lambda name: bool(ledger.names.resolve(name)), store.header.settings):
        file = store.home.source / SETTINGS_FILE
        session.notice(f"To {' and '.join(advice.gains)}, put this in {file} and index again:\n{advice.lines}")
