"""Times each view of the served page in Chromium, from the change of address to the frame after it is drawn.

usage: page.py VAULT [NOTE [WORDS [DAY]]]

VAULT is an indexed folder. Embed it fully first, or `serve` does that meanwhile. The defaults suit the EIPs.
"""

import shutil
import statistics
import sys
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import sync_playwright
from timing import table

sys.path.append(str(Path(__file__).parents[1]))
from serving import serving
from web.driving import DESKTOP, NO_OTHER_HOSTS, Reader

WARM_UP, TIMED = 5, 9
SECONDS_TO_SHOW = """route => new Promise(resolve => {
  const view = document.getElementById("view"), start = performance.now();
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - start) / 1000)));
  }).observe(view, {childList: true});
  location.hash = route;
})"""


def main(vault, note="EIPS/eip-1559.md", words="blob gas price", day="2023-06-30"):
    note, words = quote(note), quote(words)
    views = {
        "Front page": "?",
        "All notes": "notes?",
        "Search": f"search?q={words}&",
        "Over time": f"trace?q={words}&",
        "Text": f"note/{note}?",
        "Causes": f"why/{note}?",
        "Effects": f"after/{note}?",
        "History": f"history/{note}?",
    }
    routes = [f"#/{view}{date}" for date in ("", f"at={day}") for view in views.values()]
    with serving(vault) as service, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[NO_OTHER_HOSTS])
        page = Reader(browser.new_page(viewport=DESKTOP), service.url, service.token).page
        took = {route: [] for route in routes}
        for _ in range(WARM_UP + TIMED):
            for route in routes:
                took[route].append(page.evaluate(SECONDS_TO_SHOW, route))
                assert not page.locator("#view [role=alert]").count(), page.inner_text("#view")
    with table("The page, warm", "View", "Today: median", "slowest", f"As of {day}: median", "slowest") as row:
        for name, today, then in zip(views, routes, routes[len(views) :], strict=False):
            timed = (took[route][WARM_UP:] for route in (today, then))
            row(name, *(figure(seconds) for seconds in timed for figure in (statistics.median, max)))


if __name__ == "__main__":
    main(*sys.argv[1:])
