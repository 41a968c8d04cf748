"""The faults that widget notebooks are known for, and the mishaps of a lecture."""

import re

import pytest
from playwright.sync_api import expect

from tests.benchmarks.relay import relay
from tests.browser.lab import NOTEBOOK, Lab

pytestmark = pytest.mark.thorough

# At this η the run has all of its 500 steps.
DESCENT = "e = kdd.explore.descent(eta=0.01); e"
SLOW = """import time
calls = 0
def slow(z):
    global calls
    calls += 1
    time.sleep(0.07)
    return kdd.sigmoid(z)
e = kdd.explore.sigmoid_curve(slow); e"""


def test_the_picture_never_blanks_and_the_page_never_jumps(run):
    explorer = run(DESCENT).explorer(1)
    seen = explorer.root.evaluate_handle(
        """(root) => {
            const seen = new Set(), picture = root.shadowRoot;
            const look = () => {
                seen.add([root.offsetHeight, picture.querySelectorAll("div > svg").length].join());
                requestAnimationFrame(look);
            };
            return look(), seen;
        }"""
    )
    explorer.sweep("step", 0)
    explorer.sweep("step", 1)
    expect(explorer.part("formulas")).to_contain_text("step 500")
    assert seen.evaluate("(seen) => seen.size") == 1


def test_a_slow_function_is_not_replayed_after_letting_go(run):
    notebook = run(SLOW, "display(e)")
    notebook.explorer(2)
    explorer, before = notebook.explorer(1), notebook.evaluate("calls")
    explorer.slider("x").focus()
    for _ in range(40):
        notebook.page.keyboard.press("ArrowLeft")
    for view in (explorer, notebook.explorer(2)):
        expect(view.part("formulas")).to_contain_text("· 4.85 ")
    # A frame calls the function three times. Replaying both views would take 80 frames.
    assert (notebook.evaluate("calls") - before) / 3 <= 30


def test_one_plot_under_its_own_cell_and_reruns_leak_nothing(run):
    notebook = run(DESCENT, "1 + 1", size=(1280, 1100))
    count = "len(__import__('ipywidgets').widgets.widget._instances)"
    before = notebook.evaluate(count)
    for _ in range(5):
        notebook.run(1)
    explorer = notebook.explorer(1)
    with explorer.changes():
        explorer.sweep("η")
    notebook.run(2)
    assert notebook.evaluate(count) == before
    expect(notebook.page.locator(".kdd-picture, .jp-OutputArea img:visible")).to_have_count(1)


def test_an_exception_shows_with_its_line_and_then_goes(run):
    notebook = run(
        "def update(w, x, y, eta):\n    assert eta < 1, '<b>too big</b>'\n    return w + eta * x",
        "kdd.explore.rotation(update)",
    )
    explorer = notebook.explorer(2)
    explorer.sweep("η")
    expect(explorer.part("error")).to_contain_text("<b>too big</b> in update, line 2")
    explorer.sweep("η", 0)
    expect(explorer.part("error")).to_be_empty()


@pytest.mark.parametrize(("delay", "round_trip_ms"), [(0, 80), (0.12, 0)])
def test_play_shows_every_step_in_order(lab, run, delay, round_trip_ms):
    source = f"""import time
from kddlib.author import Steps, explorer, lines
@explorer(points=lines(), step=Steps(0, 99))
def counter(scene, step):
    time.sleep({delay})
    scene.plane()
    scene.formula(f"step {{step}}")
counter()"""
    with relay(lab.port, round_trip_ms) as port:
        steps, _ = run(source, port=port).explorer(1).play(30)
    assert steps == list(range(1, 31))


def test_play_stops_at_the_end_and_starts_over_from_there_or_after_a_change(run):
    explorer = run("kdd.explore.training(order=2)").explorer(1)
    assert explorer.play(3)[0][1:] == [1, 2]
    expect(explorer.button("Pause")).to_have_text("Pause")
    expect(explorer.button("Play")).to_be_visible()
    expect(explorer.part("notes")).to_contain_text("The model gets 0 of")
    explorer.type("update", "4")
    assert explorer.play(1)[0] == [5]
    explorer.type("update", "4")
    with explorer.changes():
        explorer.type("η", "0.3")
    assert explorer.play(3)[0][1:] == [1, 2]


def test_the_picture_takes_a_dark_theme_and_a_screen_reader_follows(run):
    notebook = run(DESCENT)
    notebook.set_theme("JupyterLab Dark")
    explorer = notebook.explorer(1)
    expect(explorer.part("stage")).to_have_css("background-color", "rgb(21, 24, 28)")
    explorer.sweep("step")
    expect(explorer.root.get_by_role("img", name=re.compile("After step 500"))).to_be_visible()
    expect(explorer.part("speech")).to_contain_text("After step 500")
    explorer.expect_reading("η", "0.01")
    notebook.set_theme("JupyterLab Light")


