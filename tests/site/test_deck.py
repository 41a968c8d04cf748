import re

from playwright.sync_api import expect

from tests.site.notebooks import FLIPPED

# How far the slide overflows, and its smallest text outside and inside a picture.
MEASURE = """(slide) => {
  const smallest = { text: Infinity, label: Infinity };
  const walk = (root) => {
    for (const element of root.querySelectorAll("*")) {
      if (element.shadowRoot) walk(element.shadowRoot);
      const hasText = [...element.childNodes].some((node) => node.data?.trim());
      // A formula's own subscripts are smaller, and so are some labels' in a picture.
      const exempt = element.closest(".katex, sub, sup, tspan, .kdd-speech, style");
      if (!hasText || exempt || !element.checkVisibility()) continue;
      const size = parseFloat(getComputedStyle(element).fontSize);
      const turned = element.getScreenCTM?.();
      const scale = turned && Math.hypot(turned.a, turned.b);
      if (scale) smallest.label = Math.min(smallest.label, size * scale);
      else smallest.text = Math.min(smallest.text, size);
      if (!scale && size < 24) smallest.where = element.outerHTML.slice(0, 80);
    }
  };
  walk(slide);
  const wide = [slide, ...slide.querySelectorAll(".katex-display")];
  const across = Math.max(...wide.map((each) => each.scrollWidth - each.clientWidth));
  return { ...smallest, overflow: Math.max(slide.scrollHeight - 720, across) };
}"""


def slide(talk):
    return talk.page.locator("section.present")


def keys(talk, *names):
    for name in names:
        talk.page.keyboard.press(name)


def test_a_clicker_plays_experiments_and_answers_and_takes_them_back(visit):
    talk = visit("talk.html").ready()
    eta, step = talk.number("first", "η"), talk.number("first", "update")
    keys(talk, "PageDown")
    expect(eta).to_have_value("0.4")
    expect(talk.editor("first")).to_be_hidden()
    keys(talk, "PageDown")
    # A later slide has a `figure` too.
    expect(eta).to_have_value("1")
    expect(step).to_have_value("1")
    expect(slide(talk).locator("figure")).to_have_count(1)
    expect(talk.cell("answer")).to_be_hidden()
    keys(talk, "PageDown")
    expect(talk.cell("answer")).to_be_visible()
    keys(talk, "PageUp", "PageUp")
    expect(eta).to_have_value("0.4")
    expect(step).to_have_value("0")

    keys(talk, *["PageDown"] * 4)
    expect(talk.number("second", "update")).to_have_value("2")
    keys(talk, "PageUp")
    expect(talk.number("second", "update")).to_have_value("0")
    talk.page.reload()
    keys(talk.ready(), "PageUp")
    expect(eta).to_have_value("1")


def test_the_clickers_keys_work_after_any_control_is_touched(visit):
    talk = visit("talk.html#/2").ready()
    figure, experiment = talk.cell("first"), talk.cell("experiment")
    controls = figure.locator(":is(input, select, button, .kdd-pad):visible").all()
    assert len(controls) > 3
    for control in controls[:7]:
        for forward, back in [("PageDown", "PageUp"), ("ArrowRight", "ArrowLeft")]:
            control.click()
            keys(talk, forward)
            expect(experiment).to_have_class(re.compile("visible"))
            keys(talk, back)
            expect(experiment).not_to_have_class(re.compile("visible"))


def test_the_rule_is_edited_on_its_slide(visit):
    talk = visit("talk.html#/2").ready()
    keys(talk, "PageDown")
    expect(talk.number("first", "update")).to_have_value("1")
    talk.page.wait_for_timeout(1000)
    before = talk.formulas("first").text_content()
    talk.write("rule", FLIPPED)
    keys(talk, "ArrowLeft", "ArrowRight", "Space", "Shift+Enter")
    expect(talk.formulas("first")).not_to_have_text(before)
    expect(talk.editor("rule")).to_have_value(f"{FLIPPED} ")
    expect(talk.number("first", "η")).to_have_value("1")
    keys(talk, "ArrowRight")
    expect(talk.cell("answer")).to_be_visible()


def test_every_slide_fits_is_readable_and_prints(visit):
    talk = visit("talk.html").ready()
    page, faults = talk.page, []
    count = page.locator(".slides > section").count()
    for number in range(1, count + 1):
        for _ in range(slide(talk).locator(".fragment").count()):
            keys(talk, "PageDown")
        page.wait_for_timeout(150)
        size = slide(talk).evaluate(MEASURE)
        if size["overflow"] > 1 or size["text"] < 24 or size["label"] < 18:
            faults.append((number, size))
        keys(talk, "PageDown")
    assert faults == []
    assert not page.locator(".error").count()
    assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == count
    page.emulate_media(media="print")
    for picture in page.locator(".cell:not(.skip) .kdd-picture").all():
        expect(picture).to_be_visible()


def test_the_speakers_view_opens_on_the_same_slide_and_shows_its_notes(visit):
    talk = visit("talk.html#/2").ready()
    with talk.page.expect_popup() as speaker:
        keys(talk, "s")
    preview = speaker.value.frame_locator("#current-slide iframe")
    expect(preview.locator("section.present")).to_contain_text("Which way")
    expect(slide(talk)).to_contain_text("Which way")
    speaker.value.keyboard.press("PageUp")
    expect(slide(talk)).to_contain_text("A talk")
    expect(speaker.value.locator(".speaker-controls-notes")).to_contain_text("Say hello.")
