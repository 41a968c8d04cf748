"""The faults that widget notebooks are known for, and the mishaps of a lecture."""

import re

import pytest
from playwright.sync_api import expect

from tests.benchmarks.relay import relay
from tests.browser.lab import NOTEBOOK, Lab, centre

DESCENT = "e = kdd.explore.descent(); e"
SLOW = """import time
calls = 0
def slow(z):
    global calls
    calls += 1
    time.sleep(0.1)
    return kdd.sigmoid(z)
e = kdd.explore.sigmoid_curve(slow); e"""


def sweep(explorer, label, end=1, steps=30):
    handle = explorer.slider(label)
    explorer.drag(centre(handle), explorer.track_of(handle)[end], steps)


def test_the_picture_never_blanks_and_the_page_never_jumps(run):
    explorer = run(DESCENT).explorer(1)
    seen = explorer.root.evaluate_handle(
        """(root) => {
            const seen = new Set(), picture = root.querySelector(".kdd-live").shadowRoot;
            const look = () => {
                seen.add([root.offsetHeight, picture.querySelectorAll("div > svg").length].join());
                requestAnimationFrame(look);
            };
            return look(), seen;
        }"""
    )
    sweep(explorer, "step", 0)
    sweep(explorer, "step", 1)
    expect(explorer.part("formulas")).to_contain_text("step 500")
    assert seen.evaluate("(seen) => seen.size") == 1


def test_a_slow_function_is_not_replayed_after_letting_go(run):
    notebook = run(SLOW, "display(e)")
    notebook.explorer(2)
    explorer, before = notebook.explorer(1), notebook.evaluate("calls")
    explorer.slider("x").evaluate(
        """async (handle) => {
            for (let k = 0; k < 40; k++) {
                handle.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
                await new Promise((done) => setTimeout(done, 5));
            }
        }"""
    )
    for view in (explorer, notebook.explorer(2)):
        expect(view.part("formulas")).to_contain_text("· 4.85 ")
    # A frame calls the function twice, and the second view asks for no frames of its own.
    assert (notebook.evaluate("calls") - before) / 2 <= 10


def test_one_plot_under_its_own_cell_and_reruns_leak_nothing(run):
    notebook = run(DESCENT, "1 + 1", size=(1280, 1100))
    count = "len(__import__('ipywidgets').widgets.widget._instances)"
    before = notebook.evaluate(count)
    for _ in range(5):
        notebook.run(1)
    explorer = notebook.explorer(1)
    with explorer.changes():
        sweep(explorer, "η")
    notebook.run(2)
    assert notebook.evaluate(count) == before
    expect(notebook.page.locator(".kdd-picture, .jp-OutputArea img:visible")).to_have_count(1)


def test_an_exception_shows_with_its_line_and_then_goes(run):
    notebook = run(
        "def update(w, x, y, eta):\n    assert eta < 1, '<b>too big</b>'\n    return w + eta * x",
        "kdd.explore.rotation(update)",
    )
    explorer = notebook.explorer(2)
    sweep(explorer, "η")
    expect(explorer.part("error")).to_contain_text("<b>too big</b> in update, line 2")
    sweep(explorer, "η", 0)
    expect(explorer.part("error")).to_be_empty()


@pytest.mark.parametrize(("delay", "round_trip_ms"), [(0, 80), (0.12, 0)])
def test_play_shows_every_step_in_order(lab, run, delay, round_trip_ms):
    source = (
        f"import time\nkdd.explore.descent(lambda w, X, y: time.sleep({delay}) or w - 1, step=0)"
    )
    with relay(lab.port, round_trip_ms) as port:
        steps, _ = run(source, port=port).explorer(1).play(30)
    assert steps == list(range(1, 31))


def test_play_starts_over_and_stops_at_the_end(run):
    explorer = run("kdd.explore.training(order=2)").explorer(1)
    assert explorer.play(3)[0][1:] == [1, 2]
    expect(explorer.button("Play")).to_be_visible()
    expect(explorer.part("notes")).to_contain_text("Wrong now: 0")


def test_a_dark_theme_keeps_the_picture_on_white_and_a_screen_reader_follows(run):
    notebook = run(DESCENT)
    notebook.set_theme("JupyterLab Dark")
    explorer = notebook.explorer(1)
    expect(explorer.part("stage")).to_have_css("background-color", "rgb(255, 255, 255)")
    sweep(explorer, "step")
    expect(explorer.root.get_by_role("img", name=re.compile("After step 500"))).to_be_visible()
    expect(explorer.part("speech")).to_contain_text("After step 500")
    expect(explorer.slider("η")).to_have_attribute("aria-valuetext", "0.04")
    notebook.set_theme("JupyterLab Light")


