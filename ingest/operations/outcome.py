"""What a write, a rename or a delete reports: the note, and what it means for other notes."""

from datetime import datetime

from ...graph.domain.ids import layer_id
from ...graph.questions.stale import made_stale
from ...graph.results import Related
from ..replay.ledger import NoteRecord
from ..results import Written
from .session import Session

MOST_PROBLEMS = 10


def outcome(session: Session, note: NoteRecord, before: datetime | None, similar: list[Related]) -> Written:
    """`before` is the last moment that the change had not happened."""
    view, deleted = session.view(), not note.digest
    stale = made_stale(view, note.id, before) if before and before < view.moment else []
    problems = [f"{note.path}:{flaw.line}: {flaw.message}." for flaw in note.problems[:MOST_PROBLEMS]]
    last_text = layer_id(note.id, note.number - deleted)
    extras = {"deleted": deleted, "similar": similar, "stale": stale, "layer": note.number}
    return view.refs(
        Written, [last_text], {last_text: extras | {"notices": session.notices + view.notices + problems}}
    )[0]
