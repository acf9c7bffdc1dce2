"""Drives the page in Chromium, as its reader would."""

import json
from contextlib import contextmanager

from support import note

DESKTOP, PHONE = {"width": 1280, "height": 860}, {"width": 390, "height": 844}
NO_OTHER_HOSTS = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
HOSTILE = [
    "</script><img src=x>",
    '"] --> x["y',
    "\\N \\ &amp; <!--",
    "`**b**` $$x$$ #35; $data",
    "1. %%{init}%% fa:fa-x",
]


def hostile_notes():
    """A chain of notes with hostile titles, from n0."""
    return {
        f"n{n}.md": note(title, title=json.dumps(title), follows=f"n{n - 1}" if n else "")
        for n, title in enumerate(HOSTILE)
    }


class Reader:
    """A tab at one page. Each method returns once the view that it leads to is drawn."""

    def __init__(self, page, url, token=None):
        self.page, self.url = page, url
        page.goto(url)
        page.wait_for_selector("#view[aria-busy=false]")
        if token:
            self.sign_in(token)

    @contextmanager
    def next_view(self):
        self.page.evaluate("document.querySelector('#view h1').dataset.old = true")
        yield
        self.page.wait_for_selector("#view[aria-busy=false] h1:not([data-old])")

    def sign_in(self, token):
        with self.next_view():
            self.page.get_by_label("Token").fill(token)
            self.page.keyboard.press("Enter")

    def go(self, route):
        with self.next_view():
            self.page.evaluate("route => { location.hash = route }", route)

    def click(self, name, role="link"):
        with self.next_view():
            self.page.get_by_role(role, name=name, exact=True).first.click()

    def step_back(self):
        self.click("The change before", "button")

    def set_date(self, day):
        with self.next_view():
            self.page.get_by_label("As of").fill(day)

    def find(self, words):
        with self.next_view():
            self.page.get_by_role("searchbox").fill(words)
            self.page.keyboard.press("Enter")

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def paths(self, within=".rail"):
        return self.page.locator(f"{within} [data-path]").evaluate_all("rows => rows.map(row => row.dataset.path)")

    def periods(self):
        """A timeline's paths, by the heading that they stand under."""
        paths = "[...it.querySelectorAll('[data-path]')].map(row => row.dataset.path)"
        return self.page.locator(".period").evaluate_all(f"all => all.map(it => [it.firstChild.textContent, {paths}])")

    def marks(self):
        """What is marked as removed, and as added."""
        return self.texts("#view :is(del, .removed):not(.badge)"), self.texts("#view :is(ins, .added):not(.badge)")

    @property
    def text(self):
        return self.page.inner_text("#view")

    def assert_legible(self):
        """Nothing is wider than the screen, and the first note or paragraph is in view with room to be read."""
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), self.page.url
        box = self.page.locator("#view :is(.entry, .prose)").first.bounding_box()
        assert 0 <= box["y"] < self.page.viewport_size["height"] - 40 and box["width"] > 250, self.page.url
