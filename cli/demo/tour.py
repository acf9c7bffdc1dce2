"""What the demo asks of its vault, and what it suggests asking next."""

import shlex

from ...graph.results import Answer, Result, Search, Trace, Walk
from ...ingest.vault import Vault

NEXT = {
    "stale": "decisions whose premise has changed",
    "history forecast --field confidence": "a belief over time",
    "why use-kafka --format html > why.html": "a picture that steps through the past",
    "cypher --named most-depended-on": "a question in Cypher",
    "browser use-kafka": "the graph in Neo4j Browser",
}


class Stop(Result, frozen=True, kw_only=True):
    question: str
    command: str
    answer: Search | Walk | Trace


class Tour(Answer, frozen=True, kw_only=True):
    """`next` gives the purpose of each command to try. All commands are for the folder `vault`."""

    vault: str
    stops: list[Stop]
    next: dict[str, str]


def tour(vault: Vault) -> Tour:
    graph = vault.graph
    search = "how much traffic do we expect"
    command = f"backstory search {shlex.quote(search)} --limit 1"
    stops = [
        Stop(question="What do we believe today?", command=command, answer=graph.search(search, limit=1)),
        Stop(
            question="What did we believe in February?",
            command=f"{command} --as-of 2025-02",
            answer=graph.search(search, limit=1, as_of="2025-02"),
        ),
        Stop(question="Why did we move to Kafka?", command="backstory why use-kafka", answer=graph.why("use-kafka")),
        Stop(
            question="How did our view of peak traffic change?",
            command="backstory trace peak traffic --limit 6",
            answer=graph.trace("peak traffic", limit=6),
        ),
    ]
    return Tour(vault=str(vault.folder), stops=stops, next={f"backstory {words}": why for words, why in NEXT.items()})
