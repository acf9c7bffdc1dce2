"""What only the served page does."""

import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from serving import serving
from support import note
from web.driving import PHONE

pytestmark = pytest.mark.slow


@pytest.fixture
def behind_proxy():
    """Puts a service under the prefix /team/notes/, and gives that address."""
    proxies = []

    def start(url):
        class Proxy(BaseHTTPRequestHandler):
            def forward(self):
                service = HTTPConnection(urlsplit(url).netloc)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                service.request(
                    self.command, self.path.partition("/team/notes")[2] or "/lost", body, dict(self.headers)
                )
                response = service.getresponse()
                self.send_response_only(response.status)
                for header in response.getheaders():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(response.read())

            do_GET = do_POST = forward

        proxies.append(proxy := ThreadingHTTPServer(("127.0.0.1", 0), Proxy))
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        return f"http://127.0.0.1:{proxy.server_port}/team/notes/"

    yield start
    for proxy in proxies:
        proxy.shutdown()


def test_a_token_is_asked_for_once_and_is_in_no_address(notes, serve, visit, cli, behind_proxy):
    notes.index({"plan.md": "# Plan\n\nShip in May."})
    url = behind_proxy(serve(notes)["url"])
    token = cli("token", "add", "ada", "--vault", notes.folder, "--json").json["token"]
    reader = visit(url)
    asked = []
    reader.page.on("request", lambda request: asked.append(request.url))
    reader.go("#/note/plan.md")
    reader.sign_in("wrong é")
    assert "not accepted" in reader.text

    reader.sign_in(token)
    reader.page.reload()
    reader.page.get_by_text("Ship in May.").wait_for()
    assert token not in "".join([reader.page.url, reader.page.content(), *asked])

    cli("token", "remove", "ada", "--vault", notes.folder)
    reader.click("History")
    assert "not accepted" in reader.text and "Ship in May" not in reader.text


def test_signing_out_forgets_the_token(notes, serve, visit):
    notes.index({"plan.md": "# Plan"})
    page = visit(**serve(notes)).page
    page.get_by_role("button", name="Sign out").click()
    page.get_by_label("Token").wait_for()
    assert page.evaluate("localStorage.length") == 0


def test_a_bad_address_and_a_stopped_server_are_told_plainly(notes, visit):
    notes.index({"plan.md": "# Plan"})
    with serving(notes.folder) as service:
        reader = visit(service.url, service.token)
        for route, said in {
            "#/note/plam.md": "There is no note plam.md",
            "#/note/plan.md?v=7": "no text at layer 7",
            "#/note/plan.md?at=soonT": "is not a date",
            "#/constructor/%": "nothing at this address",
        }.items():
            reader.go(route)
            assert said in reader.text and "`" not in reader.text
    reader.go("#/")
    assert "The server did not answer" in reader.text


def test_a_stale_note_and_a_weak_search_say_so(demo, serve, visit):
    reader = visit(**serve(demo))
    reader.go(f"#/note/{demo.graph.stale().notes[0].path}")
    assert "stale" in reader.texts(".head .badge") and "has changed since it was written" in reader.text
    reader.find("medieval falconry gloves")
    assert "No note seems to be about this" in reader.text


def test_a_topic_is_traced_to_the_version_that_changed_it(notes, serve, visit):
    notes.index({"plan.md": note("The gauge is read every ten minutes by the night crew.", tags="tide")}, "2025-01-01")
    notes.index({"plan.md": note("The gauge is read every five minutes by the night crew.", tags="tide")}, "2025-02-01")
    notes.index({"plan.md": None, "lunch.md": "Soup."}, "2025-03-01")
    reader = visit(**serve(notes), screen=PHONE)
    reader.find("gauge crew")
    reader.click("Over time")
    reader.assert_legible()
    assert reader.texts(".sentence .badge") == ["added", "reworded", "removed"]
    assert reader.marks()[1] == ["five"]
    with reader.next_view():
        reader.page.locator(".entry .title").last.click()
    assert "was deleted" in reader.text
    reader.set_date("2025-01-15")
    reader.click("tide")
    assert reader.paths("#view") == ["plan.md"]
