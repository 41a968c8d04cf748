"""Direct manipulation by mouse, touch and keyboard, and the upload."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import NOTEBOOK, centre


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
    explorer.expect_reading("start w₁", "−")


def test_touch(rotation):
    notebook, explorer = rotation
    _, (x, y) = explorer.select_point(), explorer.select_point()
    screen = notebook.page.context.new_cdp_session(notebook.page)
    for kind, up in [("Start", 0), ("Move", 30), ("Move", 60), ("End", None)]:
        fingers = [] if up is None else [{"x": x + 12, "y": y - up}]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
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
    for key in ["Tab", "n", "n", "Shift+ArrowUp", "f", "a", "n", "n", "n", "Delete"]:
        keyboard.press(key)
    expect(explorer.part("speech")).to_contain_text("Update 1")
    rows = points(notebook)
    assert len(rows) == 10 and rows[0][1] > 1.5 and rows[0][2] == 0 and [1.4, 1.7, 1] not in rows
    keyboard.press("z")
    expect(explorer.part("picture")).to_contain_text("x₁₁")
    keyboard.press("r")
    expect(explorer.part("formulas")).to_contain_text("(2.20, 0.90) + 0.40 · (−1.80, 1.10)")
    # A, F and Z are JupyterLab's keys too.
    assert notebook.page.evaluate(f"{NOTEBOOK}.content.widgets.length") == 2


def test_upload(run, tmp_path):
    notebook, name = run("kdd.explore.own_data('linear')"), "<b>cost</b> $x^2$"
    cell, path = notebook.cell(1), tmp_path / "big.csv"
    status = cell.get_by_role("status").first
    path.write_bytes(b"1,2\n" * 13_000_000)
    cell.get_by_label("Your file").set_input_files(path)
    expect(status).to_contain_text("big.csv is 52 MB, and the limit is 50 MB")

    # This is more than one websocket message may hold.
    path = tmp_path / "wide.csv"
    rows = (f"{k};{2 * k + 3},5;{'-' * 6000}\n" for k in range(2000))
    path.write_text(f"{name};price;notes\n{''.join(rows)}")
    cell.get_by_label("Your file").set_input_files(path)
    expect(status).to_contain_text("has 3 columns")
    cell.get_by_label("x", exact=True).select_option(index=1)
    cell.get_by_label("y", exact=True).select_option(index=2)
    expect(status).to_contain_text("w = 2, b = 3.5")
    explorer = notebook.explorer(1)
    for part in (status, explorer.part("picture")):
        expect(part).to_contain_text(name)
    with explorer.changes():
        explorer.drag(
            centre(explorer.slider("step")), explorer.track_of(explorer.slider("step"))[0]
        )
    expect(cell.locator("b, mjx-container")).to_have_count(0)
