"""JupyterLab in Chromium, for the browser tests and the benchmarks."""

import ast
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
NOTEBOOK = "jupyterapp.shell.currentWidget"
SHOWN = """(picture) =>
    picture.innerHTML + picture.getRootNode().querySelector(".kdd-room").innerText"""
QUIET = {"@jupyterlab/apputils-extension:notification": {"fetchNews": "false"}}
expect.set_options(timeout=20_000)


def missing(what):
    """Skip for a user who lacks a tool, but never in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Lab:
    """A server that `python -m kddlib` starts in a scratch folder, with these user settings."""

    def __init__(self, scratch, settings=None):
        self.folder, self.port = Path(scratch) / "lessons", free_port()
        self.token = secrets.token_hex(16)
        for plugin, values in (QUIET | (settings or {})).items():
            path = Path(scratch, "settings", plugin.replace(":", "/") + ".jupyterlab-settings")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        folders = {
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
            "JUPYTER_DATA_DIR": "data",
            "JUPYTER_CONFIG_DIR": "config",
        }
        options = [
            f"--port={self.port}",
            "--no-browser",
            "--allow-root",
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.extension_manager=readonly",
        ]
        self.command = [sys.executable, "-m", "kddlib", self.folder, *options]
        self.variables = {name: str(Path(scratch, folder)) for name, folder in folders.items()}

    def __enter__(self):
        return self.start()

    def start(self):
        with (self.folder.parent / "server.log").open("w") as log:
            self.process = subprocess.Popen(
                self.command,
                cwd=self.folder.parent,
                env=os.environ | self.variables | {"JUPYTER_TOKEN": self.token},
                stdout=log,
                stderr=log,
            )
        for _ in range(600):
            with suppress(OSError):
                self.api("status")
                return self
            if self.process.poll() is not None:
                break
            time.sleep(0.1)
        self.process.kill()
        raise RuntimeError((self.folder.parent / "server.log").read_text())

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()

    def api(self, path, method="GET"):
        url = f"http://127.0.0.1:{self.port}/api/{path}?token={self.token}"
        with urllib.request.urlopen(urllib.request.Request(url, method=method)) as reply:
            return json.loads(reply.read() or "null")

    def write(self, *sources):
        """A new notebook with these code cells, after one that imports NumPy and kddlib."""
        cells = map(nbformat.v4.new_code_cell, ["import numpy as np, kddlib as kdd", *sources])
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        name = f"scratch-{secrets.token_hex(4)}.ipynb"
        nbformat.write(
            nbformat.v4.new_notebook(cells=list(cells), metadata=kernel), self.folder / name
        )
        return name

    @contextmanager
    def open(self, browser, name, port=None, size=(1280, 720), **options):
        context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        page = context.new_page()
        page.goto(self.address(name, port))
        try:
            yield Notebook(page)
        finally:
            context.close()
            if self.process.poll() is None:
                self.end_kernels()

    def address(self, name, port=None):
        path = f"lab/workspaces/w{secrets.token_hex(4)}/tree/{name}"
        return f"http://127.0.0.1:{port or self.port}/{path}?token={self.token}"

    def end_kernels(self):
        for session in self.api("sessions"):
            self.api(f"sessions/{session['id']}", "DELETE")


class Notebook:
    def __init__(self, page):
        self.page = page
        self.wait_until_idle()

    def wait_until_idle(self):
        status = f"window.{NOTEBOOK.replace('.', '?.')}?.sessionContext?.session?.kernel?.status"
        self.page.wait_for_function(f"{status} === 'idle'", timeout=90_000)
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def command(self, name, wait=True, **arguments):
        call = f"jupyterapp.commands.execute({name!r}, {json.dumps(arguments)})"
        self.page.evaluate(f"async () => {{ {'await' * wait} {call} }}")

    def close_side_panels(self):
        self.page.evaluate("jupyterapp.shell.collapseLeft(), jupyterapp.shell.collapseRight()")

    def set_theme(self, theme):
        self.command("apputils:change-theme", theme=theme)
        expect(self.page.locator("body")).to_have_attribute("data-jp-theme-name", theme)
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def edit(self, index, source):
        """Type new code into a cell, and press Shift+Enter."""
        self.cell(index).locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)
        self.page.keyboard.press("Shift+Enter")

    def cells(self):
        """The type and the source of each cell."""
        return self.page.evaluate(
            f"{NOTEBOOK}.content.widgets.map((c) => [c.model.type, c.model.sharedModel.source])"
        )

    def reload(self):
        self.page.evaluate(f"{NOTEBOOK}.context.save()")
        self.page.reload()
        self.wait_until_idle()

    def run_all(self):
        self.command("notebook:run-all-cells")
        return self

    def run(self, index, wait=True):
        self.page.evaluate(f"{NOTEBOOK}.content.activeCellIndex = {index}")
        self.command("notebook:run-cell", wait)

    def evaluate(self, expression):
        """The value of a Python expression in the kernel, which must be a plain literal."""
        reply = self.page.evaluate(
            f"""async (value) => (await {NOTEBOOK}.sessionContext.session.kernel.requestExecute(
                {{code: "", silent: true, user_expressions: {{value}}}}).done).content""",
            f"__import__('json').dumps({expression})",
        )["user_expressions"]["value"]
        assert reply["status"] == "ok", reply
        return json.loads(ast.literal_eval(reply["data"]["text/plain"]))

    def explorer_cells(self):
        """The index and source of each cell that shows an explorer."""
        return [
            (index, source)
            for index, (_, source) in enumerate(self.cells())
            if source.startswith("kdd.explore.") and "own_data" not in source
        ]

    def cell(self, index):
        """Scroll to a cell, and return its locator."""
        self.page.evaluate(
            f"""async () => {{
                const notebook = {NOTEBOOK}.content;
                notebook.widgets[{index}].node.dataset.cell = {index};
                await notebook.scrollToItem({index}, "start");
            }}"""
        )
        return self.page.locator(f'[data-cell="{index}"]')

    def live(self, index):
        """Wait for the explorer under a cell to come alive."""
        explorer = Explorer(self.page, self.cell(index).locator(".kdd-live").last)
        expect(explorer.part("picture").locator("svg").first).to_be_visible()
        return explorer

    def explorer(self, index):
        """A live explorer, in view, once the page has stopped shifting."""
        explorer, boxes = self.live(index), [None]
        while len(boxes) < 3 or boxes[-1] != boxes[-2]:
            explorer.root.evaluate("(root) => root.scrollIntoView({ block: 'nearest' })")
            self.page.wait_for_timeout(150)
            boxes.append(explorer.root.bounding_box())
        return explorer


class Explorer:
    def __init__(self, page, root):
        self.page, self.root = page, root

    def part(self, name):
        return self.root.locator(f".kdd-{name}")

    def slider(self, label):
        return self.root.get_by_role("slider", name=label, exact=True)

    def button(self, label):
        return self.root.get_by_role("button", name=label)

    def box(self, label):
        return self.root.get_by_role("textbox", name=f"{label}, as a number", exact=True)

    def type(self, label, text):
        self.box(label).click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.type(f"{text}\n")

    def expect_reading(self, label, text):
        expect(self.slider(label)).to_have_attribute("aria-valuetext", text)
        expect(self.box(label)).to_have_value(text)

    def show_more(self):
        if (more := self.button("More")).count():
            more.click()

    def sweep(self, label, end=1, steps=30):
        """Drag a slider to its low (0) or high (1) end."""
        slider = self.slider(label)
        (x, _), box = self.thumb_of(slider), slider.bounding_box()
        # Unlike a bare move, this waits until the slider is at rest under the pointer.
        slider.hover(position={"x": x - box["x"], "y": box["height"] / 2})
        self.page.mouse.down()
        self.page.mouse.move(*self.track_of(slider)[end], steps=steps)
        self.page.mouse.up()

    @contextmanager
    def changes(self):
        """Wait for the picture or its words to differ from what it was before the block."""
        before = self.part("picture").evaluate(SHOWN)
        yield
        self.page.wait_for_function(
            f"([picture, before]) => ({SHOWN})(picture) !== before",
            arg=[self.part("picture").element_handle(), before],
        )

    @staticmethod
    def track_of(slider):
        """The two ends of a slider, on the screen."""
        box = slider.bounding_box()
        y = box["y"] + box["height"] / 2
        return (box["x"] + 6, y), (box["x"] + box["width"] - 6, y)

    def thumb_of(self, slider):
        (left, y), (right, _) = self.track_of(slider)
        share = slider.evaluate("(s) => (s.value - s.min) / (s.max - s.min)")
        return left + 2 + share * (right - left - 4), y

    def selection(self):
        """Where the boxed point is, on the screen."""
        return (
            self.part("picture")
            .locator("[d*='m-11 -11l22']")
            .last.evaluate(
                """(path) => {
                const [x, y] = path.getAttribute("d").match(/[\\d.]+/g).map(Number);
                const point = new DOMPoint(x, y).matrixTransform(path.getScreenCTM());
                return [point.x, point.y];
            }"""
            )
        )

    def select_point(self):
        """Select the next point from the keyboard, and return where it is."""
        with self.changes():
            self.part("pad").press("n")
        return self.selection()

    def play(self, count):
        """Press Play. Returns the first `count` steps that were shown, and the seconds taken."""
        watch = self.part("formulas").evaluate_handle(
            """(formulas, count) => ({ shown: new Promise((done) => {
                const shown = [];
                new MutationObserver((_, observer) => {
                    shown.push([+formulas.textContent.match(/\\d+/)[0], performance.now()]);
                    if (shown.length === count) observer.disconnect(), done(shown);
                }).observe(formulas, { subtree: true, characterData: true });
                setTimeout(() => done(shown), 60000);
            }) })""",
            count,
        )
        self.button("Play").click()
        shown = watch.evaluate("(watch) => watch.shown")
        return [step for step, _ in shown], (shown[-1][1] - shown[0][1]) / 1000

    def drag(self, start, end, steps=10):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=steps)
        self.page.mouse.up()


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
