"""The site beside JupyterLite, over one link of 20 Mbit/s. Run: python -m tests.benchmarks.site"""

import argparse
import gzip
import hashlib
import json
import mimetypes
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
from playwright.sync_api import sync_playwright

from kddlib.__main__ import lessons_folder
from kddtools.site import command, parts
from tests.browser.lab import CHROMIUM
from tests.site.serving import served
from tests.site.visitor import FIND_POINT, Visit, without_python

BYTES_A_SECOND, ROUND_TRIP, PIECE = 20e6 / 8, 0.02, 16_384
LITE = ["jupyterlite-core==0.8.8", "jupyterlite-pyodide-kernel==0.8.8", "jupyterlab_widgets"]
# What JupyterLite's kernel loads, at the versions of Pyodide's own distribution.
LITE_KERNEL = "micropip ipython jedi parso asttokens decorator executing matplotlib-inline"
LITE_KERNEL += " prompt-toolkit pure-eval pygments six stack-data traitlets wcwidth"
FIRST_CELL = "%pip install -q ipywidgets\nimport numpy, ipywidgets\nprint('rea' + 'dy')"
OPEN_CUES = ".kdd-cue:not([data-cell], .predict *, .try-it *):visible"

# Moves a slider, or the point that the mouse holds: a step at a time, then once a display refresh.
TIME_CONTROL = """async (control, [seconds, held]) => {
  const refresh = () => new Promise(requestAnimationFrame);
  const pause = (ms) => new Promise((done) => setTimeout(done, ms));
  let changes = [];
  const observer = new MutationObserver(() => changes.push(performance.now()));
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  for (const layer of control.getRootNode().querySelectorAll(".kdd-picture > *")) {
    observer.observe(layer, everything);
  }
  const [low, high, step, opening] = held
    ? [0, 80, 4, 0]
    : ["min", "max", "step", "value"].map((name) => Number(control[name]));
  const move = (value) => {
    if (!held) control.value = value;
    const at = held && { clientX: held[0] + value, clientY: held[1] + value / 2 };
    control.dispatchEvent(held ? new PointerEvent("pointermove", at) : new Event("input"));
  };
  const count = Math.min(40, Math.round((high - low) / step));
  const stop = (k) => low + ((high - low) * Math.abs((k % (2 * count)) - count)) / count;
  await pause(50);
  const waits = [];
  for (let k = 1; k <= 4 && count; k++) {
    changes = [];
    const start = performance.now();
    move(opening + (k % 2) * (opening + step > high ? -step : step));
    while (!changes.length && performance.now() < start + 200) await pause(10);
    if (changes.length) waits.push(changes[0] - start);
    await pause(30);
  }
  let pictures = 0;
  const start = performance.now();
  for (let k = 0; waits.length && performance.now() < start + 1000 * seconds; k++) {
    changes = [];
    move(stop(k));
    await refresh();
    if (changes.length) pictures++;
  }
  const fps = (1000 * pictures) / (performance.now() - start);
  observer.disconnect();
  move(opening);
  // A run's length is worked out once the control has rested.
  await pause(350);
  return { name: held ? "point" : control.ariaLabel, fps, waits };
}"""
# From the key that runs a cell, until all cells have run and the figures in view have followed.
TIME_RUN = """(cell) => {
  window.timed = new Promise((done) => {
    addEventListener("keydown", () => (window.pressed = performance.now()), { capture: true });
    const observer = new MutationObserver(() => cell.ariaBusy || done(performance.now() - pressed));
    observer.observe(cell, { attributeFilter: ["aria-busy"] });
  });
}"""
TIME_CHECK = """({ shadowRoot: drill }) => new Promise((done) => {
  const [verdict, start] = [drill.querySelector(".kdd-verdict"), performance.now()];
  const check = () => verdict.dataset.right && done(performance.now() - start);
  new MutationObserver(check).observe(verdict, { attributes: true });
  drill.querySelector(".kdd-check").click();
})"""
# From pressing a cue until its picture starts to change. Null if the picture already shows it.
TIME_CUE = """async (cue) => {
  cue.scrollIntoView({ block: "end", behavior: "instant" });
  await new Promise((done) => setTimeout(done, 500));
  let changed;
  const observer = new MutationObserver(() => (changed ??= performance.now()));
  for (const host of document.querySelectorAll("figure > div:last-child > div")) {
    const picture = host.shadowRoot?.querySelector(".kdd-picture");
    if (picture) observer.observe(picture, { subtree: true, childList: true, attributes: true });
  }
  const start = performance.now();
  cue.click();
  await new Promise((done) => setTimeout(done, 300));
  observer.disconnect();
  return changed ? changed - start : null;
}"""
# When the text and stills were first painted, and when a picture first answered.
STOPWATCH = """new MutationObserver(() => {
  if (document.body?.matches(".drawn") && !window.drawing) {
    window.drawing = requestAnimationFrame(() => setTimeout(() => (window.readable = Date.now())));
  }
  if (document.querySelector(".kdd-live")) window.live ??= Date.now();
}).observe(document, { subtree: true, attributeFilter: ["class"] })"""


