"""One site, built once outside the checkout, and served as plainly as a host can."""

import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from tests.browser.conftest import axe, browser  # noqa: F401
from tests.browser.lab import missing
from tests.site.absent import write_absent
from tests.site.cued import write_cued
from tests.site.notebooks import write_drill, write_every_explorer, write_lecturers, write_own
from tests.site.talk import write_talk
from tests.site.visitor import Visit

WRITERS = (
    write_own,
    write_talk,
    write_every_explorer,
    write_lecturers,
    write_absent,
    write_cued,
    write_drill,
)


class Quiet(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        """Each /NAME/term/ is another course with the same files."""
        return super().translate_path(path.partition("/term")[2])

    def log_message(self, *_):
        pass


def build(home):
    files = [write(home).name for write in WRITERS]
    files.append("prices.csv")
    command = [sys.executable, "-m", "kddlib.site", *files, "--with-lessons", "--out", "site"]
    built = subprocess.run(command, cwd=home, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    (home / "complaints").write_text(built.stderr, encoding="utf-8")
    (home / "built").touch()
    return home


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    if not shutil.which("npm"):
        missing("npm is not on PATH, and the site is built with it.")
    # The workers of one run have their folders side by side, and use each other's finished build.
    done = next(tmp_path_factory.getbasetemp().glob("../popen-gw*/lecturer0/built"), None)
    home = done.parent.resolve() if done else build(tmp_path_factory.mktemp("lecturer"))
    complaints = (home / "complaints").read_text(encoding="utf-8")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=home / "site")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        host = f"http://127.0.0.1:{server.server_port}"
        url = f"{host}/course/term/"
        yield SimpleNamespace(
            home=home, folder=home / "site", host=host, url=url, complaints=complaints
        )
        server.shutdown()


@pytest.fixture
def visit(site, browser):  # noqa: F811
    """Open a page of the site as a new visitor, or in another tab of `beside`'s browser."""
    visits = []
    with ExitStack() as stack:

        def visit(address, beside=None, size=(1280, 720), before=None, **options):
            viewport = {"width": size[0], "height": size[1]}
            context = beside.page.context if beside else None
            # Copying the whole site for every test's visitor would double the time.
            options = {"service_workers": "block"} | options
            context = context or stack.enter_context(
                browser.new_context(viewport=viewport, **options)
            )
            visits.append(Visit(context.new_page()))
            if before:
                before(visits[-1].page)
            visits[-1].page.goto(address if ":" in address[:6] else site.url + address)
            return visits[-1]

        yield visit
    for each in visits:
        assert each.errors == []
        assert [
            url for url in each.requests if url.startswith("http") and "//127.0.0.1:" not in url
        ] == []
