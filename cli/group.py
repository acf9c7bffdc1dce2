"""The `backstory` group, which finds each command's module by its name."""

from importlib import import_module

import click

from ..graph.domain.errors import BackstoryError
from .shell import SHELL

SECTIONS = {
    "Everyday": ["index", "search", "why", "after", "trace", "get-note", "history", "context", "demo"],
    "Cause and change": ["path", "chain", "stale", "diff", "changes", "timeline", "state"],
    "Lists": ["list-notes", "list-projects", "list-tags", "list-entities", "list-chains", "list-episodes"],
    "Writing": ["write", "rename", "delete", "restore", "summarize", "watch"],
    "Agents, teams and analysts": ["mcp", "serve", "token", "cypher", "browser"],
    "Maintenance": ["check", "eval", "status", "export", "import", "prune", "forget", "vault", "server"],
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

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # click would print a line, and on this process's own stderr
            raise click.Abort from None
        except EOFError as error:
            raise BackstoryError(str(error)) from error

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for section, names in SECTIONS.items():
            commands = {name: command for name in names if (command := self.get_command(ctx, name))}
            with formatter.section(section):
                formatter.write_dl(
                    [(f"{name:13}", command.get_short_help_str(100)) for name, command in commands.items()]
                )


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="backstory", message="%(version)s")
@click.pass_context
def backstory(ctx: click.Context) -> None:
    """Keep every version of a folder of Markdown notes in a graph, and ask what led to what, now or in the past.

    Start with `backstory index DIR`, or `backstory demo`. Options go after the command.
    """
    ctx.with_resource(SHELL.in_use())
