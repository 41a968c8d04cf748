import nbformat
from playwright.sync_api import expect

from tests.browser.lab import NOTEBOOK
from tests.site.cued import CELLS

KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
PLACES = {cell.id: index for index, cell in enumerate(CELLS)}
COUNT_BUSY = f"""window.busy = 0;
void {NOTEBOOK}.sessionContext.statusChanged.connect((_, now) => (busy += now === "busy"))"""


def test_a_cue_moves_the_figure_under_its_heading_and_brings_it_into_view(lab, browser):
    nbformat.write(nbformat.v4.new_notebook(cells=CELLS, metadata=KERNEL), lab.folder / "c.ipynb")
    with lab.open(browser, "c.ipynb") as notebook:
        page = notebook.run_all().page
        turn, training, line = (notebook.live(PLACES[id]) for id in ("turn", "training", "line"))
        notebook.cell(0).get_by_role("link", name="a first line").press("Enter")
        line.expect_reading("b", "5")

        page.evaluate(COUNT_BUSY)
        line.sweep("w", steps=5)
        line.expect_reading("w", line.slider("w").get_attribute("max"))
        assert page.evaluate("busy") < 3

        third = notebook.cell(PLACES["far"]).get_by_role("link", name="Third")
        third.evaluate("(link) => link.scrollIntoView({ block: 'center' })")
        expect(line.part("picture")).not_to_be_in_viewport()
        third.dblclick()
        line.expect_reading("w", "3")
        expect(third).to_have_attribute("aria-current", "true")
        expect(third).to_be_in_viewport(ratio=1)
        expect(line.part("picture")).to_be_in_viewport(ratio=0.99)
        page.keyboard.press("Escape")
        expect(line.button("Close")).to_be_hidden()

        notebook.cell(PLACES["after"]).get_by_role("link", name="Play a little").click()
        training.expect_reading("update", "5")
        expect(turn.root.locator(".kdd-steps [type=text]")).to_have_value("0")
        expect(training.part("stage")).to_have_css("background-color", "rgb(255, 255, 255)")
        notebook.set_theme("JupyterLab Dark")
        expect(training.part("stage")).to_have_css("background-color", "rgb(21, 24, 28)")
        notebook.set_theme("JupyterLab Light")
        notebook.cell(PLACES["edit"]).get_by_role("link", name="Change the rule").click()
        expect(page.locator(".cm-content:focus")).to_contain_text("def update")
        expect(page.locator(".cm-content:focus")).to_be_in_viewport()
