"""Reads the text of ranked passages, which is left until it is known to be needed."""

from datetime import date

from msgspec import json

from ..domain.ids import note_of
from .ranking import Candidate, Ranker


def read_passages(
    ranker: Ranker, candidates: list[Candidate], each: int | None = None, *, look_again: bool = True
) -> None:
    """Fill in the text of each note's best passages. Those that hold a quoted phrase come first."""
    if look_again:
        ranker.find_passages(candidates)
    query = ranker.query
    unread = {
        passage.id: passage
        for candidate in candidates
        for passage in candidate.passages[: None if query.phrases else each]
        if passage.text is None
    }
    if unread:
        asked = [[id, note_of(passage.source)] for id, passage in unread.items()]
        for id, *properties, sections, day in ranker.scope.view.ask("search/passages", chunks=asked)[0]["chunks"]:
            unread[id].title, unread[id].heading, unread[id].text = properties
            unread[id].sections = json.decode(sections) if sections else ()
            unread[id].day = day and date.fromisoformat(day)
    if query.phrases:
        for candidate in candidates:
            candidate.passages.sort(key=lambda passage: -query.quoted_in(passage.text or ""))
