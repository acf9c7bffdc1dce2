import json

import pytest

from backstory.graph.domain.errors import NotFoundError, UsageError
from backstory.graph.evals.cases import read_cases
from backstory.graph.evals.metrics import pairs_in_order, ranking

CASES = [{"query": "café", "expected_paths": ["a.md"], "as_of": "2025"}, {"query": "b", "expected_paths": ["b.md"]}]
LINES = [json.dumps(case, ensure_ascii=False) for case in CASES]


def test_ranking_metrics_match_values_worked_out_on_paper():
    # Found at ranks 2, 4 and 7, of four. DCG@5 = 0.63093 + 0.43068; rank 7 adds 0.33333; the ideal is 2.56161.
    assert ranking("xayxbzwcv", "abcd", 5) == pytest.approx(
        {"hit@5": 1, "recall@5": 0.5, "precision@5": 0.4, "mrr": 0.5, "ndcg@5": 0.41443, "ndcg@10": 0.54456}, abs=1e-5
    )


def test_the_ideal_ranking_is_cut_at_the_same_depth():
    assert ranking("abcdefghijkl", "abcdefghijkl", 3) == pytest.approx(
        {"hit@3": 1, "recall@3": 0.25, "precision@3": 1, "mrr": 1, "ndcg@3": 1, "ndcg@10": 1}
    )


def test_finding_nothing_scores_nothing():
    assert set(ranking("", "a", 5).values()) == {0}


def test_a_pair_is_in_order_only_if_both_were_found():
    assert pairs_in_order("bac", "abcd") == [False, True, False, True, False, False]


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(LINES).encode(),
        ("\r\n\r\n".join(LINES) + "\r\n").encode("utf-8-sig"),
        "\r\n".join(LINES).encode("utf-16"),
        json.dumps(CASES, indent=2).encode(),
        json.dumps({"cases": CASES}).encode(),
        "\n".join(json.dumps(case, indent=2) for case in CASES).encode(),
        b'{"id": 1, "Query": "caf\\u00e9", "expected_paths": "a.md", "as-of": 2025, "tag": null}\n' + LINES[1].encode(),
    ],
)
def test_sets_as_people_save_them(tmp_path, content):
    (tmp_path / "set").write_bytes(content)
    assert [(case.query, case.expected_paths, case.filters) for case in read_cases(tmp_path / "set")] == [
        ("café", ["a.md"], {"as_of": "2025"}),
        ("b", ["b.md"], {}),
    ]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('{"query": "x", ', "line 3"),
        ('{"query": "x"}', "line 3: nothing is expected"),
        ('{"expected_paths": ["a"]}', "line 3: nothing is asked"),
        ('{"query": "x", "expected_paths": ["a"], "projects": "p"}', "there is 'project'"),
        ('{"query": "x", "expected_paths": ["a"], "tag": {}}', "line 3.*tag"),
        ('{"query": "x", "expected_paths": ["a"], "command": "forget"}', "line 3.*forget"),
        ('"x"', "line 3"),
    ],
)
def test_a_bad_case_is_named(tmp_path, line, complaint):
    (tmp_path / "set").write_text(f"{LINES[1]}\n\n{line}\n")
    with pytest.raises(UsageError, match=complaint):
        read_cases(tmp_path / "set")


def test_no_set(tmp_path):
    with pytest.raises(NotFoundError):
        read_cases(tmp_path / "absent")
    with pytest.raises(UsageError, match="empty"):
        read_cases([])
