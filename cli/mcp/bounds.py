"""Keeps an answer small enough for an agent's context."""

from collections.abc import Iterator
from typing import Any

from msgspec import json

MAX_BYTES = 60_000


def bounded(answer: dict[str, Any]) -> dict[str, Any]:
    """Halves the largest list or text until the whole fits, and says which."""
    if "body" in answer:  # the end of its `text`, which the model does not read again
        header = len(answer["text"]) - len(answer.pop("body"))
        answer = bounded(answer)
        return answer | {"body": answer["text"][header:]}
    cut: dict[str, None] = {}
    while len(json.encode(answer)) > MAX_BYTES:
        holder, key = max(_parts(answer), key=lambda part: len(json.encode(part[0][part[1]])))
        value = holder[key]
        half = len(value) // 2
        holder[key] = dict(list(value.items())[:half]) if isinstance(value, dict) else value[:half]
        cut[key] = None
    if cut:
        advice = "Ask for less, one `section`, `context` or a search at level chunk. Do not write a cut text back."
        answer["notices"] = [*answer.get("notices", []), f"Cut short to fit: {', '.join(cut)}. {advice}"]
        answer["truncated"] = True
    return answer


def _parts(record: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str]]:
    """What can be halved with the answer still of its type. A lone record is kept, and what is in it cut."""
    for key, value in record.items():
        if key == "note" or (isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict)):
            yield from _parts(value if key == "note" else value[0])
        elif isinstance(value, str | list | dict) and value:
            yield record, key
