"""A site that has been visited once, then loses its network or is published again."""

import shutil
import threading

import pytest
from playwright.sync_api import expect

from tests.site.hosts import Caching, Compressing, hosted

pytestmark = pytest.mark.thorough

KEPT = "navigator.serviceWorker.controller !== null"


def forget_http_cache(page):
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")


@pytest.mark.parametrize(("handler", "form"), [(Caching, "wasm.bin"), (Compressing, "wasm")])
def test_after_one_visit_every_page_is_live_without_a_network(site, visit, handler, form):
    with hosted(site.folder, handler) as host:
        first = visit(host.url + "index.html", service_workers="allow")
        first.page.locator(".kdd-live").first.wait_for(timeout=60_000)
        assert not [path for path in host.asked if "later-" in path or "lecture" in path]
        first.page.wait_for_function(KEPT, timeout=60_000)
        # Python starts from one form, and only the packed one is kept for offline use.
        forms = [path.partition("pyodide.asm.")[2] for path in host.asked if "asm.wasm" in path]
        assert forms == list(dict.fromkeys([form, "wasm.bin"]))
    forget_http_cache(first.page)
    for address in ["", "homework/02_perceptron.html", "02_perceptron.html?from=mail"]:
        first.page.goto(host.url + address)
        expect(first.page.locator("#status")).to_have_text("Python is ready", timeout=60_000)
    expect(first.page.locator(".kdd-live").first).to_be_visible(timeout=60_000)
    fetch_all = "names => Promise.all(names.map(async (name) => (await fetch(name)).ok))"
    names = [path.relative_to(site.folder).as_posix() for path in site.folder.rglob("*.html")]
    assert all(first.page.evaluate(fetch_all, names))


class Troubled(Caching):
    """It lacks one file. Later it refuses everything, or sends a little and then stalls."""

    def do_GET(self):
        if self.server.trouble == "busy":
            return self.send_error(429)
        if self.server.trouble == "slow":
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(b"<!doctype html>" + b" " * 8000)
            return self.server.over.wait()
        return self.send_error(404) if self.path.endswith("licences.txt") else super().do_GET()


def test_a_host_in_trouble_gives_the_stored_page_which_says_so(site, visit):
    with hosted(site.folder, Troubled) as host:
        host.trouble, host.over = "", threading.Event()
        own = visit(host.url + "own.html", service_workers="allow")
        own.page.wait_for_function(KEPT, timeout=60_000)
        notice = own.page.locator("#notice")
        for host.trouble in ("busy", "slow"):
            forget_http_cache(own.page)
            own.page.reload()
            expect(notice).to_contain_text("It may be out of date")
        own.ready()
        host.trouble = ""
        host.over.set()
        own.page.reload()
        expect(own.page.locator("h2")).to_have_text("A section")
        expect(notice).to_be_hidden()


def test_a_new_publish_shows_at_the_next_load_and_leaves_an_open_tab_its_files(
    site, visit, tmp_path
):
    folder = shutil.copytree(site.folder, tmp_path / "site")
    with hosted(folder) as host:
        old = visit(host.url + "own.html", service_workers="allow")
        old.page.wait_for_function(KEPT, timeout=60_000)
        renamed = {path: f"new{path.name}" for path in (folder / "python").iterdir()}
        for path in [*folder.rglob("*.html"), folder / "offline.js"]:
            text = path.read_text("utf-8").replace("A section", "A new section")
            for file, name in renamed.items():
                text = text.replace(file.name, name)
            path.write_text(text, "utf-8")
        for file, name in renamed.items():
            file.rename(file.with_name(name))

        new = visit(host.url + "own.html", beside=old)
        expect(new.page.locator("h2")).to_have_text("A new section")
        new.page.evaluate("navigator.serviceWorker.ready.then((it) => (window.registration = it))")
        new.page.wait_for_function("window.registration?.waiting", timeout=60_000)
        forget_http_cache(old.page)
        # This module is not needed to start, so the old tab has yet to fetch it.
        old.run("file", "import colorsys\nprint(colorsys.rgb_to_hsv(1, 0, 0))")
        expect(old.outputs("file")).to_contain_text("(0.0, 1.0, 1)")