class Host(ThreadingHTTPServer):
    """Like GitHub Pages, it gzips and lets files be kept. All connections share one slow link."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Request)
        self.folder, self.sent, self.free_at, self.link = folder, [], 0, threading.Lock()
        self.bodies = {}

    def body(self, path):
        if path not in self.bodies:
            content = path.read_bytes()
            packed = path.suffix not in (".bin", ".zip", ".whl", ".woff2", ".png")
            self.bodies[path] = gzip.compress(content, 6) if packed else content, packed
        return self.bodies[path]

    def transmit(self, size):
        with self.link:
            self.free_at = arrival = max(self.free_at, time.time() - 0.01) + size / BYTES_A_SECOND
        time.sleep(max(0, arrival - time.time()))
        self.sent.append((time.time(), size))

    def bytes_between(self, start, end):
        return sum(size for moment, size in self.sent if start <= moment <= end)


class Request(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_GET(self):
        time.sleep(ROUND_TRIP)
        path = self.server.folder / unquote(urlsplit(self.path).path).lstrip("/")
        if not path.is_file():
            return self.send_error(404)
        body, packed = self.server.body(path)
        self.send_response(200)
        self.send_header("Content-Type", mimetypes.guess_type(path)[0] or "application/zip")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=600")
        if packed:
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        for start in range(0, len(body), PIECE):
            self.server.transmit(len(piece := body[start : start + PIECE]))
            self.wfile.write(piece)

    def log_message(self, *_):
        pass


def build_lite(scratch, out):
    """JupyterLite with one notebook, served whole from our host, with the site's own Pyodide."""
    ours, source = parts.fetch(), scratch / "lite-source"
    pyodide, tools = source / "static/pyodide", scratch / "lite-tools"
    shutil.copytree(ours / "node_modules/pyodide", pyodide)
    shutil.copy(next(ours.glob("wheels/numpy*")), pyodide)
    lock = json.loads((pyodide / "pyodide-lock.json").read_text())
    known = lock["packages"]
    pins = [f"{name}=={known[name]['version']}" for name in LITE_KERNEL.split()]

    def pip(*arguments):
        subprocess.run([tools / "bin/pip", "-qq", *arguments], check=True)

    subprocess.run([sys.executable, "-m", "venv", tools], check=True)
    pip("install", *LITE, "jupyter_server")
    download = ["download", "--no-deps", "--only-binary=:all:", *parts.PLATFORM]
    pip(*download, "-d", pyodide, *pins)
    pip(*download, "-d", source / "pypi", "ipywidgets", "comm", "jupyterlab_widgets")
    lock["packages"] = {}
    for wheel in pyodide.glob("*.whl"):
        name, version, *_ = wheel.name.lower().split("-")
        name = name.replace("_", "-")
        digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
        facts = {"file_name": wheel.name, "version": version, "sha256": digest}
        lock["packages"][name] = known[name] | facts
    (pyodide / "pyodide-lock.json").write_text(json.dumps(lock))
    kernel = {"kernelspec": {"name": "python", "display_name": "Python (Pyodide)"}}
    first = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(FIRST_CELL)], metadata=kernel)
    (source / "files").mkdir()
    nbformat.write(first, source / "files/first.ipynb")
    command = [tools / "bin/jupyter-lite", "build", "--no-sourcemaps", "--output-dir", out]
    subprocess.run(command, cwd=source, check=True, capture_output=True)


@contextmanager
def browser_window(playwright, profile):
    options = {"args": ["--disable-gpu"], "viewport": {"width": 1280, "height": 900}}
    window = playwright.chromium.launch_persistent_context(
        profile, executable_path=CHROMIUM, **options
    )
    window.set_default_timeout(90_000)
    yield window
    window.close()