def test_interrupt_recovers_from_an_endless_loop(run):
    notebook = run(
        "def update(w, x, y, eta):\n    while eta > 0.5:\n        pass\n    return w + eta * x",
        "kdd.explore.rotation(update)",
    )
    explorer = notebook.explorer(2)
    sweep(explorer, "η")
    expect(explorer.part("status")).to_contain_text("Waiting for the kernel")
    notebook.command("notebook:interrupt-kernel")
    expect(explorer.part("error")).to_contain_text("Interrupted")
    assert notebook.evaluate("1 + 1") == 2
    handle = explorer.slider("η")
    notebook.page.mouse.click(*explorer.track_of(handle)[0])
    expect(explorer.part("formulas")).to_contain_text("+ 0.02 ·")
    expect(explorer.part("error")).to_be_empty()


def test_a_drag_while_a_cell_runs_waits_and_then_catches_up(run, lab):
    wait = "import os, time\nwhile os.path.exists('busy'): time.sleep(0.05)"
    notebook = run(DESCENT, wait)
    (lab.folder / "busy").touch()
    notebook.run(2, wait=False)
    explorer = notebook.explorer(1)
    sweep(explorer, "step")
    expect(explorer.part("status")).to_contain_text("Waiting for the kernel")
    (lab.folder / "busy").unlink()
    expect(explorer.part("formulas")).to_contain_text("step 500")
    expect(explorer.part("status")).to_be_empty()


def test_a_cell_can_draw_during_a_drag_with_subshells(browser, tmp_path):
    settings = {
        "@jupyterlab/apputils-extension:kernels-settings": {"commsOverSubshells": "perCommTarget"}
    }
    busy = "import os\nwhile os.path.exists('busy'): e.save('e.png', overwrite=True)\nprint('fine')"
    with Lab(tmp_path, settings) as lab, lab.open(browser, lab.write(DESCENT, busy)) as notebook:
        notebook.run_all().explorer(1)
        (lab.folder / "busy").touch()
        notebook.run(2, wait=False)
        explorer = notebook.explorer(1)
        sweep(explorer, "step")
        expect(explorer.part("formulas")).to_contain_text("step 500")
        (lab.folder / "busy").unlink()
        expect(notebook.cell(2).locator(".jp-OutputArea")).to_have_text("fine")


def test_reload_keeps_the_state_and_restart_says_what_to_do(run):
    notebook = run(DESCENT)
    explorer = notebook.explorer(1)
    sweep(explorer, "step")
    expect(explorer.part("formulas")).to_contain_text("step 500")
    notebook.reload()
    explorer = notebook.explorer(1)
    expect(explorer.part("formulas")).to_contain_text("step 500")
    sweep(explorer, "step", 0)
    expect(explorer.part("formulas")).to_contain_text("step 0")

    notebook.page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
    expect(explorer.part("status")).to_contain_text("Run this cell again")
    notebook.wait_until_idle()
    explorer = notebook.run_all().explorer(1)
    with explorer.changes():
        sweep(explorer, "η")


def test_saved_and_reopened_shows_a_still_and_a_hint(run):
    name = "<b>cost</b> $x^2$"
    notebook = run(f"kdd.explore.best_line(data=kdd.Dataset([1, 1], [1, 2], [{name!r}]))")
    notebook.explorer(1)
    notebook.page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")
    notebook.reload()
    cell = notebook.cell(1)
    expect(cell.get_by_text("model not found")).to_be_attached()
    expect(cell.get_by_text("model not found")).to_be_hidden()
    expect(cell.get_by_role("img", name="your data")).to_be_visible()
    expect(cell.locator(".kdd-still pre")).to_contain_text(name)
    expect(cell.get_by_text("Run this cell to bring it to life")).to_be_visible()


def test_python_can_move_a_displayed_explorer(run):
    notebook = run(DESCENT)
    explorer = notebook.explorer(1)
    notebook.evaluate("e.set(eta=0.01234, step=3, data='houses').name")
    expect(explorer.part("formulas")).to_contain_text(re.compile("step 3: .* 0.01234 ·"))
    explorer.expect_reading("η", "0.01234")
    expect(explorer.root.get_by_role("checkbox")).to_be_checked()
    assert notebook.evaluate("e.values['eta']") == 0.01234


def test_a_typed_number_moves_the_slider(run):
    notebook = run(DESCENT)
    explorer = notebook.explorer(1)
    reading = explorer.root.locator(".widget-readout").first
    for typed in ["0.0501", "nonsense"]:
        reading.click()
        notebook.page.keyboard.press("ControlOrMeta+a")
        notebook.page.keyboard.type(f"{typed}\n")
        expect(reading).to_have_text("0.05")
        expect(explorer.part("notes")).to_contain_text("Diverging")
