"""Errors and notices name their cures as data, so that each interface can word them in its own terms."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Option:
    """A parameter, by its Python keyword, with the value to give it if that matters."""

    def __init__(self, name: str, value: object = ...) -> None:
        self.name = name
        self.value = value


class Command:
    """An operation, by its Python method, with its arguments. `vault` is the folder to run it on."""

    def __init__(self, name: str, *arguments: str, vault: str | None = None, **options: object) -> None:
        self.name = name
        self.arguments = arguments
        self.vault = vault
        self.options = [Option(*option) for option in options.items()]


type Message = str | Option | Command | tuple[Message, ...]
"""A tuple is its parts, one after another."""


class Wording:
    """How Python callers are spoken to. Other interfaces override `option` and `command`."""

    def say(self, message: Message) -> str:
        return self._part(message)

    def _part(self, message: Message) -> str:
        match message:
            case Option():
                return self.option(message)
            case Command():
                return self.command(message)
            case tuple():
                return "".join(map(self._part, message))
        return message

    def option(self, option: Option) -> str:
        return f"`{_keyword(option)}`"

    def command(self, command: Command) -> str:
        if command.name == "demo":  # the one cure that is no method
            return "`backstory demo` in a shell"
        new = [option for option in command.options if option.name == "new"]  # it is Vault's own keyword
        owner = f"Vault({', '.join([repr(command.vault), *map(_keyword, new)])})." if command.vault else ""
        keywords = (_keyword(option) for option in command.options if option not in new)
        return f"`{owner}{command.name}({', '.join([*map(repr, command.arguments), *keywords])})`"

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Word the notices of this thread or task so."""
        token = _wording.set(self)
        try:
            yield
        finally:
            _wording.reset(token)


_PYTHON = Wording()
_wording = ContextVar("wording", default=_PYTHON)


def say(*message: Message) -> str:
    """A message in the wording in use."""
    return _wording.get().say(message)


def some(names: Iterable[str], most: int = 3) -> str:
    """The first few in order, and how many more there are."""
    ordered = sorted(names)
    return ", ".join(ordered[:most]) + (f" and {len(ordered) - most:,} more" if ordered[most:] else "")


def _keyword(option: Option) -> str:
    return option.name if option.value is ... else f"{option.name}={option.value!r}"
