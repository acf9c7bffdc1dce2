import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright
from serving import serving
from web.driving import DESKTOP, NO_OTHER_HOSTS, Reader

from backstory.cli.pictures import draw


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[NO_OTHER_HOSTS])


@pytest.fixture
def visit(browser):
    """Opens an address in a new tab. The page may raise nothing, break no rule of its policy, and ask nobody else."""
    pages, faults = [], []

    def open_page(url, token=None, screen=DESKTOP):
        pages.append(page := browser.new_page(viewport=screen, locale="en-US"))
        page.set_default_timeout(20_000)
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda said: said.text.startswith("Failed to load resource") or faults.append(said.text))
        page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        return Reader(page, url, token)

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture
def open_file(visit, tmp_path):
    """Opens an answer as `--format html` writes it."""

    def open_answer(vault, answer, screen=DESKTOP):
        (tmp_path / "page.html").write_text(draw(vault.graph, answer, "html", None), "utf-8")
        return visit((tmp_path / "page.html").as_uri(), screen=screen)

    return open_answer


@pytest.fixture
def serve():
    """Serves a vault until the test ends, and gives what `visit` needs."""
    with ExitStack() as servers:

        def start(vault):
            served = servers.enter_context(serving(vault.folder))
            return {"url": served.url, "token": served.token}

        yield start


@pytest.fixture(params=["file", pytest.param("served", marks=pytest.mark.slow)])
def read(request, open_file, serve, visit):
    """Opens a vault in each form in turn: served, and as the file of an answer, by default its whole timeline."""

    def open_vault(vault, answer=None, screen=DESKTOP):
        if request.param == "file":
            return open_file(vault, answer or vault.graph.timeline(), screen)
        return visit(**serve(vault), screen=screen)

    return open_vault
