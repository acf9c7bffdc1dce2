"""Writes docs/commands.md from the commands' own help. Run by `make docs`."""

import inspect
from pathlib import Path

import click

from backstory.cli.group import SECTIONS, backstory
from backstory.graph.domain.filters import Filters

PAGE = Path(__file__).parents[2] / "docs/commands.md"
SHARED = {"vault", "as_json", "help"}
INTRODUCTION = """\
# Commands

<!-- Generated from the commands' help by `make docs`. -->

Options go after the command. Nearly all take these two:

| Option | |
|---|---|
| `--vault DIR` | By default `BACKSTORY_VAULT`, else the vault around the working directory, else the only one |
| `--json` | Print one JSON document, the result of the [Python method](python.md) of the same name |

Progress and notices go to stderr. The exit status is 0 for success, even with no results; 1 for a failure; 2 for a
usage error. A failure is one line, or with `--json` an object `{"error", "code"}` on stderr.

NOTE is a path, or any name that a link could use; with `--as-of`, its name then, else now. `NOTE@3` is its third
layer. TIME is explained in [The two clocks](time.md).

For completion in bash, add `eval "$(_BACKSTORY_COMPLETE=bash_source backstory)"` to `~/.bashrc`; for zsh, use
`zsh_source`. A NOTE completes as a file.

## Filters

A filter that takes a NAME can be repeated, and any of its values will do. Different filters all apply, as does every
`--where`. `--where` ignores letter case, passes a list if any item passes, and fails a note that lacks the field.
"""


def options_table(options, context):
    rows = [option.get_help_record(context) for option in options]
    cells = [(flags.replace("|", r"\|"), " ".join(help.split())) for flags, help in rows]
    return "\n| Option | |\n|---|---|\n" + "".join(f"| `{flags}` | {help} |\n" for flags, help in cells) if rows else ""


def describe(command, parent):
    context = click.Context(command, info_name=command.name, parent=parent)
    options = [param for param in command.params if isinstance(param, click.Option) and param.name not in SHARED]
    filtered = {option.name for option in options} >= Filters.__annotations__.keys()
    own = [option for option in options if not (filtered and option.name in Filters.__annotations__)]
    usage = " ".join([context.command_path.removeprefix("backstory "), *command.collect_usage_pieces(context)[1:]])
    text = f"\n### `{usage}`\n\n{inspect.cleandoc(command.help)}\n" + "\nTakes the [filters](#filters).\n" * filtered
    below = [describe(child, context) for child in getattr(command, "commands", {}).values()]
    return text + options_table(own, context) + "".join(below)


def reference():
    root = click.Context(backstory, info_name="backstory")
    filters = [param for param in backstory.get_command(root, "state").params if param.name in Filters.__annotations__]
    sections = [
        f"\n## {section}\n" + "".join(describe(backstory.get_command(root, name), root) for name in names)
        for section, names in SECTIONS.items()
    ]
    return INTRODUCTION + options_table(filters, root) + "".join(sections)


if __name__ == "__main__":
    PAGE.write_text(reference())
