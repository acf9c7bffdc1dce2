"""The web page."""

from collections.abc import Callable

QUESTIONS: dict[str, Callable[..., object]] = {}


def page() -> str:
    return "<!doctype html><title>Backstory</title>"


def policy() -> str:
    return "default-src 'none'"
