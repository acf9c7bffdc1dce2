"""The `browser` command, its guide, and the real Browser in Chromium."""

import html
import re
import shutil
from urllib.parse import parse_qs, urlsplit

import pytest
from support import note

from backstory.cypher import FOLDER
from backstory.graph.models import NODES

GUIDE = [
    html.unescape(query)
    for query in re.findall(r"runnable\">(.*?)</pre>", (FOLDER / "browser/guide.html").read_text(), re.S)
]
STYLE = (FOLDER / "browser/style.grass").read_text()
STORY = {
    "forecast.md": note("Few scans.", title="Forecast", entity="Ingest"),
    "redis.md": note("See [[forecast]].", title="Use Redis", follows="forecast"),
    "outage.md": note("It fell over.", title="Outage", follows="redis"),
    "lunch.md": note("Soup.", title="Lunch"),
}


def test_every_query_in_the_guide_has_an_answer(notes):
    notes.index(STORY, at="2025-01-01")
    assert len(GUIDE) > 5
    assert [query for query in GUIDE if not notes.cypher(query)] == []


def test_the_style_names_only_our_labels_and_their_properties():
    models = {model.__label__: model for model in NODES}
    captions = re.findall(r'node\.(\w+) .*caption: "\{(\w+)\}"', STYLE)
    assert len(captions) == STYLE.count("node.")
    assert all(hasattr(models[label], caption) for label, caption in captions)


@pytest.mark.parametrize("path", ["plain.md", 'Zoë\'s & "co" #1}) RETURN 1; $path.md', r"a\u0022 + \u005C.md"])
def test_the_address_holds_a_query_for_the_note_and_no_password(notes, cli, path):
    notes.index(STORY | {path: note("Why?", follows="redis", aliases="this")})
    login = cli("browser", "this", "--vault", notes.folder, "--no-open", "--json").json
    address = notes.graph.connection.address
    assert (login["bolt"], login["user"], login["password"]) == (address.uri, address.user, address.password)
    assert login["password"] not in login["url"]
    [query] = parse_qs(urlsplit(login["url"]).query)["arg"]
    drawn = {node["path"] for row in notes.cypher(query) for walk in filter(None, row) for node in walk.nodes}
    assert drawn == {path, "redis.md", "forecast.md"}


def test_the_guides_query_about_the_past_gives_paths_to_draw(notes):
    notes.index(STORY, at="2025-01-01")
    notes.index({"outage.md": None})
    query = next(query for query in GUIDE if "AS moment" in query)
    assert {walk.relationships[0].type for (walk,) in notes.cypher(query)} == {"FOLLOWS", "PAST_FOLLOWS"}


@pytest.mark.parametrize(("name", "others"), [("redis", 7), ("lunch", 0)])
def test_a_notes_query_marks_it_among_a_few_others(notes, name, others):
    notes.index(STORY | {f"effect-{n}.md": note(f"Effect {n}.", follows="redis") for n in range(30)})
    [query] = parse_qs(urlsplit(notes.graph.browser(name).url).query)["arg"]
    rows = notes.cypher(query)
    assert {(marked.start_node["path"], marked.relationships[0].type) for marked, _ in rows} == {
        (f"{name}.md", "CURRENT")
    }
    assert len({walk.end_node["path"] for _, walk in rows if walk}) == others


def test_the_command_opens_that_address_unless_told_not_to(team, cli, tmp_path):
    team.index(STORY)
    opener, opened = tmp_path / "open", tmp_path / "opened"
    opener.write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    opener.chmod(0o700)
    cli("browser", "--vault", team.folder, "--no-open", env={"BROWSER": str(opener)})
    assert not opened.exists()
    shown = cli("browser", "--vault", team.folder, env={"BROWSER": str(opener)}).out
    assert opened.read_text() in shown
    assert team.graph.connection.address.password not in shown  # an outside server's is the user's own secret


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on the PATH")
def test_browser_draws_the_graph_in_our_style_and_contacts_no_other_site(local):
    from playwright.sync_api import expect, sync_playwright

    local.index(STORY)
    login = local.graph.browser("forecast")
    tried, blocked = set(), set()
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        # Should the page's policy fail, this test must still reach nobody.
        no_other_hosts = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[no_other_hosts]).new_page()
        page.on("request", lambda request: tried.add(request.url))
        page.on("websocket", lambda socket: tried.add(socket.url))
        page.on("requestfailed", lambda request: request.failure == "csp" and blocked.add(request.url))
        page.goto(login.url)
        page.get_by_test_id("password").fill(login.password)
        page.get_by_test_id("connect").click()
        expect(page.get_by_text("Your notes as a graph")).to_be_visible()

        circles = page.locator("g.node")
        page.get_by_test_id("editor-Run").click()
        expect(circles).to_have_count(3 + 1)  # the layer that marks the note
        expect(page.locator("g.relationship", has_text="this note")).to_have_count(1)
        page.locator("pre.runnable", has_text="What links to what").click()
        page.get_by_test_id("editor-Run").click()
        expect(circles).to_have_count(4 + 2)
        captions = sorted(caption.strip() for caption in circles.all_text_contents())
        assert captions == ["1", "Forecast", "Forecast", "Outage", "Use Redis", "Use Redis"]
        expect(circles.first.locator("circle.b-outline")).to_have_attribute("fill", "#1F62C4")
    assert {urlsplit(url).hostname for url in tried - blocked} - {None} == {"localhost"}
