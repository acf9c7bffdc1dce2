"""The web page: what `serve` gives at `/`, and the code that `--format html` writes into a file."""

from collections.abc import Callable

from . import document, questions

QUESTIONS: dict[str, Callable[..., object]] = {
    "latest": questions.latest,
    "moment": questions.moment,
    "note": questions.note,
    "search": questions.search,
    "trace": questions.trace,
    "walk": questions.walk,
}
"""What only the page asks. Each takes the graph and keywords, only reads, and returns a struct."""


def page() -> str:
    """The whole HTML document. It holds no data, and asks for a token."""
    return document.document("service", "Backstory")


def policy() -> str:
    """The page's Content-Security-Policy header."""
    return document.policy("service")
