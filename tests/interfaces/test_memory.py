"""An agent that keeps its memory in a vault, through the official MCP client."""

import json

import pytest
from support import converse

from backstory.cli.mcp.tools import tools
from backstory.graph.questions.briefing import four_bytes

CHORES = [
    "Rotated the TLS certificates",
    "Upgraded the linter",
    "Renamed the billing module",
    "Paid the hosting invoice",
]


def test_the_tools_take_little_to_read():
    read = [
        {key: tool.describe()[key] for key in ("name", "description", "inputSchema")}
        for tool in tools(allow_write=True).values()
    ]
    assert len(json.dumps(read)) < 15_000


@pytest.mark.slow
def test_a_month_of_writes_edits_and_recalls(notes, resident):
    notes.index()

    async def talk(call, tools):
        async def write(day, path, text=None, **more):
            given = {"text": text} if text else {}
            return await call("write", path=path, at=f"2025-03-{day:02}T12:00Z", **given, **more)

        async def first(query, **more):
            return (await call("search", query=query, **more))["results"][0]

        shop = {"project": "shop", "entity": "Orders"}
        await write(1, "decisions/use-sqlite.md", "We store orders in SQLite.\n\n## Risks\n\nOne writer.", set=shop)
        backups = "The order database is backed up each night by copying its single file."
        await write(2, "plans/backups.md", backups, set=shop | {"follows": ["use-sqlite"]})
        for day in range(3, 15):
            await write(
                day, f"log/{day}.md", f"{CHORES[day % 4]}, ticket {day}.", set={"episode_id": f"week-{day // 7}"}
            )
        assert (await first("where do we store orders?"))["path"] == "decisions/use-sqlite.md"

        moved = shop | {"supersedes": ["use-sqlite"]}
        written = await write(
            15, "decisions/use-postgres.md", "We moved to Postgres 16.\n\n## Risks\n\nCost.", set=moved
        )
        assert [note["path"] for note in written["stale"]] == ["plans/backups.md"]
        assert (await first("where do we store orders?"))["path"] == "decisions/use-postgres.md"
        assert '"pruned"' not in call.text
        assert (await first("where do we store orders?", as_of="2025-03-10"))["path"] == "decisions/use-sqlite.md"
        assert (await first("nightly backup"))["stale"] is True
        assert (await call("search", query="how do penguins raise their chicks"))["weak"] is True

        await write(16, "use-postgres", "Postgres 17", replace="Postgres 16")
        await write(17, "use-postgres", "It needs a pooler.", section="Risks", append=True)
        await write(18, "use-postgres", set={"status": "accepted"})
        assert "pooler" in (await call("get_note", note=written["id"], section="Risks"))["text"]
        assert (await call("get_note", note="use-postgres"))["layer"] == 4
        assert call.text.count("Postgres 17") == 1

        assert (await write(19, "plans/copy.md", backups))["similar"][0]["path"] == "plans/backups.md"
        for day in range(20, 30):
            await write(day, "log/running.md", f"{CHORES[day % 4]} on day {day}.", append=True)
        await write(
            30, "march.md", "Orders live in Postgres.", set={"summarizes": ["use-postgres"], "state_snapshot": True}
        )
        assert (await call("delete", note="plans/copy", reason="Filed twice"))["deleted"] is True
        assert (await call("rename", note="backups", path="ops/"))["path"] == "ops/backups.md"

        groups = await call("list_groups")
        assert [[group["slug"] for group in groups[kind]] for kind in ("projects", "entities")] == [
            ["shop"],
            ["orders"],
        ]
        assert (await call("state"))["snapshots"][0]["path"] == "march.md"
        for budget in (60, 300, 1000):
            assert "Postgres" in (await call("context", query="order storage", budget=budget))["text"]
            assert four_bytes(call.text) <= budget

    converse(talk, "--vault", notes.folder, "--allow-write")
