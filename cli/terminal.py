"""Where a command reads and prints, and what it must know of that place."""

import os
import sys
from typing import TextIO

import click

from ..graph.system.caller import caller
from .client import terminal_widths


class Terminal:
    """This process's own. A width is None where the stream is no terminal."""

    out: TextIO | None = None
    err: TextIO | None = None

    def __init__(self, widths: tuple[int | None, int | None] | None = None) -> None:
        self.out_width, self.err_width = widths or terminal_widths()

    def echo(self, message: str | bytes, *, err: bool = False, nl: bool = True) -> None:
        """Styles are dropped in a pipe, and under NO_COLOR. A closed pipe ends the command quietly."""
        colour = bool(self.err_width if err else self.out_width) and not caller().environment.get("NO_COLOR")
        try:
            click.echo(message, self.err if err else self.out, nl, err, colour)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2 if err else 1)
            raise SystemExit(0) from None

    def read(self, most: int) -> bytes:
        return sys.stdin.buffer.read(most)
