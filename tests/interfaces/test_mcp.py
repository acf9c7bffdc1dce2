"""Through the official client, which checks every result against the tool's output schema."""

import anyio
import pytest
from filelock import FileLock
from support import converse, note

from backstory.cli.mcp.bounds import MAX_BYTES


def test_an_agent_asks_why_writes_and_finds(notes, resident):
    notes.index({"a.md": "A premise.", "b.md": note("A choice.", follows="a")}, "2025-01-01")
    notes.index({"b.md": "A choice, unexplained.", "big.md": "word " * 100_000}, "2025-02-01")

    async def talk(call, tools):
        assert [ref["path"] for ref in (await call("why", note="b", as_of="2025-01"))["notes"]] == ["a.md"]
        written = await call("write", path="c.md", text="Otters hold hands.", set={"follows": ["b"]}, reason="Learned")
        assert written["layer"] == 1
        assert (await call("search", query="sea mammals"))["results"][0]["path"] == "c.md"
        assert "at layer 1" in await call("write", path="c.md", text="No.", if_layer=0)
        assert "unknown field `minor`" in await call("write", path="c.md", text="No.", minor=True)
        assert "try a later `as_of`" in await call("get_note", note="c", as_of="2025-01")
        assert "'ab --limit'" in await call("list_notes", since="ab --limit")
        assert "`history c` lists" in await call("get_note", note="c@9")

        big = await call("get_note", note="big")
        assert (big["truncated"], MAX_BYTES / 2 < len(call.text) < MAX_BYTES * 1.05) == (True, True)

        notes.put({"d.md": "Saved in an editor."})
        with anyio.fail_after(30):
            while not (await call("search", query="editor", mode="keyword"))["results"]:
                await anyio.sleep(0.05)

    converse(talk, "--vault", notes.folder, "--allow-write")


def test_a_reader_with_no_folder_gets_every_reading_tool_and_no_other(demo, monkeypatch):
    monkeypatch.delenv("BACKSTORY_VAULT")
    asks = {name: {"note": "forecast"} for name in ("get_note", "why", "after", "history", "diff")}
    asks |= {name: {} for name in ("context", "list_notes", "list_groups", "state", "stale")}
    asks |= {
        "search": {"query": "queue", "level": "episode"},
        "trace": {"query": "peak traffic"},
        "changes": {"from": "2025-03"},
        "path": {"start": "launch", "end": "forecast"},
    }

    async def talk(call, tools):
        assert tools.keys() == asks.keys()
        for tool, arguments in asks.items():
            assert "notices" in dict(await call(tool, **arguments))
        assert "reading only" in await call("write", path="x.md", text="x")
        assert "unknown field `projct`" in await call("list_notes", projct="x")

    converse(talk)


@pytest.mark.slow
def test_what_clients_really_send_and_require(notes, resident):
    chain = {f"n{n}.md": note(title=f"{'Long ' * 120}{n}", follows=f"n{n - 1}", tags="a") for n in range(1, 150)}
    notes.index(chain, embed=True)

    async def talk(call, tools):
        assert all("type" in given for tool in tools.values() for given in tool.input_schema["properties"].values())
        assert (tools["write"].annotations.destructive_hint, tools["why"].annotations.destructive_hint) == (True, False)
        assert (await call("write", path="c.md", text="[1]", set='{"tags": ["b"]}'))["tags"] == ["b"]
        assert (await call("list_notes", tag='["a","b"]', limit=1))["total"] == 150
        assert (await call("history", note="c"))["layers"][0]["author"] == "mcp"

        walk = await call("why", note="n149", limit=200)
        depths = [step["depth"] for step in walk["notes"]]
        assert (walk["truncated"], sorted(depths), len(walk["edges"])) == (
            True,
            list(range(1, len(depths) + 1)),
            len(depths),
        )

        with FileLock(notes.graph.home.folder / "writer.lock"):
            with anyio.move_on_after(0.3):
                await call("write", path="cancelled.md", text="Never.")
            await anyio.sleep(0.2)
        await call("write", path="after.md", text="Later.")
        await anyio.sleep(0.3)
        assert not (notes.folder / "cancelled.md").exists()

    converse(talk, "--vault", notes.folder, "--allow-write")


def test_a_reader_changes_nothing_on_an_outside_server(team):
    team.index({"a.md": "Shared."})
    before = team.cypher("MATCH (n) RETURN properties(n)")
    team.put({"a.md": "Only here."})

    async def talk(call, tools):
        assert (await call("get_note", note="a"))["text"] == "Shared."

    converse(talk, "--vault", team.folder)
    assert team.cypher("MATCH (n) RETURN properties(n)") == before
