"""Every query, one a file. A file opens with comments: its purpose, then `// $name: meaning` for each parameter."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent


class Query(NamedTuple):
    """A query file: its whole `text`, its `purpose`, and what each of its `parameters` means."""

    text: str
    purpose: str
    parameters: dict[str, str]


@cache
def load(name: str) -> Query:
    """Read a query such as `walk/causes`, checking that its header names exactly the parameters it uses."""
    text = (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")
    purpose = " ".join(re.findall(r"^// (?!\$)(.*)", re.split(r"^(?!// [^$])", text, maxsplit=1, flags=re.M)[0], re.M))
    parameters = dict(re.findall(r"^// \$(\w+): (.*)", text, re.M))
    used = set(re.findall(r"\$(\w+)\b(?!\()", re.sub(r"^\s*//.*", "", text, flags=re.M)))
    if not purpose or used != set(parameters):
        raise ValueError(f"{name}.cypher must open with its purpose and describe exactly {sorted(used)}")
    return Query(text, purpose, parameters)


def names_in(folder: str) -> list[str]:
    """The queries in one folder, without the folder's name."""
    return sorted(path.stem for path in (FOLDER / folder).glob("*.cypher"))
