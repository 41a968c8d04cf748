import pytest
from playwright.sync_api import expect

from tests.browser.lab import NOTEBOOK, Explorer, centre
from tests.notebooks.lessons import LESSONS

pytestmark = pytest.mark.parametrize("lesson", [path.name for path in LESSONS])


def test_every_explorer_follows_its_sliders(lab, browser, lesson):
    with lab.open(browser, lesson) as notebook:
        for index, _ in notebook.run_all().explorer_cells():
            explorer = notebook.explorer(index)
            expect(notebook.cell(index).locator(".kdd-still")).to_be_hidden()
            for handle in explorer.root.get_by_role("slider").all()[-1:]:
                with explorer.changes():
                    explorer.drag(centre(handle), explorer.track_of(handle)[1])
            expect(explorer.part("error")).to_be_empty()


def test_axe_finds_nothing_serious(lab, browser, axe, lesson):
    with lab.open(browser, lesson) as notebook:
        notebook.run_all().page.add_script_tag(path=axe)
        for theme in ["JupyterLab Dark", "JupyterLab Light"]:
            notebook.set_theme(theme)
            last = notebook.page.evaluate(f"{NOTEBOOK}.content.widgets.length - 1")
            for index in [*dict(notebook.explorer_cells()), last]:
                part = notebook.cell(index).locator(".kdd-explorer, .kdd-picker")
                expect(part).to_be_visible()
                report = part.evaluate("(part) => axe.run(part)")
                assert report["passes"]
                assert not [
                    (found["id"], found["nodes"][0]["html"])
                    for found in report["violations"]
                    if found["impact"] in ("serious", "critical")
                ]


SLIDE = """() => {
    const cells = [...document.querySelectorAll(".jp-Cell")].filter((cell) => cell.offsetHeight);
    return {
        text: cells[0].innerText.slice(0, 60),
        bottom: Math.max(...cells.map((cell) => cell.getBoundingClientRect().bottom)),
        top: Math.min(...cells.map((cell) => cell.getBoundingClientRect().top)),
    };
}"""


def test_slides_fit_the_screen_and_stay_live(lab, browser, lesson):
    with lab.open(browser, lesson) as notebook:
        page, live = notebook.run_all().page, 0
        explorers = len(notebook.explorer_cells())
        for _ in notebook.slides():
            if page.locator(".kdd-explorer:visible").count():
                explorer, live = Explorer(page, page.locator(".kdd-explorer:visible")), live + 1
                for handle in explorer.root.get_by_role("slider").all()[-1:]:
                    explorer.drag(centre(handle), explorer.track_of(handle)[1])
                    expect(handle).to_be_focused()
                    # The arrow key must reach the slider, and not turn the slide.
                    before = handle.get_attribute("aria-valuenow")
                    page.keyboard.press("ArrowLeft")
                    expect(handle).not_to_have_attribute("aria-valuenow", before)
                    expect(explorer.root).to_be_visible()
            page.evaluate("document.querySelectorAll('details').forEach((d) => (d.open = true))")
            slide = page.evaluate(SLIDE)
            assert slide["top"] >= 0 and slide["bottom"] <= 720, slide
        assert live == explorers
