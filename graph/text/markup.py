"""Markdown's inline syntax, as people write it, and text without it."""

import re

# Every repeat is possessive and stops at the next opening bracket, which keeps a search linear.
LINK = re.compile(
    r"""\[(?<!\\\[)(?:
        \[(?P<wiki>[^\[\]\n]++)\]\](?!\([^()\s/.\#]*+[/.\#])       # but [[1]](a.md) is the other kind
      | (?P<label>(?:[^\[\]]++|\[[^\[\]]*+\])*+)\]\((?P<address>(?:[^()\n]++|\([^()\n]*+\))*+)\)
      | (?<![^\n\ ]\[)[^\[\]\n^]++\]:[ ]*+(?P<definition>[^\s\[]++)(?=[ ]*+(?:["'(\n]|\Z))
    )""",
    re.VERBOSE,
)

URL = re.compile(r"https?://(?:[^\s<>\[\]()`\"'|*]|\([^\s()]*+\))++")

_REFERENCE_LINK = re.compile(r"\[((?:[^\[\]]++|\[[^\[\]]*+\])++)\](?:\[[^\[\]]*+\])?")
_DECORATION = re.compile(
    r"\*\*|__|~~|<!--(?:[^<-]++|-(?!->))*+-->|</?(?:b|i|em|strong|br|sup|u)/?>|\[\^[^\[\]]*+\]"
    r"|^[ \t]*+(?:>[ \t]*+)++|(?<![\w*])[*_](?=\w)|(?<=\S)[*_](?![\w*])",
    re.M,
)
_CODE = re.compile(r"((?<!`)`++[^`]++`++)")
_AS_BASE64 = bytes(97 if chr(byte) in "+/=" or (byte < 128 and chr(byte).isalnum()) else 32 for byte in range(256))
_ENCODED = re.compile(
    r"""data:[\w.+-]++/[\w.+;=-]++,[^\s)"'>]{60,}+
    | (?<![\w+/=])[A-Za-z0-9+/=]{256,}+
    | (?:^[ \t]*+(?=[^\n]*?[G-Z])(?=[^\n]*?[g-z])[A-Za-z0-9+/=]{60,}+\n){3,}+""",
    re.VERBOSE | re.MULTILINE,
)


def without_encoded(text: str) -> str:
    """With `…` for each run of encoded data, such as an embedded image. Lines keep their numbers."""
    if b"a" * 60 not in text.encode().translate(_AS_BASE64) and "data:" not in text:
        return text
    return _ENCODED.sub(lambda data: "…" + "\n" * data[0].count("\n"), text)


def readable(markdown: str) -> str:
    """A sentence on one line as a reader sees it: links as their labels, and no emphasis. Code keeps its marks."""
    parts = _CODE.split(LINK.sub(_label, markdown))
    spans = iter(parts[1::2])
    bare = _DECORATION.sub("", "\0".join(part.replace("\0", "") for part in parts[::2]))
    return " ".join(re.sub("\0", lambda _: next(spans, ""), _REFERENCE_LINK.sub(r"\1", bare)).split())


def quoted(markdown: str, most: int) -> str:
    """Readable, in quotation marks, and cut after a word if it has over `most` characters."""
    text = readable(markdown)
    return f"“{text if len(text) <= most else text[:most].rsplit(' ', 1)[0] + '…'}”"


def _label(link: re.Match[str]) -> str:
    if not link["wiki"]:
        return link["label"] or ""
    first, _, last = link["wiki"].rpartition("|")
    return first if first and re.fullmatch(r"(?>\S+?\.[a-z])\S++", last) else last  # Dendron puts the label first