def visit_site(page, url):
    page.add_init_script(STOPWATCH)
    page.goto(url, wait_until="commit")
    page.wait_for_function("window.live && window.readable", polling=100)
    return [moment / 1000 for moment in page.evaluate("[readable, live]")]


def visit_lite(page, url):
    """The cell is run as soon as the kernel takes it, so that no time is lost to a slow hand."""
    page.goto(url, wait_until="commit")
    page.locator(".jp-Notebook .cm-content").first.wait_for()
    readable = time.time()
    page.locator(".jp-KernelName", has_text="Pyodide").first.wait_for()
    page.locator(".jp-Notebook .cm-content").first.click()
    page.keyboard.press("Control+Enter")
    page.locator(".jp-OutputArea-output", has_text="ready").first.wait_for()
    return readable, time.time()


def two_visits(playwright, host, visit, address):
    """For each: seconds and bytes until it can be read, and until it is live."""
    results = []
    with tempfile.TemporaryDirectory() as profile, browser_window(playwright, profile) as window:
        for _ in range(2):
            page = window.new_page()
            start = time.time()
            ends = visit(page, f"http://127.0.0.1:{host.server_port}/{address}")
            results.append([(end - start, host.bytes_between(start, end)) for end in ends])
            page.close()
    return results


def time_figure(figure, seconds):
    """Every slider, those behind More too, and then a point."""
    first = figure.get_by_role("slider").evaluate_all("all => all.map((each) => each.ariaLabel)")
    for more in figure.get_by_role("button", name="More").all():
        more.click()
    figure.evaluate("(figure) => figure.scrollIntoView({ block: 'center', behavior: 'instant' })")
    sliders = figure.get_by_role("slider")
    for index in range(sliders.count()):
        row = sliders.nth(index).evaluate(TIME_CONTROL, [seconds, None])
        yield row | {"more": row["name"] not in first}
    pad, mouse = figure.locator(".kdd-pad"), figure.page.mouse
    if pad.is_visible() and (point := pad.evaluate(FIND_POINT)):
        mouse.move(*point)
        mouse.down()
        yield pad.evaluate(TIME_CONTROL, [seconds, point]) | {"more": False}
        mouse.up()


def time_controls(playwright, host, lessons, seconds):
    with tempfile.TemporaryDirectory() as profile, browser_window(playwright, profile) as window:
        for lesson in lessons:
            page = window.new_page()
            page.goto(f"http://127.0.0.1:{host.server_port}/site/{lesson}")
            Visit(page).ready()
            for number, figure in enumerate(page.locator("figure.explorer").all(), 1):
                # A control that leaves the picture alone has no frames to count.
                for row in (row for row in time_figure(figure, seconds) if row["waits"]):
                    yield row | {"name": f"{lesson}, figure {number}, {row['name']}"}
            page.close()


def time_runs(playwright, host, lessons):
    """Three runs of each cell that defines a function, at the top of the window."""
    with tempfile.TemporaryDirectory() as profile, browser_window(playwright, profile) as window:
        for lesson in lessons:
            page = window.new_page()
            page.goto(f"http://127.0.0.1:{host.server_port}/site/{lesson}")
            visit, times = Visit(page).ready(), []
            for cell in page.locator(".cell.code:has(textarea:visible)").all():
                source = visit.editor(cell).input_value()
                for number in range(3 if source.startswith("def ") else 0):
                    cell.evaluate("(cell) => cell.scrollIntoView({ behavior: 'instant' })")
                    visit.write(cell, f"{source}\n# {number}")
                    page.wait_for_timeout(200)
                    cell.evaluate(TIME_RUN)
                    page.keyboard.press("Shift+Enter")
                    times.append(page.evaluate("timed"))
            drill = page.locator(".kdd-practice", has=page.get_by_role("textbox")).first
            drill.get_by_role("textbox").first.fill("1")
            yield f"| a drill's Check, {lesson} | {drill.evaluate(TIME_CHECK):.0f} ms | | |"
            median, worst = statistics.median(times), max(times)
            yield f"| Run, {lesson} | {median:.0f} ms, at worst {worst:.0f} | | |"
            page.close()


def time_cues(playwright, host, lessons):
    """The cues in the open text, on a page whose Python has not come."""
    with tempfile.TemporaryDirectory() as profile, browser_window(playwright, profile) as window:
        for lesson in lessons:
            page = window.new_page()
            without_python(page)
            page.goto(f"http://127.0.0.1:{host.server_port}/site/{lesson}")
            page.locator("body.drawn").wait_for(state="attached")
            waits = [cue.evaluate(TIME_CUE) for cue in page.locator(OPEN_CUES).all()]
            times = [wait for wait in waits if wait is not None]
            name = f"{len(times)} of {len(waits)} cues before Python, {lesson}"
            yield f"| {name} | {statistics.median(times):.0f} ms, at worst {max(times):.0f} | | |"
            page.close()


