"""Measures of a ranked list against the items that it should hold. Each runs from 0 to 1."""

from collections.abc import Sequence
from itertools import combinations
from math import log2

NDCG_DEPTH = 10


def ranking_names(k: int) -> list[str]:
    """The measures that `ranking` gives."""
    return list(ranking([], ["any"], k))


def ranking(found: Sequence[str], expected: Sequence[str], k: int) -> dict[str, float]:
    """Each item counts once, at its first rank. Precision is out of `k`, however few were found."""
    wanted = set(expected)
    ranks = [rank for rank, item in enumerate(dict.fromkeys(found), 1) if item in wanted]
    within = sum(rank <= k for rank in ranks)
    return {
        f"hit@{k}": float(within > 0),
        f"recall@{k}": within / len(wanted),
        f"precision@{k}": within / k,
        "mrr": 1 / ranks[0] if ranks else 0.0,
        f"ndcg@{k}": _ndcg(ranks, len(wanted), k),
        f"ndcg@{NDCG_DEPTH}": _ndcg(ranks, len(wanted), NDCG_DEPTH),
    }


def pairs_in_order(found: Sequence[str], expected: Sequence[str]) -> list[bool]:
    """For each pair of expected items, whether both were found, and in that order."""
    place = {item: rank for rank, item in enumerate(dict.fromkeys(found))}
    return [a in place and b in place and place[a] < place[b] for a, b in combinations(dict.fromkeys(expected), 2)]


def _ndcg(ranks: list[int], wanted: int, depth: int) -> float:
    def gain(ranks: Sequence[int]) -> float:
        return sum(1 / log2(rank + 1) for rank in ranks if rank <= depth)

    return gain(ranks) / gain(range(1, wanted + 1))
