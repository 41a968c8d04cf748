"""What a visitor does on a page, with real keys and a real pointer."""

import json
from pathlib import Path

from playwright.sync_api import expect

#: What Chromium held, copied and downloaded after a visit to the site of that release.
LAST_RELEASE = Path(__file__).with_name("saved_by_0_2_0")
SAVED = json.loads((LAST_RELEASE / "browser.json").read_bytes())
NEXT_REFRESH = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def with_saved_records(page):
    records = json.dumps(SAVED["storage"])
    page.add_init_script(f"sessionStorage.filled ??= Object.assign(localStorage, {records})")


def without_python(page):
    page.context.route("**/python/*.bin*", lambda route: route.abort())


class Visit:
    def __init__(self, page):
        self.page, self.errors, self.requests = page, [], []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))

    def ready(self):
        """Wait until Python has run the page, and every figure answers."""
        expect(self.page.locator("#status")).to_have_text("Python is ready", timeout=60_000)
        expect(self.page.locator("figure:not(:has(.kdd-live))")).to_have_count(0, timeout=60_000)
        return self

    def cell(self, name):
        return self.page.locator(f"#cell-{name}") if isinstance(name, str) else name

    def editor(self, name):
        return self.cell(name).locator("textarea")

    def outputs(self, name):
        return self.cell(name).locator(".outputs")

    def formulas(self, name):
        return self.cell(name).locator(".kdd-formulas")

    def number(self, name, label):
        return self.cell(name).get_by_label(f"{label}, as a number", exact=True)

    def write(self, name, text):
        if (fold := self.cell(name).locator(".fold:not([open]) > summary")).count():
            fold.click()
        self.editor(name).focus()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(text)

    def run(self, name, text):
        self.write(name, text)
        self.page.keyboard.press("Shift+Enter")

    def settled(self):
        """Wait until every Run that was pressed has ended."""
        expect(self.page.locator(".cell[aria-busy]")).to_have_count(0, timeout=60_000)
        return self

    def type_number(self, name, label, value):
        self.number(name, label).fill(value)
        self.page.keyboard.press("Enter")

    def download(self):
        with self.page.expect_download() as download:
            self.press("Download")
        return download.value

    def texts(self, selector=".cell"):
        areas = self.page.locator(f"{selector} textarea")
        return areas.evaluate_all("all => all.map((area) => area.value)")

    def share(self, label, name):
        """The text that a figure's Share gives."""
        self.press("Share", name)
        self.press(label, name)
        text = self.cell(name).get_by_label("Text to copy").input_value()
        self.press("Share", name)
        return text

    def press(self, label, name=None):
        within = self.cell(name) if name else self.page
        within.get_by_role("button", name=label, exact=True).click()

    def saved_as_run(self, text):
        """Wait until the page knows that `text` runs to its end."""
        has = "text => Object.values(localStorage).some((r) => JSON.parse(r).ran === text)"
        self.page.wait_for_function(has, arg=text)

    def drag_a_point(self, name):
        """Drag the first thing that the pointer can take hold of."""
        pad = self.cell(name).locator(".kdd-pad")
        pad.scroll_into_view_if_needed()
        x, y = pad.evaluate(FIND_POINT)
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + 40, y + 30, steps=4)
        self.page.mouse.up()


FIND_POINT = """(pad) => {
  const { left, top, right, bottom } = pad.getBoundingClientRect();
  for (let clientX = left; clientX < right; clientX += 6) {
    for (let clientY = top; clientY < bottom; clientY += 6) {
      pad.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
      if (pad.style.cursor === "grab") return [clientX + 4, clientY + 2];
    }
  }
}"""
