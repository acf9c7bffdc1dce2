"""Progress on stderr: a bar in a terminal, and now and then a line elsewhere. A quick task shows nothing."""

import time
from typing import TYPE_CHECKING

from ..graph.system.caller import caller
from .terminal import Terminal

if TYPE_CHECKING:
    from rich.progress import Progress

SECONDS_BEFORE_SHOWN = 0.4
LINE_EVERY = 10


class Meter:
    """A `Progress` callback that shows one task at a time."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._began: dict[str, float] = {}
        self._next_line: dict[str, float] = {}
        self._bar: tuple[str, Progress] | None = None

    def __call__(self, task: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        elapsed = now - self._began.setdefault(task, now)
        if done == total:
            del self._began[task]
            self._next_line.pop(task, None)
            self.close()
        elif total is None or elapsed > SECONDS_BEFORE_SHOWN:
            if self._terminal.err_width:
                self._draw(task, done, total)
            elif now >= self._next_line.get(task, 0):
                self._next_line[task] = now + LINE_EVERY
                left = (
                    f": {done / total:.0%}, about {elapsed * (total - done) / done:.0f} s left"
                    if total and done
                    else ""
                )
                self._terminal.echo(task + left, err=True)

    def close(self) -> None:
        if self._bar:
            self._bar[1].stop()
        self._bar = None

    def _draw(self, task: str, done: int, total: int | None) -> None:
        if not self._bar or self._bar[0] != task:
            from rich.console import Console
            from rich.markup import escape
            from rich.progress import Progress

            self.close()
            stream, width = self._terminal.err, self._terminal.err_width
            console = Console(file=stream, stderr=True, width=width, force_terminal=True, _environ=caller().environment)
            self._bar = task, Progress(console=console, transient=True, redirect_stdout=False, redirect_stderr=False)
            self._bar[1].add_task(escape(task), total=total, completed=done)
            self._bar[1].start()
        bar = self._bar[1]
        bar.update(bar.task_ids[0], completed=done, total=total)
