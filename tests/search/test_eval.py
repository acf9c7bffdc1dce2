import json
from pathlib import Path

import pytest
from support import note

from backstory.cli import demo as demo_story
from backstory.graph.domain.errors import UsageError

DEMO_SET = Path(demo_story.__file__).with_name("eval.jsonl")


def test_the_demo_vault_passes_its_eval_set(demo, cli):
    least = ["hit@5=1", "recall@5=0.95", "mrr=0.85", "chain_accuracy=1", "causal_order=1"]
    ran = cli("eval", DEMO_SET, "--json", *(f"--min={minimum}" for minimum in least))
    assert ran.code == 0, ran.out
    assert ran.json["cases"] == len(DEMO_SET.read_text().splitlines())


def test_scores_match_values_worked_out_on_paper(notes):
    notes.index(
        {
            "a.md": note("apple apple apple", causal_chain_id="Fruit Salad"),
            "b.md": note("apple pear plum", follows="a"),
            "dir/c.md": note("cherry", follows="b"),
        }
    )
    cases = [
        {"query": "apple", "expected_paths": ["./B.md"], "expected_chain_id": "fruit salad"},  # second
        {"query": "cherry", "expected_paths": ["dir\\c", "gone.md"], "expected_chain_id": "fruit-salad"},  # first
        {"query": "apple", "expected_paths": ["a.md"], "folder": "dir"},  # filtered out
        {"command": "after", "query": "a.md", "expected_paths": ["dir/c.md", "b.md"]},  # the wrong way round
        {"command": "why", "query": "dir/c.md", "expected_paths": ["a.md", "b.md"]},
    ]
    scored = notes.graph.eval(cases, k=2, mode="keyword")
    ndcg = (0.63093 + 1 / 1.63093 + 0 + 1 + 1) / 5
    assert scored.metrics == pytest.approx(
        {"hit@2": 0.8, "recall@2": 0.7, "precision@2": 0.6, "mrr": 0.7, "ndcg@2": ndcg, "ndcg@10": ndcg}
        | {"chain_accuracy": 0.5, "causal_order": 0.5},
        abs=1e-5,
    )
    assert [(miss.case, miss.missing) for miss in scored.misses] == [
        ("case 3", ["a.md"]),
        ("case 2", ["gone.md"]),
        ("case 4", []),
    ]
    assert "gone.md" in scored.notices[0]


def test_a_bad_filter_names_its_case(demo):
    with pytest.raises(UsageError, match="case 1: `since`"):
        demo.graph.eval([{"query": "queue", "expected_paths": ["a.md"], "since": "yesterdy"}])


def test_a_minimum_fails_the_run_and_shows_the_misses(demo, cli, tmp_path):
    (file := tmp_path / "set.json").write_text(json.dumps([{"query": "Kafka", "expected_paths": ["glossary.md"]}]))
    ran = cli("eval", file, "--mode", "keyword", "--min", "hit@5=0.5", "--min", "causal_order=0")
    assert ran.code == 1
    assert "missing glossary.md" in ran.out
    assert "hit@5 is 0.0000, below 0.5; no case measures causal_order" in ran.err
    assert [cli("eval", file, "--min", bad).code for bad in ("hit@3=1", "mrr=90")] == [2, 2]
