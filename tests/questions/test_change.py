import pytest
from support import note, paths

from backstory import NotFoundError


def test_a_beliefs_confidence_over_time(demo):
    layers = demo.graph.history("forecast", field="Confidence").layers
    assert [layer.value for layer in layers] == [0.8, 0.3, 0.6, 0.9]
    assert (layers[1].reason, layers[0].valid_to) == ("The outage disproved the forecast", None)
    assert [
        (layer.value, layer.valid_to)
        for layer in demo.graph.history("forecast", field="confidence", as_of="2025-02").layers
    ] == [(0.9, None)]


def test_diff_takes_layers_or_moments(demo):
    last = demo.graph.diff("forecast")
    assert (last.from_, last.to, last.fields["confidence"].from_, last.fields["confidence"].to) == (3, 4, 0.3, 0.8)
    assert "\n-confidence: 0.3\n+confidence: 0.8\n" in last.diff
    assert demo.graph.diff("forecast", "2025-02", "2025-03") == demo.graph.diff("forecast", 1, "2")
    assert demo.graph.diff("forecast", as_of="2025-02").from_ == 0
    with pytest.raises(NotFoundError, match="no layer 9"):
        demo.graph.diff("forecast", 9)


def test_a_layer_can_be_named_but_not_from_before_it(demo):
    assert demo.graph.get_note("forecast@2").frontmatter["confidence"] == 0.6
    with pytest.raises(NotFoundError):
        demo.graph.get_note("forecast@2", as_of="2025-02")


def test_changes_are_net_and_field_changes_are_each(notes):
    notes.index(
        {name: note(name, status="draft") for name in ("edit.md", "move.md", "drop.md", "back.md")}, "2024-12-31"
    )
    notes.index(
        {"edit.md": note(status="review"), "back.md": "x", "brief.md": "b", "new.md": note(status="final")},
        "2025-01-01",
    )
    notes.index({"move.md": None, "moved.md": note("move.md", status="draft")}, "2025-06-01")
    notes.index(
        {
            "edit.md": note(status="final"),
            "back.md": note("back.md", status="draft"),
            "brief.md": None,
            "drop.md": None,
        },
        "2025-12-31",
    )
    notes.index({"later.md": note(status="final")}, "2026-01-01")

    year = notes.graph.changes(from_="2025", to="2025")
    assert list(map(paths, (year.added, year.changed, year.renamed, year.deleted))) == [
        ["new.md"],
        ["edit.md"],
        ["moved.md"],
        ["drop.md"],
    ]
    assert (year.renamed[0].was, str(year.renamed[0].at.date())) == ("move.md", "2025-06-01")
    assert paths(notes.graph.changes(from_="2025", where="status=draft").deleted) == ["drop.md"]
    final = notes.graph.changes(from_="2025", to="2025", field="status", where="status=final").changes
    assert [(change.path, change.from_, change.to) for change in final] == [
        ("new.md", None, "final"),
        ("edit.md", "review", "final"),
    ]
