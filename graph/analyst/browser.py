"""Where to open Neo4j Browser on a vault's graph, and how to log in."""

import json
import re
from urllib.parse import quote, urlencode, urlsplit

from ...cypher import load
from ..results import Answer
from ..view.lookup import find_note
from ..view.view import View

DEFAULT_PORTS = {"http": 7474, "https": 7473}


class Browser(Answer, frozen=True, kw_only=True):
    """`url` fills in all of the login but the password, which would show in process lists and in the history."""

    url: str
    bolt: str
    user: str
    password: str

    def __repr__(self) -> str:
        return f"Browser({self.url!r})"


def browser(view: View, note: str | None) -> Browser:
    """With a note, Browser opens with a query in its editor that draws what is around that note."""
    query = _around(find_note(view, note).path) if note else None
    address = view.connection.address
    bolt = urlsplit(address.uri)
    if address.http:
        site, host = address.http, f"localhost:{bolt.port}"  # the one socket that the page's policy allows
    else:
        scheme = "https" if "+s" in bolt.scheme else "http"
        site, host = f"{scheme}://{re.sub(r':[0-9]+$', '', bolt.netloc)}:{DEFAULT_PORTS[scheme]}", bolt.netloc
        view.notice("This is where an outside server usually has its own Browser, without our style and guide.")
    options = {"dbms": f"{bolt.scheme}://{quote(address.user, safe='')}@{host}", "db": address.database}
    options |= {"cmd": "edit", "arg": query} if query else {}
    url = f"{site}/browser/?{urlencode({key: value for key, value in options.items() if value}, quote_via=quote)}"
    return Browser(url=url, bolt=address.uri, user=address.user, password=address.password, notices=view.notices)


def _around(path: str) -> str:
    """A link cannot carry parameters, so the path goes in as a string literal."""
    query = re.sub(r"(?m)^//.*\n", "", load("browser/around").text).strip()
    return query.replace("$path", json.dumps(path, ensure_ascii=False))
