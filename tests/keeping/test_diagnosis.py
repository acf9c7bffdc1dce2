"""What recovery decides, with no server and no file."""

import pytest
from msgspec.structs import replace

from backstory.graph.db.vault_info import VaultInfo
from backstory.graph.domain.versions import DERIVATION_VERSION
from backstory.ingest.log.records import new_header
from backstory.ingest.settings import Settings
from backstory.ingest.store.diagnosis import Action, Facts, diagnose

HEADER = replace(new_header("v", Settings(), "none"), lineage="ours", generation=2)
INFO = VaultInfo(id="v", model="none", source="/", journal="ours.2", frame=100, derivation_version=DERIVATION_VERSION)
OLD = {"derivation_version": 1}


@pytest.mark.parametrize(
    ("facts", "graph", "action"),
    [
        ({}, {}, Action.CATCH_UP),
        ({"journal_size": 200}, {"building": True}, Action.CATCH_UP),
        ({"header": None}, None, Action.START),
        ({"built_before": False}, None, Action.BUILD),
        ({}, {"journal": "ours.1"}, Action.BUILD),
        ({}, {"journal": "ours.wiping"}, Action.BUILD),
        ({}, None, Action.RESTORE_GRAPH),
        ({"counts_match": False}, {}, Action.RESTORE_GRAPH),
        ({"counts_match": False}, OLD, Action.UPGRADE),
        ({"header": None}, {}, Action.RESTORE_JOURNAL),
        ({"journal_size": 99}, {}, Action.RESTORE_JOURNAL),
        ({"journal_size": 99, "counts_match": False}, OLD, Action.RESTORE_JOURNAL),
        ({}, {"skip": 1}, Action.RESTORE_JOURNAL),
        ({}, {"journal": "theirs.2"}, Action.RESTORE_JOURNAL),
        ({"journal_size": 99, "counts_match": False}, {}, Action.SALVAGE),
        ({"counts_match": False}, {"journal": "theirs.2"}, Action.REFUSE),
        ({}, {"journal": "theirs.2", "building": True}, Action.REFUSE),
    ],
)
def test_each_state_has_its_action(facts, graph, action):
    info = None if graph is None else replace(INFO, **graph)
    assert diagnose(Facts(HEADER, 100, info, counts_match=True, built_before=True)._replace(**facts)) is action
