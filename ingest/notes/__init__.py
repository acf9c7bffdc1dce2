"""Reading and editing the text of one note. Nothing here touches a file or the graph."""

from .edit import edit_header, read_value
from .header import body_of
from .limits import MAX_NOTE_BYTES, Unreadable
from .note import Flaw, Link, Membership, ParsedNote, When
from .reader import decode, identity, parse
from .suggest import Sample, suggest_settings

__all__ = [
    "MAX_NOTE_BYTES",
    "Flaw",
    "Link",
    "Membership",
    "ParsedNote",
    "Sample",
    "Unreadable",
    "When",
    "body_of",
    "decode",
    "edit_header",
    "identity",
    "parse",
    "read_value",
    "suggest_settings",
]
