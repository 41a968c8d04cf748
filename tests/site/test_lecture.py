"""Give the whole lecture with a clicker: from a file, and as people do."""

import random
import re

import pytest
from playwright.sync_api import expect

from tests.notebooks.test_lecture_content import SLIDES, presses
from tests.site.test_deck import as_file, drawn, keys, slide

# On these slides further experiments follow the press that the question is about.
ASKED_ABOUT = {"squares": 1, "descent": 1, "boundary": 1}
# How far the slide overflows, and its smallest text outside and inside a picture.
MEASURE = """(slide) => {
  const smallest = { text: Infinity, label: Infinity };
  const walk = (root) => {
    for (const element of root.querySelectorAll("*")) {
      if (element.shadowRoot) walk(element.shadowRoot);
      const hasText = [...element.childNodes].some((node) => node.data?.trim());
      const exempt = element.closest("mjx-container, sub, sup, tspan, .kdd-speech, style");
      if (!hasText || exempt || !element.checkVisibility()) continue;
      const size = parseFloat(getComputedStyle(element).fontSize);
      const turned = element.getScreenCTM?.();
      const scale = turned && Math.hypot(turned.a, turned.b);
      if (scale) smallest.label = Math.min(smallest.label, size * scale);
      else smallest.text = Math.min(smallest.text, size);
    }
  };
  walk(slide);
  return { ...smallest, overflow: slide.scrollHeight - 720 };
}"""
# The position, and all that its figure shows: the marks, the words and the controls.
SHOWN = """() => {
  const place = document.querySelectorAll("section.present .visible").length;
  const view = document.querySelector("section.present figure > div > div")?.shadowRoot;
  const parts = view?.querySelectorAll(".kdd-picture svg, .kdd-room > *, input, select, button");
  const shown = [...(parts ?? [])].map((part) => part.value || part.innerHTML);
  return [document.querySelector("section.present").dataset.cell, place, ...shown].join("\\n");
}"""


@pytest.mark.thorough
def test_as_a_file_each_press_shows_its_numbers_and_print_shows_the_results(visit, site):
    talk, results = as_file(visit, site, "lecture.html"), {}
    expect(slide(talk).locator(".course-name")).to_have_text("Learning a line from data")
    for name in SLIDES:
        expect(slide(talk).locator(f"#cell-{name}")).to_be_visible()
        fragments = slide(talk).locator(".fragment").count()
        for press, figure in enumerate(presses(name)):
            formulas = "\n".join(figure.frame().formulas)
            assert talk.formulas(f"{name}-figure").text_content() == formulas
            if press <= ASKED_ABOUT.get(name, press):
                results[name] = formulas
            size = slide(talk).evaluate(MEASURE)
            assert size["overflow"] <= 1 and size["text"] >= 24 and size["label"] >= 17, name
            keys(talk, "PageDown")
            fragments -= 1
        keys(talk, *["PageDown"] * (fragments + 1))
    expect(talk.page.locator(".error")).to_have_count(0)

    talk = as_file(visit, site, "lecture.html#/3")
    talk.page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert {name: talk.formulas(f"{name}-figure").text_content() for name in results} == results
    pages = re.findall(rb"/Type /Page\b", talk.page.pdf(prefer_css_page_size=True))
    assert len(pages) == len(SLIDES)
    talk.page.emulate_media(media="print")
    expect(talk.page.locator(".slide-count:visible")).to_have_count(len(SLIDES))
    expect(talk.page.locator(".kdd-picture:visible")).to_have_count(len(results))
    expect(talk.page.locator(".verdict:visible")).to_have_count(6)
    # Its words are white, and a printer leaves out backgrounds unless it is told.
    unreached = talk.page.locator(".vote .right").last
    expect(unreached).to_have_css("color", "rgb(255, 255, 255)")
    expect(unreached).to_have_css("print-color-adjust", "exact")


@pytest.mark.thorough
def test_random_presses_and_reloads_always_end_on_the_positions_picture(visit, site):
    copy, stills = as_file(visit, site, "lecture.html"), []
    while (shown := copy.page.evaluate(SHOWN)) not in stills:
        stills.append(shown)
        keys(copy, "PageDown")

    talk, chance, position = visit("lecture.html").ready(), random.Random(0), 0
    reloads = sorted(chance.sample(range(len(stills) - 1), 2))
    while position < len(stills) - 1:
        for _ in range(chance.randint(1, 4)):
            # At once, or in the middle of an animation.
            talk.page.wait_for_timeout(chance.choice([0, 0, 40, 250]))
            step = chance.choice([1, 1, 1, 1, -1])
            keys(talk, "PageDown" if step > 0 else "PageUp")
            position = min(max(position + step, 0), len(stills) - 1)
        if reloads and position >= reloads[0]:
            reloads.pop(0)
            talk.page.reload()
            assert drawn(talk).page.evaluate(SHOWN) == stills[position]
        talk.ready().page.wait_for_function(
            f"(still) => ({SHOWN})() === still", arg=stills[position], polling=100
        )


def test_a_press_plays_its_run_and_an_early_one_does_not_give_xor_away(visit):
    talk = visit(f"lecture.html#/{list(SLIDES).index('training') + 1}").ready()
    keys(talk, "PageDown")
    pause = slide(talk).get_by_role("button", name="Pause")
    expect(pause).to_be_visible()
    keys(talk, "PageDown", "PageDown")
    expect(talk.ready().number("xor-figure", "update")).to_have_value("0")
    expect(pause).to_have_count(0)

    keys(talk, *["PageUp"] * 5)
    rule = talk.editor("subtraction-rule").input_value()
    talk.run("subtraction-rule", rule.replace("w + eta", "w - eta"))
    notes = talk.cell("subtraction-figure").locator(".kdd-notes")
    expect(notes).to_contain_text("corrected no mistake")
    expect(notes).to_be_hidden()
    talk.press("More", "subtraction-figure")
    expect(notes).to_be_visible()
