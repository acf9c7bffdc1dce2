"""The share of each eval set's questions that a vault finds weak: few of its own, and most of another corpus's.

usage: weak.py VAULT SET...

A case's filters are ignored, unless its `project` is in the vault.
"""

import sys

from backstory import Graph
from backstory.graph.evals.cases import read_cases

if __name__ == "__main__":
    with Graph.open(sys.argv[1]) as graph:
        projects = {group.slug for group in graph.list_projects().groups}
        for file in sys.argv[2:]:
            cases = read_cases(file)
            weak = sum(
                graph.search(case.query, project=project if project in projects else None).weak
                for case in cases
                for project in [case.filters.get("project")]
            )
            print(f"{file}: {weak} of {len(cases)} are weak ({weak / len(cases):.1%})")