def test_one_interrupt_recovers_from_an_endless_loop_in_any_number_of_figures(run):
    rule = "def update(w, x, y, eta):\n    while eta > 0.5:\n        pass\n    return w + eta * x"
    notebook = run(rule, *["kdd.explore.rotation(update, show=['eta'])"] * 3, size=(1280, 1800))
    explorer = notebook.explorer(2)
    explorer.sweep("η")
    expect(explorer.part("status")).to_contain_text("Waiting for the kernel")
    notebook.command("notebook:interrupt-kernel")
    expect(explorer.part("error")).to_contain_text("Interrupted")
    assert notebook.evaluate("1 + 1") == 2
    notebook.page.mouse.click(*explorer.track_of(explorer.slider("η"))[0])
    expect(explorer.part("formulas")).to_contain_text("+ 0.02 ·")
    expect(explorer.part("error")).to_be_empty()

    figures = [notebook.live(index) for index in (2, 3, 4)]
    notebook.edit(1, rule.replace("eta > 0.5", "True"))
    expect(figures[0].part("status")).to_contain_text("Waiting for the kernel")
    notebook.command("notebook:interrupt-kernel")
    for figure in figures:
        expect(figure.part("error")).to_contain_text("Interrupted")
    assert notebook.evaluate("1 + 1") == 2
    notebook.edit(1, rule)
    for figure in figures:
        expect(figure.part("error")).to_be_empty()


