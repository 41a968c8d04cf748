import json
import re
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from tests.site.notebooks import FLIPPED
from tests.site.test_pages import LESSONS, hold_python, release_python
from tests.site.visitor import NEXT_REFRESH, without_python

TO_READING_LINE = "(it) => scrollBy(0, it.getBoundingClientRect().top - 0.4 * innerHeight)"
#: A scroll event comes with the next refresh.
SECTION_HEIGHTS = "[...document.querySelectorAll('section')].map((it) => it.offsetHeight)"
MARKS = "(picture) => picture.innerHTML"
IS_GLIDING = """async (cue) => {
  const picture = document.querySelector("figure > div:last-child > div").shadowRoot
    .querySelector(".kdd-picture");
  cue.click();
  const first = picture.innerHTML;
  await new Promise((resolve) => setTimeout(resolve, 500));
  return first !== picture.innerHTML;
}"""


def cue(visit, words):
    return visit.page.get_by_role("link", name=words)


def scroll_to(visit, words):
    cue(visit, words).evaluate(TO_READING_LINE)
    visit.page.evaluate(NEXT_REFRESH)


def test_cues_move_a_pinned_figure_and_only_its_experiment_reveals_a_predict(visit):
    held = []
    cued = visit("cued.html", before=lambda page: hold_python(page, held))
    page, picture = cued.page, cued.cell("line").locator(".kdd-picture")
    expect(page.locator("body.drawn")).to_be_attached()
    assert picture.bounding_box()["height"] > 400
    assert cue(cued, "a first line").evaluate(IS_GLIDING)
    expect(cued.formulas("line")).to_contain_text("40")
    expect(cue(cued, "a first line")).to_have_attribute("aria-current", "true")
    scroll_to(cued, "Second")
    expect(cued.number("line", "w")).to_have_value("2")
    page.wait_for_timeout(500)
    still, box = picture.evaluate(MARKS), picture.bounding_box()
    release_python(page, held)
    expect(cued.ready().number("line", "w")).to_have_value("2")
    assert (picture.evaluate(MARKS), picture.bounding_box()) == (still, box)

    scroll_to(cued, "Third")
    expect(cued.number("line", "w")).to_have_value("3")
    expect(cued.number("line", "b")).to_have_value("10")
    cued.type_number("line", "w", "0.5")
    expect(page.locator("[aria-current]")).to_have_count(0)
    scroll_to(cued, "Second")
    expect(cued.number("line", "w")).to_have_value("0.5")
    cue(cued, "Second").press("Enter")
    expect(cued.number("line", "w")).to_have_value("2")
    assert "#" not in page.url

    predict, gap = cued.cell("overlap").locator(".predict"), cued.number("training", "gap")
    scroll_to(cued, "Let the classes overlap")
    predict.get_by_text("A. Nothing.").click()
    cued.press("Play", "training")
    expect(cued.cell("training").get_by_role("button", name="Play")).to_be_visible()
    expect(gap).to_have_value("0.5")
    page.wait_for_timeout(1500)
    expect(predict).to_have_attribute("data-stage", "chosen")
    cued.type_number("training", "gap", "-1.2")
    expect(predict).to_have_attribute("data-stage", "revealed")
    cue(cued, "Play a little").click()
    expect(gap).to_have_value("−1")
    expect(cued.cell("training").locator(".kdd-steps [type=text]")).to_have_value("5")

    predict = cued.cell("edit").locator(".predict")
    predict.get_by_text("B. Something.").click()
    cued.press("Show me", "edit")
    expect(cued.editor("rule")).to_be_focused()
    assert "return" in cued.editor("rule").evaluate("(it) => it.value.slice(0, it.selectionStart)")
    cued.run("rule", FLIPPED)
    cued.press("Show me the next step", "edit")
    expect(predict).to_have_attribute("data-stage", "revealed")

    cue(cued, "From above").click()
    expect(cued.number("bowl", "tilt")).to_have_value("90")
    expect(cue(cued, "From above")).to_have_attribute("aria-current", "true")
    assert '"tilt":90' in unquote(cued.share("Copy link", "bowl"))

    cued.run("own", "kdd.explore.line()")
    expect(cued.formulas("own")).to_be_visible()
    expect(cued.cell("own").get_by_role("button", name="Share")).to_have_count(0)


