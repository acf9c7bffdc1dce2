import shlex
import shutil

import pytest

from backstory import RefusedError
from backstory.cli.demo import build, steps


def test_the_story_is_clean_and_has_every_kind_of_change(demo):
    assert demo.graph.check().problems == []
    [[changes]] = demo.graph.cypher("MATCH (layer:Layer) RETURN collect(DISTINCT layer.change)").rows
    assert set(changes) == {"added", "changed", "renamed", "deleted"}


def test_the_tour_shows_what_its_commands_give(demo, cli):
    tour = cli("demo", demo.folder, "--json").json
    today, february, why, trace = (stop["answer"] for stop in tour["stops"])
    assert "4,000" in today["results"][0]["snippet"]
    assert "under 200" in february["results"][0]["snippet"]
    assert len(why["notes"]) == 9
    assert any("4,000" in entry["text"] for entry in trace["entries"])
    for stop in tour["stops"]:
        assert cli(*shlex.split(stop["command"])[1:], "--json").json == stop["answer"]


@pytest.mark.slow
def test_what_the_demo_suggests_works(demo, cli):
    shown = cli("demo", demo.folder).out
    suggested = [
        line.split("#")[0].split(">")[0].split()[1:] for line in shown.splitlines() if line.startswith("  backstory")
    ]
    assert len(suggested) == 5
    for command in suggested:
        ran = cli(*command, *(["--help"] if command[0] == "browser" else []))
        assert ran.code == 0, ran.err
        assert ran.out


@pytest.mark.parametrize("path", ["glossary.md", "photo.jpg", ".git/config"])
def test_it_never_builds_over_someones_files(notes, path):
    notes.put({path: "mine"})
    with pytest.raises(RefusedError, match="already holds files"):
        build(notes.folder)
    assert [file.read_text() for file in notes.folder.rglob("*") if file.is_file()] == ["mine"]


def test_it_never_builds_into_a_vault_whose_folder_is_empty(notes):
    notes.index({"a.md": "mine"}, at="2024-01-01")
    notes.put({"a.md": None})
    with pytest.raises(RefusedError, match="vault of its own"):
        build(notes.folder)


@pytest.mark.slow
def test_running_it_again_finishes_restores_and_keeps_edits(notes):
    first, second, *_ = steps()
    first.apply(notes.folder)
    notes.index(at=first.at)
    second.apply(notes.folder)  # and here it was interrupted

    def confidence():
        with build(notes.folder) as vault:
            assert vault.graph.list_notes().total == 18
            return [layer.value for layer in vault.graph.history("forecast", field="confidence").layers]

    assert confidence() == [0.8, 0.3, 0.6, 0.9]
    shutil.rmtree(notes.folder)
    assert confidence() == [0.8, 0.3, 0.6, 0.9]
    forecast = notes.folder / "projects/tracking/traffic-forecast.md"
    forecast.write_text(forecast.read_text().replace("0.8", "0.5"))
    assert confidence() == [0.5, 0.8, 0.3, 0.6, 0.9]
