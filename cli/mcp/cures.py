"""How a cure is worded for an agent: as tools and their parameters, or not at all."""

import re

from msgspec import json

from ...graph.domain.messages import Command, Message, Option, Wording
from .tools import MOST, Tool

_NO_TOOL = "\uffff"  # a noncharacter, which marks what no tool offers
_ALTERNATIVE = re.compile(f",? or [^;.,]*{_NO_TOOL}[^;.,]*")
_CLAUSE = re.compile(r"(?<=[;.]) ")


class ToolWording(Wording):
    def __init__(self, offered: dict[str, Tool]) -> None:
        self._offered = offered
        self._parameters = {name for tool in offered.values() for name in tool.parameters}

    def say(self, message: Message) -> str:
        """A clause that recommends what an agent cannot do is left out. The first, which is the cause, always stays."""
        if _NO_TOOL not in (said := super().say(message)):
            return said
        cause, *cures = _CLAUSE.split(_ALTERNATIVE.sub("", said))
        kept = " ".join([cause.replace(_NO_TOOL, ""), *(cure for cure in cures if _NO_TOOL not in cure)])
        return re.sub(r"(?<=\. )[a-z]+\b(?![./])", lambda word: word[0].capitalize(), re.sub(";$", ".", kept))

    def option(self, option: Option) -> str:
        if (option.name, option.value) == ("limit", None):
            return f"a `limit` of up to {MOST}"
        name = option.name.strip("_")
        if option.name not in self._parameters:
            return f"{_NO_TOOL}`{name}`"
        return f"`{name}`" if option.value is ... else f"`{name}: {json.encode(option.value).decode()}`"

    def command(self, command: Command) -> str:
        name = "list_groups" if command.name in ("list_projects", "list_tags", "list_entities") else command.name
        return f"`{' '.join([name, *command.arguments])}`" if name in self._offered else f"{_NO_TOOL}`{name}`"