def test_one_interrupt_is_enough_after_running_on_past_an_endless_gradient(run):
    gradient = "def gradient(w, X, y):\n    return -2 * X.T @ (y - X @ w) / len(y)"
    endless = "def gradient(w, X, y):\n    while True: pass"
    descend = "def descend():\n    return gradient(np.zeros(1), np.ones((1, 1)), 3 * np.ones(1))\n"
    cells = gradient, "kdd.explore.descent(gradient)", f"{descend}descend()"
    notebook = run(*cells, size=(1280, 1400))
    figure, result = notebook.explorer(2), notebook.cell(3).locator(".jp-OutputArea")
    notebook.edit(1, endless)
    expect(figure.part("status")).to_contain_text("press Interrupt")
    for _ in cells[1:]:
        notebook.page.keyboard.press("Shift+Enter")
    expect(notebook.cell(3).locator(".jp-InputPrompt")).to_have_text("[*]:")
    notebook.command("notebook:interrupt-kernel")
    expect(notebook.page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
    expect(notebook.page.get_by_text("correct it, run its cell").first).to_be_visible()

    notebook.edit(1, gradient)
    for _ in cells[1:]:
        notebook.page.keyboard.press("Shift+Enter")
    expect(result).to_contain_text("array([-6.])")
    expect(notebook.explorer(2).part("formulas")).to_contain_text("step 60")


def test_a_drag_while_a_cell_runs_waits_and_then_catches_up(run, lab):
    wait = "import os, time\nwhile os.path.exists('busy'): time.sleep(0.05)"
    notebook = run(DESCENT, wait)
    (lab.folder / "busy").touch()
    notebook.run(2, wait=False)
    explorer = notebook.explorer(1)
    explorer.sweep("step")
    expect(explorer.part("status")).to_contain_text("Waiting for the kernel")
    (lab.folder / "busy").unlink()
    expect(explorer.part("formulas")).to_contain_text("step 500")
    expect(explorer.part("status")).to_be_empty()


def test_a_cell_can_draw_during_a_drag_with_subshells(browser, tmp_path):
    settings = {
        "@jupyterlab/apputils-extension:kernels-settings": {"commsOverSubshells": "perCommTarget"}
    }
    busy = "import os\nwhile os.path.exists('busy'): e.save('e.png', overwrite=True)\nprint('fine')"
    watch = """import threading
threads = set()
e.widget.observe(lambda _: threads.add(threading.get_ident()), "step")"""
    cells = DESCENT, busy, watch
    with Lab(tmp_path, settings) as lab, lab.open(browser, lab.write(*cells)) as notebook:
        notebook.run_all().explorer(1)
        # The figure's last message now comes from the main shell.
        notebook.evaluate("e.set(eta=0.01).name")
        (lab.folder / "busy").touch()
        notebook.run(2, wait=False)
        explorer = notebook.explorer(1)
        explorer.sweep("step")
        # ipykernel 7.0 to 7.3 answer the drag while the cell draws. 7.4 waits for the cell.
        answered = explorer.part("formulas").filter(has_text="step 500")
        expect(
            answered.or_(explorer.part("status").filter(has_text="Waiting")).first
        ).to_be_visible()
        (lab.folder / "busy").unlink()
        expect(explorer.part("formulas")).to_contain_text("step 500")
        expect(notebook.cell(2).locator(".jp-OutputArea")).to_have_text("fine")
        # On two threads, the end of a drag can overtake its middle, and the slider springs back.
        assert notebook.evaluate("len(threads)") == 1


def test_reload_keeps_the_state_and_restart_or_shutdown_says_what_to_do(run, lab):
    notebook = run(DESCENT)
    explorer = notebook.explorer(1)
    explorer.sweep("step")
    expect(explorer.part("formulas")).to_contain_text("step 500")
    notebook.reload()
    explorer = notebook.explorer(1)
    expect(explorer.part("formulas")).to_contain_text("step 500")
    explorer.sweep("step", 0)
    expect(explorer.part("formulas")).to_contain_text("step 0")

    notebook.page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
    expect(explorer.part("status")).to_contain_text("Choose Run ▸ Run All Cells")
    notebook.wait_until_idle()
    notebook.page.get_by_role("menuitem", name="Run", exact=True).click()
    notebook.page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    expect(explorer.part("formulas")).to_contain_text("step 60")
    explorer = notebook.explorer(1)
    with explorer.changes():
        explorer.sweep("η")

    explorer.type("η", "0.02")
    expect(explorer.part("formulas")).to_contain_text("0.02 ·")
    # The kernel goes from outside, as on a hub, while a typed value is on its way to it.
    notebook.page.evaluate(f"{NOTEBOOK}.sessionContext.session.kernel._ws.send = () => {{}}; 0")
    explorer.type("η", "0.03")
    lab.end_kernels()
    for kind in ("kernels", "sessions"):
        notebook.page.evaluate(f"jupyterapp.serviceManager.{kind}.refreshRunning()")
    expect(explorer.part("status")).to_contain_text("Kernel ▸ Restart Kernel and Run All Cells")
    expect(explorer.box("η")).to_be_disabled()
    explorer.expect_reading("η", "0.02")
    notebook.page.get_by_role("menuitem", name="Kernel", exact=True).click()
    notebook.page.locator(".lm-Menu").get_by_text("Restart Kernel and Run All Cells").click()
    expect(explorer.part("formulas")).to_contain_text("step 60")


def test_the_advice_after_a_lost_server_works_in_the_old_tab(run, lab):
    notebook = run(DESCENT)
    explorer = notebook.explorer(1)
    explorer.type("step", "3")
    expect(explorer.part("formulas")).to_contain_text("step 3")
    lab.process.terminate()
    lab.process.wait()
    try:
        expect(explorer.part("status")).to_contain_text("reload the page, and choose Run ▸ Run All")
        expect(explorer.box("η")).to_be_disabled()
    finally:
        lab.start()
    notebook.reload()
    expect(notebook.run_all().explorer(1).part("formulas")).to_contain_text("step 60")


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
    expect(cell.get_by_text("Run All Cells brings it to life")).to_be_visible()


def test_python_can_move_a_displayed_explorer(run):
    notebook = run(DESCENT)
    explorer = notebook.explorer(1)
    notebook.evaluate("e.play()")
    expect(explorer.button("Pause")).to_be_visible()
    notebook.evaluate("e.set(eta=0.01234, step=3, data='houses').name")
    expect(explorer.button("Play")).to_be_visible()
    notebook.evaluate("e.set(step=3).name")
    expect(explorer.part("formulas")).to_contain_text(re.compile("step 3: .* 0.01234 ·"))
    explorer.expect_reading("η", "0.01234")
    expect(explorer.root.get_by_role("checkbox")).to_be_checked()
    assert notebook.evaluate("e.values['eta']") == 0.01234


def test_a_typed_number_is_used_exactly_also_after_a_reload(run):
    flights = "data=kdd.datasets.challenger(), w=-0.2322, b=15.0429, x=70"
    notebook = run(f"kdd.explore.sigmoid_curve({flights})")
    notebook.explorer(1)
    notebook.reload()
    explorer = notebook.explorer(1)
    for typed, shown, p in [("31", "31", "0.9996"), ("64,79", "64.79", "0.50")]:
        explorer.type("x", typed)
        expect(explorer.part("formulas")).to_contain_text(f"p = σ(z) = {p}")
        explorer.expect_reading("x", shown)
    for typed in ["nonsense", "500", ""]:
        explorer.type("x", typed or " ")
        expect(explorer.part("notice")).to_contain_text("x must be a number from 28 to 86")
        explorer.expect_reading("x", "64.79")
    explorer.slider("x").press("ArrowRight")
    expect(explorer.part("notice")).to_be_empty()


def test_a_ticked_box_stays_and_more_holds_the_other_controls(run):
    explorer = run("kdd.explore.descent(show=['standardise'], eta=0.3)").explorer(1)
    expect(explorer.root.get_by_role("slider")).to_have_count(0)
    explorer.root.get_by_role("checkbox").click()
    explorer.show_more()
    explorer.slider("seed").press("ArrowRight")
    expect(explorer.root.get_by_role("combobox")).to_have_value("generated")
    expect(explorer.root.get_by_role("checkbox")).to_be_checked()
    expect(explorer.part("notes")).to_contain_text("Converged")


def test_an_edited_function_redraws_its_explorer_which_keeps_its_state(run):
    gradient = "def gradient(w, X, y): return 2 * X.T @ residuals(w, X, y) / len(y)"
    residuals = "def residuals(w, X, y): return X @ w - y"
    cells = [residuals, gradient, "e = kdd.explore.descent(gradient); e"]
    notebook = run(*cells, size=(1280, 1000))
    explorer = notebook.explorer(3)
    explorer.type("η", "0.02")
    with explorer.changes():
        explorer.button("Add point").click()
    notebook.edit(2, gradient.replace("2 *", "-2 *"))
    expect(explorer.part("notes")).to_contain_text("sign is flipped")
    notebook.edit(1, residuals.replace("return X @ w - y", "print('hello'); return y - X @ w"))
    expect(explorer.part("notes")).not_to_contain_text("sign is flipped")
    expect(explorer.part("printed")).to_contain_text("hello")
    explorer.expect_reading("η", "0.02")
    assert notebook.evaluate("len(e.data)") == 5


def test_opening_on_an_endless_loop_hints_and_then_says_two_lines(lab, browser):
    endless = "def update(w, x, y, eta):\n    while True: pass"
    name = lab.write(endless, "kdd.explore.rotation(update)", "ran = True")
    with lab.open(browser, name, size=(1280, 1000)) as notebook:
        notebook.command("notebook:run-all-cells", wait=False)
        cell = notebook.cell(2)
        expect(cell.get_by_role("status")).to_contain_text("press Interrupt")
        notebook.page.get_by_role("button", name="Interrupt the kernel").click()
        error = notebook.explorer(2).part("error")
        expect(error).to_contain_text("while True: pass")
        assert len(error.inner_text().splitlines()) == 2
        expect(cell.locator(".jp-RenderedText")).to_have_text("The cells below were not run.")
        notebook.edit(1, "def update(w, x, y, eta): return w + eta * (y - (w @ x > 0)) * x")
        expect(cell.locator(".kdd-formulas")).to_contain_text("(1.48, 1.34)")


@pytest.mark.parametrize(("motion", "swings"), [("no-preference", True), ("reduce", False)])
def test_w_swings_unless_the_user_prefers_reduced_motion(run, motion, swings):
    explorer = run("kdd.explore.rotation()", reduced_motion=motion).explorer(1)
    seen = explorer.part("picture").evaluate_handle(
        """(picture) => {
            const seen = new Set(), shading = picture.firstElementChild;
            const note = () => seen.add(shading.innerHTML);
            new MutationObserver(note).observe(shading, { subtree: true, attributes: true });
            return seen;
        }"""
    )
    explorer.slider("update").press("ArrowRight")
    expect(explorer.part("notes")).to_contain_text("25°")
    if swings:
        explorer.page.wait_for_function("(seen) => seen.size > 1", arg=seen)
    assert (seen.evaluate("(seen) => seen.size") > 1) == swings


def test_a_stall_while_the_widget_starts_does_not_kill_it(lab, browser):
    with lab.open(browser, lab.write(DESCENT)) as notebook:
        # anywidget makes this URL just before it loads a widget's script.
        notebook.page.evaluate(
            """() => {
                const make = URL.createObjectURL;
                URL.createObjectURL = (blob) => {
                    for (const end = performance.now() + 2300; performance.now() < end; );
                    window.stalled = true;
                    return make(blob);
                };
            }"""
        )
        explorer = notebook.run_all().explorer(1)
        explorer.sweep("step")
        expect(explorer.part("formulas")).to_contain_text("step 500")
        assert notebook.page.evaluate("window.stalled")


def test_a_live_explorer_hides_only_its_own_still_without_jupyterlabs_classes(run):
    notebook = run(DESCENT, size=(1280, 1200))
    notebook.explorer(1)
    notebook.page.evaluate(
        """() => {
            const own = document.querySelector(".kdd-still"), other = own.cloneNode(true);
            other.className = "kdd-still kdd-still-another";
            document.body.removeAttribute("data-jp-theme-name");
            document.body.append(own, other);
        }"""
    )
    expect(notebook.page.locator(".kdd-still:visible")).to_have_class(re.compile("another"))
