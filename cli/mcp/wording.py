"""Messages are written for the command line. An agent has tools and parameters instead."""

import re

from .tools import MOST, Tool

_FLAG = re.compile(r"(?<!\S)(?:'[^']*'|--([a-z-]+))")  # what is in quotes is the user's own, and is passed over


def for_agents(message: str, offered: dict[str, Tool]) -> str:
    """`--as-of` becomes `as_of`, and `backstory get-note` becomes `get_note`. What no tool offers stays as it is."""

    def parameter(flag: re.Match[str]) -> str:
        name = (flag[1] or "").replace("-", "_")
        return f"`{name}`" if any(name in tool.input_schema["properties"] for tool in offered.values()) else flag[0]

    def tool(command: re.Match[str]) -> str:
        name = command[1].replace("-", "_")
        return f"`{name}" if name in offered else command[0]

    message = message.replace("--all lifts the limit", f"`limit` goes up to {MOST}")
    return re.sub(_FLAG, parameter, re.sub(r"`backstory ([a-z-]+)", tool, message))
