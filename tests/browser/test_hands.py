"""Direct manipulation by mouse, touch and keyboard."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import NOTEBOOK, centre

pytestmark = pytest.mark.thorough

TEXT_SIZES = """(all) => all.map((text) => {
    const { a, b } = text.getScreenCTM();
    return text.getAttribute("font-size") * Math.hypot(a, b);
})"""


@pytest.fixture
def rotation(run):
    notebook = run("e = kdd.explore.rotation(); e", size=(1280, 900), has_touch=True)
    return notebook, notebook.explorer(1)


def points(notebook):
    return notebook.evaluate("np.column_stack([e.data.X, e.data.y]).round(1).tolist()")


def test_mouse(rotation):
    notebook, explorer = rotation
    tip, first = explorer.select_point(), explorer.select_point()
    original = points(notebook)
    with explorer.changes():
        notebook.page.mouse.move(*first)
        notebook.page.mouse.down()
        notebook.page.mouse.move(first[0], first[1] - 60, steps=4)
    # The model has moved although the button is still down.
    expect(explorer.part("formulas")).not_to_contain_text("(−1.80, 1.10)")
    notebook.page.mouse.up()
    assert points(notebook)[0][1] > 2

    explorer.button("Flip class").click()
    notebook.page.mouse.dblclick(first[0] - 40, first[1] + 130)
    expect(explorer.part("picture")).to_contain_text("x₁₁")
    assert [row[2] for row in points(notebook)] == [0, 1, 1, 1, 1] + [0] * 6
    explorer.button("Remove").click()
    expect(explorer.part("picture")).not_to_contain_text("x₁₁")
    explorer.button("Undo").click()
    expect(explorer.part("picture")).to_contain_text("x₁₁")
    explorer.button("Reset").click()
    expect(explorer.part("formulas")).to_contain_text("(−1.80, 1.10)")
    assert points(notebook) == original

    explorer.drag(tip, (tip[0] - 170, tip[1]))
    expect(explorer.box("start w₁")).to_have_value(re.compile("^−"))


def test_touch(rotation):
    notebook, explorer = rotation
    _, (x, y) = explorer.select_point(), explorer.select_point()
    swipe(notebook.page, x + 12, y, 0, -60)
    expect(explorer.part("formulas")).not_to_contain_text("(−1.80, 1.10)")
    explorer.button("Add point").tap()
    expect(explorer.part("picture")).to_contain_text("x₁₁")
    assert points(notebook)[0][0] == -1.8 and points(notebook)[0][1] > 2


def test_keyboard(rotation):
    notebook, explorer = rotation
    keyboard = notebook.page.keyboard
    explorer.slider("start w₂").focus()
    keyboard.press("ArrowRight")
    explorer.expect_reading("start w₂", "0.95")
    for _ in range(3):
        keyboard.press("Tab")
    expect(explorer.part("keys")).to_be_visible()
    for key in ["n", "n", "Shift+ArrowUp", "f", "a", "n", "n", "n", "Delete"]:
        keyboard.press(key)
    expect(explorer.part("speech")).to_contain_text("After update 1")
    rows = points(notebook)
    assert len(rows) == 10 and rows[0][1] > 1.5 and rows[0][2] == 0 and [1.4, 1.7, 1] not in rows
    keyboard.press("z")
    expect(explorer.part("picture")).to_contain_text("x₁₁")
    keyboard.press("r")
    expect(explorer.part("formulas")).to_contain_text("(2.20, 0.90) + 0.40 · (−1.80, 1.10)")


def test_no_key_inside_an_explorer_edits_the_notebook(run, lab):
    notebook = run("kdd.explore.training()", "1 + 1", size=(1280, 900))
    explorer, keyboard, before = notebook.explorer(1), notebook.page.keyboard, notebook.cells()
    explorer.root.get_by_role("combobox", name="data").focus()
    keyboard.press("x")
    expect(explorer.part("notes")).to_contain_text("cycling")
    parts = [explorer.part(name) for name in ("pad", "stage", "notes")]
    parts += [explorer.button("Reset"), explorer.slider("η"), explorer.box("epochs")]
    for part in [*parts, explorer.root.get_by_text("standardise", exact=True)]:
        part.click(position={"x": 9, "y": 9})
        for key in ["x", "r", "m", "d", "d", "b", "1", "v", "Shift+M", "Enter", "Control+Shift+-"]:
            keyboard.press(key)
    assert notebook.cells() == before


def test_a_typed_value_is_used_and_the_notebooks_keys_work_from_a_slider(run):
    notebook = run("e = kdd.explore.descent(eta=0.01); e", "1 + 1", size=(1280, 900))
    explorer, keyboard = notebook.explorer(1), notebook.page.keyboard
    tries = notebook.page.evaluate_handle(
        "() => { const all = []; addEventListener('kdd-tried', () => all.push(1)); return all }"
    )
    notebook.evaluate("e.set(step=7).name")
    explorer.expect_reading("step", "7")
    assert not tries.json_value()
    with explorer.changes():
        explorer.button("Add point").click()
    assert tries.json_value()
    explorer.box("η").click()
    keyboard.type("0.002")
    keyboard.press("Shift+Enter")
    expect(explorer.part("formulas")).to_contain_text("0.002 ·")
    assert len(points(notebook)) == 5

    explorer.play(3)
    explorer.box("step").click()
    keyboard.type("123\n", delay=80)
    expect(explorer.part("formulas")).to_contain_text("step 123:")
    expect(explorer.button("Play")).to_be_visible()

    keyboard.press("ControlOrMeta+s")
    notebook.page.wait_for_function(f"!{NOTEBOOK}.context.model.dirty")
    explorer.slider("step").click()
    keyboard.press("Shift+Enter")
    expect(notebook.cell(1).locator(".jp-InputPrompt")).to_have_text("[4]:")


def test_remove_takes_the_boxed_point_and_a_double_click_on_one_adds_none(run):
    notebook = run("e = kdd.explore.best_line(size=5); e", size=(1280, 900))
    explorer, before = notebook.explorer(1), points(notebook)
    with explorer.changes():
        explorer.button("Remove").click()
    notebook.page.mouse.dblclick(*explorer.selection())
    explorer.select_point()
    assert points(notebook) == before[1:]


def test_on_a_phone_a_figure_is_compact_and_only_a_swipe_that_means_it_changes_it(run):
    calls = ["e = kdd.explore.rotation(show=['eta', 'step'])", "d = kdd.explore.descent()"]
    cells = [f"{call}; {call[0]}" for call in [*calls, "p = kdd.explore.plane(show=['turn'])"]]
    notebook = run(*cells, size=(390, 844), has_touch=True)
    notebook.close_side_panels()
    page = notebook.page

    def scrolls(explorer, x, y, across=0):
        top = explorer.root.bounding_box()["y"]
        swipe(page, x, y, across, -90)
        return explorer.root.bounding_box()["y"] < top - 30

    plane = notebook.explorer(3)
    assert plane.root.bounding_box()["height"] < 430
    with plane.changes():
        swipe(page, *centre(plane.part("stage")), 60, 0)
    assert notebook.evaluate("p.values['turn']") > 80

    descent = notebook.explorer(2)
    assert scrolls(descent, *centre(descent.slider("size")), across=10)
    assert notebook.evaluate("d.state()") == {"values": {}}
    descent.expect_reading("size", "20")
    descent = notebook.explorer(2)
    with descent.changes():
        descent.slider("size").tap()
    swipe(page, *descent.thumb_of(descent.slider("size")), 100, 5)
    descent.expect_reading("size", "200")

    explorer = notebook.explorer(1)
    assert min(explorer.part("picture").locator("text").evaluate_all(TEXT_SIZES)) > 11.9
    expect(explorer.box("η")).to_have_css("font-size", "16px")
    for slider in explorer.root.get_by_role("slider").all():
        assert slider.bounding_box()["width"] > 90

    before = points(notebook)
    explorer.select_point()
    x, y = explorer.select_point()
    top = explorer.part("stage").bounding_box()["y"]
    swipe(notebook.page, x, y, 0, -30)
    expect(explorer.part("formulas")).not_to_contain_text("(−1.80, 1.10)")
    assert explorer.part("stage").bounding_box()["y"] == top
    moved = points(notebook)
    corner = explorer.part("pad").bounding_box()
    assert scrolls(explorer, corner["x"] + corner["width"] - 8, corner["y"] + corner["height"] - 8)
    assert points(notebook) == moved != before


def swipe(page, x, y, across, down):
    screen = page.context.new_cdp_session(page)
    for kind, share in [("Start", 0), *(("Move", k / 6) for k in range(1, 7)), ("End", None)]:
        fingers = [] if share is None else [{"x": x + share * across, "y": y + share * down}]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
        page.wait_for_timeout(30)
