"""What the command prints, and how it fails."""

import json
import os
import pty
import subprocess
import sys

import click
import pytest
from support import BACKSTORY, note

from backstory import Graph, Vault
from backstory.cli.group import backstory

REF = {"path", "title", "date", "project", "tags", "layer", "assumed", "superseded_by"}


def in_terminal(*arguments, **environment):
    reader, terminal = pty.openpty()
    subprocess.run([BACKSTORY, *map(str, arguments)], stdout=terminal, env=os.environ | environment, check=True)
    os.close(terminal)
    with os.fdopen(reader, "rb") as screen:
        return screen.read1().decode().replace("\r\n", "\n")


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("search outage --mode keyword", "query as_of pending results"),
        ("list-notes", "total notes"),
        ("list-entities", "total groups"),
        ("get-note launch", "text frontmatter body links backlinks"),
        ("after use-redis", "note matched_by notes edges cycles missing truncated"),
        ("chain queue", "notes edges cycles"),
        ("timeline --by episode", "periods"),
        ("history forecast", "path layers"),
        ("diff forecast 1 2", "from to fields diff"),
        ("changes --from 2025-03", "added changed renamed deleted"),
        ("changes --field confidence", "changes"),
        ("state", "snapshots notes total"),
        ("context", "text tokens notes omitted"),
        ("stale", "notes"),
        ("check", "problems"),
        ("status", "vault notes layers pending server"),
    ],
)
def test_each_answer_has_its_json_and_its_text(demo, monkeypatch, capsysbinary, command, keys):
    backstory.main([*command.split(), "--json"], standalone_mode=False)
    answer = json.loads(capsysbinary.readouterr().out)
    assert answer.keys() >= set(keys.split())
    assert all(
        ref.keys() >= REF for key in ("notes", "results") if isinstance(answer.get(key), list) for ref in answer[key]
    )
    backstory.main(command.split(), standalone_mode=False)
    assert capsysbinary.readouterr().out.strip()


def test_each_command_is_a_method_of_the_same_name():
    names = set(backstory.list_commands(click.Context(backstory))) - {
        "demo",
        "mcp",
        "vault",
        "server",
        "import",
        "serve",
        "token",
    }
    assert {
        name for name in names if not any(hasattr(owner, name.replace("-", "_")) for owner in (Graph, Vault))
    } == set()


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [
        ("list-notes --limit abc", 2, "usage"),
        ("list-notes --since yesterdy", 2, "usage"),
        ("get-note no.md", 1, "not_found"),
        ("serch", 2, "usage"),
    ],
)
def test_a_failure_is_one_line(demo, cli, arguments, status, code):
    ran = cli(*arguments.split(), "--json")
    assert (ran.code, ran.out, json.loads(ran.err)["code"]) == (status, "", code)


def test_with_no_vault_it_says_how_to_start(cli, tmp_path):
    ran = cli("search", "anything", cwd=tmp_path)
    assert (ran.code, ran.err) == (
        1,
        "Error: No vault is indexed yet; run `backstory index DIR`, or try `backstory demo`.\n",
    )


def test_a_title_stays_text_in_a_terminal(notes):
    notes.index({"a.md": note("\x1b[2J", title=r'"[bold]\e[31mred"')})
    assert "[bold]\\x1b[31mred" in in_terminal("list-notes", "--vault", notes.folder)
    assert "\x1b" not in in_terminal("list-notes", "--vault", notes.folder, NO_COLOR="1")
    assert "\x1b" not in in_terminal("get-note", "a", "--vault", notes.folder)


def test_a_narrow_terminal_is_not_overrun(demo):
    shown = in_terminal("search", "outage", "--mode", "keyword", "--limit", "3", COLUMNS="56", NO_COLOR="1")
    assert 40 < max(map(len, shown.splitlines())) <= 56


def test_a_closed_pipe_is_quiet(notes):
    notes.index({"a.md": "a line\n" * 100_000})
    done = subprocess.run(
        f"{BACKSTORY} get-note a | head -1", shell=True, cwd=notes.folder, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("a line\n", "")


def test_an_answer_says_when_its_file_has_changed(notes, cli):
    notes.index({"a.md": "one", "b.md": "same"})
    notes.put({"a.md": "two", "b.md": "same"})
    for words in (["list-notes"], ["history", "a"]):
        assert cli(*words, cwd=notes.folder).err == "Changed since the last index: a.md; run `backstory index`.\n"


def test_check_fails_on_errors_and_strictly_on_warnings(notes, cli):
    notes.index({"a.md": "[[nowhere]]"})
    assert [cli("check", *flags, cwd=notes.folder).code for flags in ([], ["--strict"])] == [0, 1]
    notes.index({"a.md": note(date="soon")})
    ran = cli("check", cwd=notes.folder)
    assert (ran.code, "a.md:2" in ran.out) == (1, True)


def test_erasing_asks_first(notes, cli):
    notes.index({"a.md": "one"})
    notes.index({"a.md": "two"})
    for command in (["prune", "--keep", "1"], ["vault", "remove"]):
        refused = cli(*command, cwd=notes.folder)
        assert (refused.code, "--yes" in refused.err) == (1, True)
        assert cli(*command, "--dry-run", cwd=notes.folder).out.startswith("Would erase")
    assert notes.graph.get_note("a@1").text == "one"


def test_help_and_completion_load_no_heavy_library(cli):
    script = "import sys, backstory.cli.run as m; m.backstory(['-h'], standalone_mode=False); print(*sys.modules)"
    loaded = (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
        .stdout.splitlines()[-1]
        .split()
    )
    assert not {"neo4j", "numpy", "rich", "mcp", "yaml"} & set(loaded)
    asked = {"_BACKSTORY_COMPLETE": "bash_complete", "COMP_WORDS": "backstory why --as", "COMP_CWORD": "2"}
    assert cli(env=asked).out == "plain,--as-of\n"
    assert cli(env=asked | {"COMP_WORDS": "backstory why pro"}).out == "file,pro\n"
    assert cli(env=asked | {"COMP_WORDS": "backstory cypher --named rev", "COMP_CWORD": "3"}).out == "plain,reversals\n"


def test_the_commands_that_change_a_vault(team, cli, tmp_path):
    def said(*words, **options):
        return cli(*words, "--json", "--vault", team.folder, **options).json

    assert said("write", "x/a", "--stdin", "--set", "n=[1, 2]", "--at", "2025-01-01", input="One.")["path"] == "x/a.md"
    assert said("write", "x/a.md", "Two.", "--unset", "n", "--if-layer", "1", "--reason", "Revised")["layer"] == 2
    assert said("restore", "a@1")["layer"] == 3
    assert team.graph.get_note("a").frontmatter["n"] == [1, 2]
    assert said("summarize", "--folder", "x", "--with", "tail -1", "--out", "s.md")["path"] == "s.md"
    assert team.graph.get_note("s").body == "One.\n"
    assert said("export", tmp_path / "log.jsonl")["layers"] == 4
    assert said("prune", "--keep", "2", "--yes")["layers"] == 1
    team.put({"s.md": None})
    assert said("forget", "s.md", "--yes")["paths"] == ["s.md"]
    assert said("index", "--no-embed").items() >= {"notes": 1, "layers": 0, "problems": []}.items()


def test_index_says_which_vault_it_took_when_none_was_named(notes, cli, tmp_path):
    notes.index({"a.md": "one"})
    assert f"Indexing {notes.folder};" in cli("index", "--no-embed", cwd=tmp_path).err
    assert cli("index", "--no-embed", cwd=notes.folder).err == ""
