"""The `backstory` command: runs a subcommand, and turns each failure into one line and an exit code."""

import os
import re
import sys
from typing import NoReturn

import click

from ..graph.domain.errors import BackstoryError, UsageError
from .group import backstory
from .shell import SHELL
from .startup import tune_interpreter


def main() -> NoReturn:
    tune_interpreter()
    try:
        code = backstory.main(prog_name="backstory", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        code = 0
    except click.UsageError as error:
        where = f" See `{error.ctx.command_path} --help`." if error.ctx else ""
        code = _fail(re.sub(r"[^.?]$", r"\g<0>.", error.format_message()) + where, UsageError.code, 2)
    except BackstoryError as error:
        code = _fail(SHELL.say(error.message), error.code, 2 if isinstance(error, UsageError) else 1)
    except click.Abort:
        code = _fail("Stopped. Nothing is lost; run the command again to go on.", "stopped", 130)
    except UnicodeEncodeError:
        code = _fail("An argument is not valid UTF-8; check the terminal's encoding.", UsageError.code, 2)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 0
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        code = _fail(f"{error.strerror or error}{where}. Put that right and run the command again.", "system", 1)
    sys.exit(code)


def _fail(message: str, code: str, status: int) -> int:
    from .render.text import clean

    line = clean(message)
    if "--json" in sys.argv:
        import json

        click.echo(json.dumps({"error": line, "code": code}), err=True)
    else:
        click.echo(f"Error: {line}", err=True)
    return status