def test_reading_on_does_not_undo_a_cue_that_was_pressed_further_down(visit):
    reader = visit("cued.html", before=without_python, reduced_motion="reduce")
    expect(reader.page.locator("body.drawn")).to_be_attached()
    # In a tall window a student can press this cue before "Second" has reached the reading line.
    cue(reader, "Third").dispatch_event("click")
    expect(cue(reader, "Third")).to_have_attribute("aria-current", "true")
    scroll_to(reader, "Second")
    reader.page.wait_for_timeout(500)
    expect(reader.number("line", "w")).to_have_value("3")
    scroll_to(reader, "Third")
    scroll_to(reader, "Second")
    expect(reader.number("line", "w")).to_have_value("2")


def test_on_a_phone_the_figure_comes_to_the_cue(visit):
    options = {"has_touch": True, "color_scheme": "dark", "reduced_motion": "reduce"}
    phone = visit("cued.html", size=(390, 760), before=without_python, **options)
    page, picture = phone.page, phone.cell("line").locator(".kdd-picture")
    page.get_by_role("button", name="Close").click()
    assert not cue(phone, "a first line").evaluate(IS_GLIDING)
    assert not re.search('(fill|stroke)="#(111111|222222)"', picture.evaluate(MARKS))
    scroll_to(phone, "Third")
    expect(phone.number("line", "w")).to_have_value("1")
    place = cue(phone, "Third").bounding_box()
    cue(phone, "Third").tap()
    expect(phone.number("line", "w")).to_have_value("3")
    expect(picture).to_be_in_viewport(ratio=1)
    assert cue(phone, "Third").bounding_box() == pytest.approx(place, abs=1)
    assert phone.cell("line").locator(".kdd-all").bounding_box()["y"] > place["y"] + place["height"]
    phone.press("Close", "line")
    expect(picture).not_to_be_in_viewport()

    page.set_viewport_size({"width": 390, "height": 400})
    cue(phone, "Third").evaluate("(it) => it.scrollIntoView({ block: 'center' })")
    cue(phone, "Third").tap()
    expect(picture).to_be_in_viewport(ratio=0.99)
    link = cue(phone, "Third").bounding_box()
    figure = phone.cell("line").locator(".kdd-all").bounding_box()
    assert figure["y"] + figure["height"] < link["y"] < 400 - link["height"]
    phone.press("Close", "line")
    page.set_viewport_size({"width": 390, "height": 760})

    predict = phone.cell("overlap").locator(".predict")
    predict.get_by_text("B. Something.").tap()
    phone.press("Show me", "overlap")
    expect(predict).to_have_attribute("data-stage", "revealed")
    [(key, note)] = page.evaluate("Object.entries(localStorage)")
    assert json.loads(note) == {"choice": "B. Something.", "revealed": True, "right": True}
    for saved in ({"choice": "B. Other words."}, {"choice": "B. Something.", "right": False}):
        page.evaluate("([key, note]) => localStorage.setItem(key, note)", [key, json.dumps(saved)])
        page.reload()
        expect(page.locator("body.drawn")).to_be_attached()
        assert not page.locator(".picked").count() and not page.evaluate("localStorage.length")


@pytest.mark.parametrize("lesson", LESSONS)
def test_cues_that_fire_while_a_lesson_is_read_do_not_move_its_text(visit, lesson):
    reader = visit(lesson, before=without_python)
    page = reader.page
    expect(page.locator("body.drawn")).to_be_attached()
    heights = page.evaluate(SECTION_HEIGHTS)
    first = page.locator(".kdd-picture").evaluate_all(f"all => all.map({MARKS})")
    for link in page.locator(".kdd-cue:visible").all():
        link.evaluate(TO_READING_LINE)
        page.evaluate(NEXT_REFRESH)
    assert page.locator(".kdd-picture").evaluate_all(f"all => all.map({MARKS})") != first
    assert page.evaluate(SECTION_HEIGHTS) == pytest.approx(heights, abs=2)
