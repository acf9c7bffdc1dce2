"""Each interface words a cure in its own terms."""

import ast
import inspect
import re
from pathlib import Path

import click
import pytest

from backstory import Graph, NotFoundError, Vault
from backstory.cli.group import backstory
from backstory.cli.mcp.cures import ToolWording
from backstory.cli.mcp.tools import tools
from backstory.cli.shell import SHELL
from backstory.graph.domain.filters import Filters
from backstory.graph.domain.messages import Command, Option, say

ROOT = Path(__file__).parents[2]
LIBRARY = [
    node
    for folder in ("graph", "ingest")
    for file in (ROOT / folder).rglob("*.py")
    if file.name not in ("messages.py", "remake_jars.py")
    for node in ast.walk(ast.parse(file.read_text()))
]


def calls(name):
    named = (node for node in LIBRARY if isinstance(node, ast.Call) and getattr(node.func, "id", "") == name)
    return [node for node in named if isinstance(node.args[0], ast.Constant)]


@pytest.mark.parametrize(
    ("cure", "python", "shell", "agent"),
    [
        (Option("as_of"), "`as_of`", "--as-of", "`as_of`"),
        (Option("limit", None), "`limit=None`", "--all", "a `limit` of up to 200"),
        (Option("all_time", True), "`all_time=True`", "--all-time", "`all_time: true`"),
        (Command("history", "a b"), "`history('a b')`", "`backstory history 'a b'`", "`history a b`"),
        (
            Command("index", vault="/n", embed=False),
            "`Vault('/n').index(embed=False)`",
            "`backstory index /n --no-embed`",
            "`index`",
        ),
    ],
)
def test_one_cure_in_three_wordings(cure, python, shell, agent):
    assert (say(cure), SHELL.say(cure), ToolWording(tools(allow_write=True)).say(cure)) == (python, shell, agent)


@pytest.mark.parametrize(
    ("message", "said"),
    [
        (("3 passages have no vector; ", Command("index"), " adds them."), "3 passages have no vector."),
        (
            ("It is unknown. If it is new, run ", Command("index"), "; if not, give a time."),
            "It is unknown. If not, give a time.",
        ),
        (
            ("Nothing; try other words, or ", Option("embed", False), ", or ", Option("as_of"), "."),
            "Nothing; try other words, or `as_of`.",
        ),
        (("It is empty; ", Command("write"), " makes one."), "It is empty."),
    ],
)
def test_an_agent_is_recommended_nothing_but_its_tools(message, said):
    assert ToolWording(tools(allow_write=False)).say(message) == said


def test_what_the_user_typed_is_never_reworded():
    error = NotFoundError("There is no note --as-of; try ", Option("as_of"), ".")
    assert str(error) == "There is no note --as-of; try `as_of`."


def test_the_library_names_no_flag_and_no_command():
    texts = [node.value for node in LIBRARY if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    assert [
        text for text in texts if re.search(r"\s--[a-z]|^--[a-z-]+ |`backstory \w", re.sub("`git .*`", "", text))
    ] == []


def test_every_cure_exists_in_python_and_in_the_shell():
    methods = {name: method for owner in (Graph, Vault) for name, method in inspect.getmembers(owner, callable)}
    keywords = {*Filters.__annotations__, "vault", "new"}
    keywords |= {
        key for name, method in methods.items() if name[0] != "_" for key in inspect.signature(method).parameters
    }
    context = click.Context(backstory)
    commands = {name: backstory.get_command(context, name) for name in backstory.list_commands(context)}
    flags = {flag for command in commands.values() for param in command.params for flag in param.opts}

    options = {call.args[0].value for call in calls("Option")}
    assert len(options) > 20
    assert options <= keywords
    assert {SHELL.say(Option(name)) for name in options} <= flags
    for call in calls("Command"):
        name = call.args[0].value
        assert SHELL.say(Command(name)).strip("`").split()[1] in commands
        if name != "demo":
            assert {word.arg for word in call.keywords} - {"vault", "new"} <= inspect.signature(
                methods[name]
            ).parameters.keys()
