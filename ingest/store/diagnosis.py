"""What to do about a journal and a graph, given the state of each. This only decides; `recovery` acts.

The graph names the journal that feeds it. If that is this one, the journal is the truth. If another machine has
written since, or the journal is lost, the graph is the truth.
"""

from enum import Enum, auto
from typing import NamedTuple

from ...graph.db.vault_info import VaultInfo
from ..log.records import Header


class Action(Enum):
    START = auto()
    """There is neither: begin a journal."""
    CATCH_UP = auto()
    """Replay what the graph has not had yet."""
    BUILD = auto()
    """Derive the graph, since a run that was to do so was stopped."""
    UPGRADE = auto()
    """Derive the graph again, since an older release made it."""
    RESTORE_GRAPH = auto()
    """Derive the graph again, since it is lost or damaged."""
    SALVAGE = auto()
    """Both are damaged: derive the graph from what is left of the journal."""
    RESTORE_JOURNAL = auto()
    """Write the journal anew from the graph."""
    REFUSE = auto()
    """The graph is not whole, and only another machine's journal can make it so."""


class Facts(NamedTuple):
    """`header` and `info` are None where there is no journal, or no graph."""

    header: Header | None
    journal_size: int
    info: VaultInfo | None
    counts_match: bool
    """Whether the graph has as many nodes and edges as its writer left."""
    built_before: bool


def diagnose(facts: Facts) -> Action:
    header, info = facts.header, facts.info
    if not info:
        return Action.START if not header else Action.RESTORE_GRAPH if facts.built_before else Action.BUILD
    if not header:
        return Action.RESTORE_JOURNAL
    # An older derivation was counted by other rules, so its counts say nothing.
    undamaged = facts.counts_match or info.outdated
    if not info.journal.startswith(f"{header.lineage}."):
        return Action.RESTORE_JOURNAL if undamaged and not info.building else Action.REFUSE
    if info.journal != header.journal:
        return Action.BUILD
    if facts.journal_size < info.frame + bool(info.skip):
        return Action.RESTORE_JOURNAL if undamaged else Action.SALVAGE
    if info.outdated:
        return Action.UPGRADE
    return Action.CATCH_UP if undamaged else Action.RESTORE_GRAPH
