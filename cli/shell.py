"""How the command line words a cure: as flags and commands."""

import shlex

from ..graph.domain.messages import Command, Option, Wording

COMMANDS = {"known": "vault list", "move": "vault move", "remove": "vault remove"}
FLAGS = {"params": "--param", "command": "--with"}


class Shell(Wording):
    def option(self, option: Option) -> str:
        name, value = option.name, option.value
        flag = FLAGS.get(name) or f"--{_dashed(name)}"
        if name == "limit" and value is None:
            return "--all"
        if value is False:
            return f"--no-{_dashed(name)}"
        if isinstance(value, dict):
            return " ".join(f"{flag} {key}={item}" for key, item in value.items())
        return flag if value is ... or value is True else f"{flag} {shlex.quote(str(value))}"

    def command(self, command: Command) -> str:
        arguments = map(shlex.quote, filter(None, [command.vault, *command.arguments]))
        words = [COMMANDS.get(command.name) or _dashed(command.name), *arguments, *map(self.option, command.options)]
        return f"`backstory {' '.join(words)}`"


SHELL = Shell()


def _dashed(name: str) -> str:
    return name.strip("_").replace("_", "-")
