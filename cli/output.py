"""Where a command's words go: the answer to stdout, and everything about the answer to stderr."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

import click

from ..graph.domain.errors import RefusedError, UsageError
from ..graph.domain.messages import some
from .host import current_host
from .progress import Meter

if TYPE_CHECKING:
    from ..graph.results import Route, Timeline, Walk
    from ..ingest.opening import Graph


class Output:
    def __init__(self, json: bool) -> None:
        self.json = json
        self.terminal = current_host().terminal
        self.progress = Meter(self.terminal)
        self.graph: Graph | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.progress.close()

    def show(self, result: object, *, text: str | None = None, lines: Iterable[str] | None = None) -> None:
        """Print a result as JSON, or else as `text`, as `lines`, or as its type is rendered."""
        if self.json:
            from ..graph.results import to_json

            self.raw(to_json(result).decode() + "\n")
        elif text is not None:
            self.raw(text)
        else:
            from .render import fitted, render

            self.lines(*fitted(lines or render(result), self.terminal.out_width))
        self.remark(result)

    def draw(self, result: Walk | Route | Timeline, format: str, asked: dict[str, Any]) -> None:
        """Show a result as text, or as the picture that `--format` asks for."""
        if format in ("tree", "text"):
            return self.show(result)
        if self.json:
            raise UsageError(f"--json and --format {format} both say how to print; choose one.")
        from .pictures import draw

        assert self.graph
        self.raw(
            draw(self.graph, result, format, asked["as_of"], asked.get("basis", "likely")).removesuffix("\n") + "\n"
        )
        return self.remark(result)

    def lines(self, *lines: str) -> None:
        self.progress.close()
        if lines:
            self.terminal.echo("\n".join(lines))

    def raw(self, text: str) -> None:
        """Print text exactly, as UTF-8, except that a terminal is not sent its escape codes."""
        self.progress.close()
        if self.terminal.out_width and not self.json:
            from .render.text import inert

            text = inert(text)
        self.terminal.echo(text.encode(errors="replace"), nl=False)

    def notice(self, message: str) -> None:
        from .render.text import dim, inert

        self.progress.close()
        self.terminal.echo(dim(inert(message)), err=True)

    def remark(self, result: object) -> None:
        """Print a result's notices, and say which of its files have changed since they were indexed."""
        for message in getattr(result, "notices", ()):
            self.notice(message)
        if self.graph and self.graph.home and not click.get_current_context().params.get("as_of"):
            from ..graph.homes.freshness import changed_files

            if changed := changed_files(self.graph.connection, self.graph.home, result):
                self.notice(f"Changed since the last index: {some(changed)}; run `backstory index`.")

    def confirm(self, question: str) -> None:
        """Ask before erasing. With nobody to ask, only `--yes` goes ahead."""
        from .render.text import clean

        if not sys.stdin.isatty():
            raise RefusedError(f"{question} There is no terminal to ask at; pass --yes to go ahead.")
        self.progress.close()
        if not click.confirm(clean(question), err=True):
            raise RefusedError("Nothing was erased.")
