"""The plain matplotlib cell that students copy, in JupyterLab."""

from playwright.sync_api import expect

from tests.browser.lab import CHROMIUM, Lab, chromium, missing
from tests.notebooks.lessons import is_bridge, lesson

# What the cell looks like at each frame: its height, and whether each picture has loaded.
WATCH = """(cell) => {
    const seen = new Set();
    const look = () => {
        const pictures = [...cell.querySelectorAll("img")].map((img) => img.naturalWidth > 0);
        seen.add(`${cell.offsetHeight} ${pictures}`);
        requestAnimationFrame(look);
    };
    look();
    return seen;
}"""


def test_each_slider_redraws_one_picture_that_never_blinks(tmp_path):
    if not CHROMIUM:
        missing("Chromium is not on PATH. Install it, or set CHROMIUM to its path.")
    sources = [next(filter(is_bridge, lesson(number).cells)).source for number in (1, 2, 3)]
    with (
        chromium() as browser,
        Lab(tmp_path) as lab,
        lab.open(browser, lab.write("sigmoid = kdd.sigmoid", *sources)) as notebook,
    ):
        notebook.run(0)
        notebook.run(1)
        for index in (2, 3, 4):
            notebook.run(index)
            cell = notebook.cell(index)
            expect(cell.get_by_role("slider")).to_have_count(2)
            seen = cell.evaluate_handle(WATCH)
            for slider in cell.get_by_role("slider").all() * 3:
                before = cell.locator("img").get_attribute("src")
                slider.press("ArrowRight")
                expect(cell.locator("img")).not_to_have_attribute("src", before)
            (look,) = seen.evaluate("(seen) => [...seen]")
            assert look.endswith(" true")
