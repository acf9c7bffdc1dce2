"""Times warm searches with and without reranking, on 100 of an eval set's questions.

usage: rerank.py VAULT SET
"""

import sys
import time
from statistics import median, quantiles

from backstory import Graph
from backstory.graph.embedding.tokens import TokenCache
from backstory.graph.evals.cases import read_cases
from backstory.graph.search import rerank as reranking


def timed(graph, case, rerank):
    start = time.perf_counter()
    graph.search(case.query, rerank=rerank, **case.filters)
    return 1000 * (time.perf_counter() - start)


if __name__ == "__main__":
    cases = read_cases(sys.argv[2])
    cases = cases[:: len(cases) // 100 or 1][:100]
    with Graph.open(sys.argv[1]) as graph:
        for case in cases:
            timed(graph, case, rerank=False)
        times = {"default": [timed(graph, case, False) for case in cases]}
        times["rerank"] = [timed(graph, case, True) for case in cases]
        times["rerank, no token vector kept"] = []
        for case in cases:
            reranking.RECENT = TokenCache()
            times["rerank, no token vector kept"].append(timed(graph, case, True))
    for name, own in times.items():
        print(f"{name}: median {median(own):.0f} ms, 95% under {quantiles(own, n=20)[-1]:.0f} ms")
