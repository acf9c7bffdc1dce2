"""Ordinary use of git, at random, against a model that only remembers who wrote each line and when."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test
from support import Notes, note, paths

FILES = ["a.md", "b.md", "premise.md"]
SLOTS = {"main": 0, "idea": 1, "upstream": 2}
BLANK = "".join(f"slot{slot}\n" + "".join(f"{slot} filler {n}\n" for n in range(4)) for slot in SLOTS.values())


def tokens(text):
    return set(re.findall(r"said\d+x", text))


class Team(RuleBasedStateMachine):
    """Each edit writes a token of its own. Upstream only adds tokens, so that no pull can rightly take one away."""

    def __init__(self, fresh, folder):
        super().__init__()
        self.clock = datetime(2024, 1, 1, tzinfo=UTC)
        self.notes, self.upstream = fresh(), Notes(folder)
        first = {name: BLANK.replace("filler", name) for name in FILES}
        self.upstream.commit(
            first | {"decision.md": note("Go.", follows="premise"), ".gitignore": "diary.md"}, self.tick()
        )
        self.git("clone", str(folder), ".")
        self.git("branch", "idea")
        self.notes.put({"diary.md": "private"})
        self.first_premise = first["premise.md"]
        self.on_main = {}
        """When each token was first in a commit that is now, or once was, on main."""
        self.days = {}
        """For each moment of an index, the tokens that folder and branch both had, and those first answered."""
        self.index()

    def tick(self):
        self.clock += timedelta(days=1)
        return f"{self.clock:%Y-%m-%dT%H:%M:%S}"

    def git(self, *arguments):
        return self.notes.git(*arguments, at=self.tick(), check=False)

    def written(self, folder, name, slot, keep):
        text = (folder / name).read_text()
        token = f"said{self.tick().replace('-', '')[:8]}x"
        return re.sub(rf"slot{slot}.*", lambda line: f"{line[0] if keep else line[0][:5]} {token}", text)

    @rule(name=st.sampled_from(FILES), commit=st.booleans())
    def edit(self, name, commit):
        slot = SLOTS.get(self.git("branch", "--show-current"), 1)
        self.notes.put({name: self.written(self.notes.folder, name, slot, keep=False)})
        if commit:
            self.git("commit", "-am", "Edit")

    @rule()
    def tag_the_decision(self):
        self.notes.put({"decision.md": note("Go.", follows="premise", tags=f"t{self.clock.day}")})

    @rule()
    def lose_the_decision_for_one_scan(self):
        text = (self.notes.folder / "decision.md").read_text()
        self.notes.index({"decision.md": None}, self.tick())
        self.notes.put({"decision.md": text})

    @rule(
        name=st.sampled_from(FILES),
        pull=st.sampled_from([None, "--rebase", "--no-rebase", "reset"]),
        look=st.booleans(),
    )
    def upstream_commits(self, name, pull, look):
        self.upstream.commit({name: self.written(self.upstream.folder, name, 2, keep=True)}, self.tick())
        if look:
            self.index()
        if pull == "reset":
            self.git("fetch")
            self.git("reset", "--hard", "origin/main")
        elif pull:
            self.attempt("pull", pull, "--autostash", "--no-edit", "origin", "main")

    @rule(
        command=st.sampled_from(
            [
                "switch main",
                "switch idea",
                "switch --detach HEAD",
                "merge --no-edit idea",
                "merge --no-edit main",
                "rebase main",
                "reset --hard HEAD~",
                "commit -a --amend --no-edit",
                "stash",
                "stash pop",
            ]
        )
    )
    def use_git(self, command):
        self.attempt(*command.split())

    def attempt(self, *command):
        self.git(*command)
        if self.git("ls-files", "--unmerged"):
            self.git("rebase", "--abort")
            self.git("reset", "--hard")

    def answered(self, at):
        graph = self.notes.graph
        return {token for name in FILES for token in tokens(graph.get_note(name, as_of=at).text)}

    @rule()
    def index(self):
        at = self.tick()
        self.notes.index(at=at)
        graph, folder = self.notes.graph, {name: (self.notes.folder / name).read_text() for name in FILES}
        assert {name: graph.get_note(name).text for name in FILES} == folder

        for entry in self.git("log", "main", "--first-parent", "-m", "-p", "--format=@@@%ct").split("@@@")[1:]:
            when = datetime.fromtimestamp(int(entry.split()[0]), UTC)
            for token in tokens("".join(re.findall(r"(?m)^\+.*", entry))):
                self.on_main[token] = min(when, self.on_main.get(token, when))
        both = tokens("".join(folder.values())) & tokens(self.git("grep", "said", "main"))
        self.days[at] = both, self.answered(at)

        for day, (agreed, first) in self.days.items():
            now = self.answered(day)
            assert agreed <= now, f"lost as of {day}"
            committed = {token for token, when in self.on_main.items() if f"{when:%Y-%m-%dT%H:%M:%S}" <= day}
            assert now - first <= committed, f"gained as of {day}"
        assert graph.search("private", mode="keyword", all_time=True).results == []

        moved = folder["premise.md"] != self.first_premise
        assert paths(graph.stale().notes) == ["decision.md"] * moved
        assert [step.changed_since for step in graph.why("decision", then=True).notes] == [moved]

    def teardown(self):
        self.index()


@pytest.mark.parametrize("examples", [2, pytest.param(60, marks=pytest.mark.slow)])
def test_no_use_of_git_changes_what_was_known(fresh, tmp_path_factory, examples):
    run_state_machine_as_test(
        lambda: Team(fresh, tmp_path_factory.mktemp("upstream")),
        settings=settings(max_examples=examples, stateful_step_count=14),
    )
