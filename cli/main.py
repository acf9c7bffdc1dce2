"""The `backstory` command: finds the subcommand, and turns each failure into one line and an exit code."""

import os
import re
import sys
from importlib import import_module
from typing import NoReturn

import click

from ..graph.errors import BackstoryError, UsageError
from .startup import tune_interpreter

SECTIONS = {
    "Everyday": ["index", "search", "why", "after", "get-note", "history", "context", "demo"],
    "Cause and change": ["path", "chain", "stale", "diff", "changes", "timeline", "state"],
    "Lists": ["list-notes", "list-projects", "list-tags", "list-entities", "list-chains", "list-episodes"],
    "Writing": ["write", "restore", "summarize", "watch"],
    "Agents and analysts": ["cypher", "browser", "mcp"],
    "Keeping": ["check", "eval", "status", "export", "import", "prune", "forget", "vault", "server"],
}
MODULES = {"import": "import_"} | dict.fromkeys(SECTIONS["Lists"][1:], "list_groups")


class Commands(click.Group):
    """Imports a command's module only when it is wanted."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in SECTIONS.values() for name in names]

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in self.list_commands(ctx):
            return None
        module = import_module(f".commands.{MODULES.get(name, name.replace('-', '_'))}", __package__)
        return next(it for it in vars(module).values() if isinstance(it, click.Command) and it.name == name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.list_commands(ctx) and not ctx.resilient_parsing:
            from difflib import get_close_matches

            nearest = get_close_matches(args[0], self.list_commands(ctx), n=1)
            raise click.UsageError(
                f"There is no command {args[0]!r}." + "".join(f" Did you mean {n}?" for n in nearest), ctx
            )
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for section, names in SECTIONS.items():
            commands = {name: command for name in names if (command := self.get_command(ctx, name))}
            with formatter.section(section):
                formatter.write_dl(
                    [(f"{name:13}", command.get_short_help_str(100)) for name, command in commands.items()]
                )


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="backstory", message="%(version)s")
def backstory() -> None:
    """Keep every version of a folder of Markdown notes in a graph, and ask what led to what, now or in the past.

    Start with `backstory index DIR`, or `backstory demo`. Options go after the command.
    """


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
        code = _fail(str(error), error.code, 2 if isinstance(error, UsageError) else 1)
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
