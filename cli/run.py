"""Runs a subcommand, and turns each failure into one line and an exit status."""

import json
import re

import click

from ..graph.domain.errors import BackstoryError, UsageError
from .group import backstory
from .host import Host
from .shell import SHELL
from .terminal import Terminal

GO_ON = "Nothing is lost; run the command again to go on."


def run(arguments: list[str], host: Host) -> int:
    try:
        return backstory.main(arguments, "backstory", standalone_mode=False, obj=host) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        host.terminal.echo(error.format_message())
        return 0
    except (click.UsageError, click.Abort, BackstoryError, UnicodeEncodeError, OSError) as error:
        host.failed(error)
        return report(error, arguments, host.terminal)


def report(error: BaseException, arguments: list[str], terminal: Terminal) -> int:
    """Print a failure, and return its exit status."""
    from .render.text import clean

    match error:
        case click.UsageError():
            where = f" See `{error.ctx.command_path} --help`." if error.ctx else ""
            said, code, status = re.sub(r"[^.?]$", r"\g<0>.", error.format_message()) + where, UsageError.code, 2
        case BackstoryError():
            said, code, status = SHELL.say(error.message), error.code, 2 if isinstance(error, UsageError) else 1
        case click.Abort() | KeyboardInterrupt():
            edits = arguments[:1] in (["write"], ["rename"], ["delete"], ["restore"])
            cure = "It may have been saved; see the note's history before repeating it." if edits else GO_ON
            said, code, status = f"Stopped. {cure}", "stopped", 130
        case UnicodeEncodeError():
            said, code, status = "An argument is not valid UTF-8; check the terminal's encoding.", UsageError.code, 2
        case OSError():
            where = f": {error.filename}" if error.filename else ""
            said, code, status = (
                f"{error.strerror or error}{where}. Put that right and run the command again.",
                "system",
                1,
            )
        case _:
            said, code, status = str(error), "system", 1
    line = json.dumps({"error": clean(said), "code": code}) if "--json" in arguments else f"Error: {clean(said)}"
    terminal.echo(line, err=True)
    return status
