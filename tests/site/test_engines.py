"""One live figure in Firefox, and in Safari's engine."""

from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.engines import engine  # noqa: F401
from tests.site.hosts import Compressing, hosted

ROOT = "document.querySelector('.kdd-live')?.shadowRoot"


def test_the_front_pages_figure_follows_its_slider_and_its_code(site, engine):  # noqa: F811
    def once(script):
        return WebDriverWait(engine, 90).until(lambda _: engine.execute_script(f"return {script}"))

    formulas = f"{ROOT}.querySelector('.kdd-formulas').textContent"
    with hosted(site.folder, Compressing) as host:
        engine.get(host.url)
        slider = once(f"{ROOT}?.querySelector('[type=range]')")
    assert next(path for path in host.asked if "asm.wasm" in path).endswith(".wasm")
    slider.send_keys(Keys.END)
    once(f"{formulas}.includes('At 35 °C')")
    once("document.querySelector('#cell-picture summary')").click()
    editor = once("document.querySelector('#cell-picture textarea')")
    editor.send_keys(Keys.CONTROL, Keys.END)
    editor.send_keys(".set(tomorrow=12)", Keys.SHIFT, Keys.ENTER)
    once(f"{ROOT}?.querySelector('.kdd-formulas').textContent.includes('At 12 °C')")
