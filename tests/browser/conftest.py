from contextlib import ExitStack

import pytest

from tests.browser.lab import CHROMIUM, Lab, chromium, missing


@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        missing("Chromium is not on PATH. Install it, or set CHROMIUM to its path.")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def lab(browser, tmp_path_factory):
    with Lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture
def run(lab, browser):
    """Open a new notebook with these cells, numbered from 1, and run it."""
    with ExitStack() as stack:

        def run(*sources, **options):
            return stack.enter_context(lab.open(browser, lab.write(*sources), **options)).run_all()

        yield run


@pytest.fixture(scope="package")
def axe(request):
    script = request.config.rootpath / "tests/browser/node_modules/axe-core/axe.min.js"
    if not script.exists():
        missing("axe-core is not installed. Run: npm install --prefix tests/browser")
    return script
