"""The file chooser in JupyterLab."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import NOTEBOOK

MARKS = "Marks\n\nStudent,1,2,3,Total\nAnn,4,5,6,15\nBo,5,3,1,9\nCy,2,2,4,8\nMax,5,5,6,15\n"


def choose(cell, path, content):
    path.write_text(content)
    expect(cell.get_by_label("Your file")).to_be_enabled()
    cell.get_by_label("Your file").set_input_files(path)


def menu(cell, label):
    return cell.get_by_role("combobox", name=label, exact=True)


def test_from_a_question_to_a_picture_that_outlasts_a_reload(run, tmp_path):
    notebook = run("chooser = kdd.explore.own_data('linear'); chooser")
    cell = notebook.cell(1)
    choose(cell, tmp_path / "marks.csv", MARKS)
    cell.get_by_role("button", name="it holds the names").click()
    menu(cell, "x").select_option("1")
    menu(cell, "y").select_option("Total")
    expect(cell.get_by_text("3 rows are used")).to_be_visible()
    cell.get_by_role("listitem").filter(has_text="row 7").get_by_role("button").click()
    expect(cell.get_by_text("4 rows are used")).to_be_visible()
    # In JupyterLab, this key cuts the cell.
    notebook.page.keyboard.press("x")
    step = cell.get_by_role("slider", name="step", exact=True)
    step.press("Home")
    step.press("ArrowRight")
    expect(cell.get_by_role("img", name="After step 1 ")).to_be_visible()
    assert notebook.evaluate("chooser.explorer.data.y.tolist()") == [15, 9, 8, 15]

    notebook.reload()
    cell = notebook.cell(1)
    expect(menu(cell, "y")).to_have_value("Total")
    expect(cell.get_by_role("img", name="After step 1 ")).to_be_visible()
    notebook.command("application:toggle-left-area")
    notebook.page.set_viewport_size({"width": 390, "height": 800})
    form = cell.locator(".kdd-all").first
    expect(form).to_be_visible()
    notebook.page.wait_for_function(
        "(form) => form.scrollWidth <= form.clientWidth", arg=form.element_handle()
    )


@pytest.mark.thorough
def test_silence_and_a_restart_say_what_to_do(run, tmp_path):
    notebook = run("kdd.explore.own_data('linear')")
    cell = notebook.cell(1)
    choose(cell, tmp_path / "own.csv", "a,b\n1,2\n3,5\n4,9\n")
    menu(cell, "x").select_option("a")
    message = cell.locator(".kdd-message")
    expect(message).to_contain_text("Pick x and y")
    slow = "from kddlib.explore.chooser.reading import Reading; import time; read = Reading.read;"
    slow += "Reading.read = lambda self: time.sleep(3) or read(self)"
    notebook.evaluate(f"exec({slow!r}, globals())")
    menu(cell, "y").select_option("b")
    expect(message).to_contain_text("Waiting for the kernel")
    expect(message).to_have_text("own.csv: 3 rows are used.")

    notebook.page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
    expect(message).to_contain_text("Choose Run ▸ Run All Cells")
    menu(cell, "x").select_option("b")
    expect(message).to_contain_text("Choose Run ▸ Run All Cells")
    notebook.wait_until_idle()
    notebook.run_all()
    choose(notebook.cell(1), tmp_path / "own.csv", "a,b\n1,2\n3,5\n")
    expect(notebook.cell(1).get_by_text("own.csv has 2 rows")).to_be_visible()


def test_large_files(run, tmp_path):
    notebook, name = run("chooser = kdd.explore.own_data('linear'); chooser"), "<b>cost</b> $x^2$"
    cell = notebook.cell(1)
    # This is more than one websocket message may hold.
    rows = (f"{k};{2 * k + 3},5;{'-' * 6000}\n" for k in range(2000))
    choose(cell, tmp_path / "wide.csv", f"{name};price;notes\n{''.join(rows)}")
    expect(cell.get_by_role("columnheader", name=name)).to_be_visible()
    menu(cell, "x").select_option(name)
    menu(cell, "y").select_option("price")
    expect(cell.get_by_text("least squares gives w = 2, b = 3.5")).to_have_count(1)

    choose(cell, tmp_path / "big.csv", "1,2\n" * 13_000_000)
    expect(cell.get_by_role("alert")).to_contain_text("big.csv is 52 MB, and the limit is 50 MB")
    expect(cell.locator(".kdd-picture")).to_have_count(0)
    assert notebook.evaluate("chooser.data is None")