def time_saves(playwright, scratch):
    """While --serve runs: from saving each lesson until its open page shows the new words."""
    lessons = [
        Path(shutil.copy(path, scratch)) for path in sorted(lessons_folder().glob("*.ipynb"))
    ]
    arguments = [*lessons, "--with-lessons", "--out", scratch / "preview"]
    with served(*arguments) as url, browser_window(playwright, scratch / "profile") as window:
        for lesson in lessons:
            page, times = window.new_page(), []
            page.goto(f"{url}{lesson.stem}.html")
            for number in range(3):
                Visit(page).ready()
                notebook = nbformat.read(lesson, as_version=4)
                notebook.cells[0].source += f"\n\nThis is save {number}."
                nbformat.write(notebook, lesson)
                start = time.time()
                page.get_by_text(f"This is save {number}.").wait_for()
                times.append(time.time() - start)
            median, worst = statistics.median(times), max(times)
            yield f"| save to page, {lesson.name} | {median:.1f} s, at worst {worst:.1f} | | |"
            page.close()


def report(ours, lite, page_bytes, controls):
    (readable, live), (_, again) = ours
    (lite_readable, lite_live), (_, lite_again) = lite
    slowest = min(controls, key=lambda row: row["fps"])
    first = min((row for row in controls if not row["more"]), key=lambda row: row["fps"])
    fps = statistics.median(row["fps"] for row in controls)
    wait = statistics.median(statistics.median(row["waits"]) for row in controls)

    def beside(mine, theirs, unit, scale=1):
        return f"{mine / scale:.1f} {unit} | {theirs / scale:.1f} {unit} | {mine / theirs:.2f}"

    return f"""
| | site | JupyterLite | ratio |
|---|---|---|---|
| link to readable text and stills | {beside(readable[0], lite_readable[0], "s")} |
| the page, which is all that they need | {beside(page_bytes, lite_readable[1], "kB", 1e3)} |
| link to the first live picture, first visit | {beside(live[0], lite_live[0], "s")} |
| the same, second visit | {beside(again[0], lite_again[0], "s")} |
| download until then | {beside(live[1], lite_live[1], "MB", 1e6)} |
| drags, median of {len(controls)} controls | {fps:.0f} fps | | |
| drags, slowest that is shown first ({first["name"]}) | {first["fps"]:.0f} fps | | |
| drags, slowest ({slowest["name"]}) | {slowest["fps"]:.0f} fps | | |
| input to picture, median control | {wait:.1f} ms | | |"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", type=int, default=3, help="how many lessons' controls to drag")
    parser.add_argument("--seconds", type=float, default=0.6, help="how long to drag each")
    parser.add_argument("--saves", action="store_true", help="time only the saves under --serve")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        scratch = Path(name)
        saves = "\n".join(time_saves(playwright, scratch))
        if options.saves:
            return print(saves)
        command.main(["--out", str(scratch / "www/site")])
        build_lite(scratch, scratch / "www/lite")
        host = Host(scratch / "www")
        # Packed beforehand, so that the host does not compete with the browser.
        for path in filter(Path.is_file, host.folder.rglob("*")):
            host.body(path)
        threading.Thread(target=host.serve_forever, daemon=True).start()
        lessons = sorted(f"{path.stem}.html" for path in lessons_folder().glob("*.ipynb"))
        ours = two_visits(playwright, host, visit_site, f"site/{lessons[0]}")
        lite = two_visits(playwright, host, visit_lite, "lite/lab/index.html?path=first.ipynb")
        controls = list(
            time_controls(playwright, host, lessons[: options.lessons], options.seconds)
        )
        for row in controls:
            name, wait = row["name"] + " (More)" * row["more"], statistics.median(row["waits"])
            print(f"{name}: {row['fps']:.0f} fps, {wait:.1f} ms")
        page_bytes = len(host.body(host.folder / "site" / lessons[0])[0])
        print(report(ours, lite, page_bytes, controls))
        print(*time_cues(playwright, host, lessons), sep="\n")
        print(*time_runs(playwright, host, lessons), saves, sep="\n")


if __name__ == "__main__":
    main()
