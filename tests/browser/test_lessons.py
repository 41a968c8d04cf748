import pytest
from playwright.sync_api import expect

from tests.notebooks.lessons import LESSONS

pytestmark = pytest.mark.thorough


@pytest.fixture(scope="module", params=[path.name for path in LESSONS])
def notebook(request, lab, browser):
    """Shared, since opening and running a lesson takes as long as either check."""
    with lab.open(browser, request.param) as notebook:
        yield notebook.run_all()


# This comes first, to see the figures as they open.
def test_axe_finds_nothing_serious(axe, notebook):
    notebook.page.add_script_tag(path=axe)
    live = [k for k, (_, code) in enumerate(notebook.cells()) if code.startswith("kdd.explore")]
    for theme in ["JupyterLab Dark", "JupyterLab Light"]:
        notebook.set_theme(theme)
        for index in live[::3] + live[-1:]:
            part = notebook.cell(index).locator(".kdd-live")
            expect(part).to_be_visible()
            report = part.evaluate("(part) => axe.run(part)")
            assert report["passes"]
            assert not [
                (found["id"], found["nodes"][0]["html"])
                for found in report["violations"]
                if found["impact"] in ("serious", "critical")
            ]


def test_every_explorer_follows_its_sliders(notebook):
    for index, _ in notebook.explorer_cells():
        explorer = notebook.explorer(index)
        expect(notebook.cell(index).locator(".kdd-still")).to_be_hidden()
        for slider in explorer.root.get_by_role("slider").all()[:1]:
            at_end = slider.evaluate("(slider) => slider.value === slider.max")
            with explorer.changes():
                explorer.sweep(slider.get_attribute("aria-label"), 0 if at_end else 1, steps=5)
        expect(explorer.part("error")).to_be_empty()
