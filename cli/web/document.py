"""The page's one HTML document, put together from the files in assets/, and the policy that confines it."""

import base64
import hashlib
import html
from functools import cache
from pathlib import Path
from string import Template
from typing import Literal

from msgspec import json

Source = Literal["service", "file"]
"""Where the page gets its answers: each has a script of that name, which defines `source`."""

ASSETS = Path(__file__).with_name("assets")
STYLES = ("frame", "lists", "note")
SCRIPTS = ("dom", "routes", "parts", "diff", "prose", "rail", "causes", "note", "lists")


def document(source: Source, title: str, data: object = None) -> str:
    """`data` is written into the document as JSON."""
    return Template(_read("page.html")).substitute(
        title=html.escape(title),
        policy=policy(source),
        style=_style(),
        script=_script(source),
        data=json.encode(data).decode().replace("<", r"\u003c"),  # so that no text can end its script element
    )


def policy(source: Source) -> str:
    """Only our own script and style apply, no string can become markup, and only the service may be asked anything."""
    rules = [
        "default-src 'none'",
        f"script-src '{_hash(_script(source))}'",
        f"style-src '{_hash(_style())}'",
        "img-src data:",  # the icon
        "base-uri 'none'",
        "form-action 'none'",
        "require-trusted-types-for 'script'",
    ]
    return "; ".join([*rules, "connect-src 'self'"] if source == "service" else rules)


def _style() -> str:
    return "\n".join(_read(f"{name}.css") for name in STYLES)


def _script(source: Source) -> str:
    """The scripts share one scope, in this order."""
    return "\n".join(_read(f"{name}.js") for name in (*SCRIPTS, source, "app"))


@cache
def _read(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
