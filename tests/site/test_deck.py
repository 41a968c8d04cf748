"""A lecturer's own deck, its speaker's view and its page."""

import re

import pytest
from playwright.sync_api import expect

from kddtools.site import overflow, pages
from tests.site.notebooks import FLIPPED
from tests.site.talk import write_talk
from tests.site.visitor import without_python

pytestmark = pytest.mark.thorough

PHONE = (390, 760)
VISIBLE = re.compile("visible")


def slide(talk):
    return talk.page.locator("section.present")


def keys(talk, *names):
    for name in names:
        talk.page.keyboard.press(name)


def drawn(talk):
    talk.page.wait_for_selector("body.drawn")
    return talk


def as_file(visit, site, address):
    return drawn(visit(f"{site.folder.as_uri()}/{address}"))


def test_slides_start_where_the_metadata_says(tmp_path):
    _, page, deck = pages.plan([write_talk(tmp_path)], with_lessons=False)
    assert (page.address, deck.address) == ("talk-page.html", "talk.html")
    assert [slide[0]["id"] for slide in deck.slides()][:4] == ["setup", "question", "again", "sums"]


def test_the_build_names_the_slides_that_overflow_and_no_others(site, browser):
    lines = [line for line in site.complaints.splitlines() if "overflow" in line]
    assert lines == ["Slides that overflow in talk.html: 6, 7. Split or shorten each."]


def test_the_build_says_when_it_cannot_look(site, monkeypatch):
    monkeypatch.setattr(overflow, "BROWSERS", ["no-such-browser"])
    assert "was not checked" in overflow.problem(site.folder / "talk.html")


def test_hands_move_a_figure_but_keep_neither_the_keys_nor_the_next_picture(visit):
    talk = visit("talk.html#/2").ready()
    eta, press = talk.number("first", "η"), talk.cell("experiment").locator("..")
    controls = talk.cell("first").locator(":is(input, select, button, .kdd-pad):visible").all()
    assert len(controls) > 3
    for control in controls[:7]:
        for forward, back in [("PageDown", "PageUp"), ("ArrowRight", "ArrowLeft")]:
            talk.ready()
            control.click()
            keys(talk, forward)
            expect(press).to_have_class(VISIBLE)
            keys(talk, back)
            expect(press).not_to_have_class(VISIBLE)
    eta.fill("0.2")
    keys(talk, "Enter")
    talk.drag_a_point("first")
    keys(talk, "PageDown")
    expect(eta).to_have_value("1")
    expect(talk.ready().formulas("first")).to_contain_text("1.00 · (−1.80, 1.10) = (0.40, 2.00)")
    expect(slide(talk).locator("figure")).to_have_count(1)


def test_an_edited_rule_decides_the_picture_until_it_is_reset(visit):
    talk = visit("talk.html#/2/1/0").ready()
    formula = talk.formulas("first")
    talk.write("rule", FLIPPED)
    keys(talk, "ArrowLeft", "ArrowRight", "Space", "Shift+Enter")
    expect(talk.editor("rule")).to_have_value(f"{FLIPPED} ")
    expect(formula).to_contain_text("(4.00, −0.20)")
    keys(talk, "ArrowRight")
    expect(talk.cell("answer")).to_be_visible()
    expect(talk.ready().formulas("first")).to_contain_text("(4.00, −0.20)")
    talk.page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert "(4.00, −0.20)" in formula.text_content()
    talk.run("rule", "def updat(w, x, y, eta): pass")
    expect(talk.cell("first")).to_contain_text("'update' is not defined")
    keys(talk, "PageUp", "PageDown")
    expect(talk.cell("first")).to_contain_text("'update' is not defined")
    talk.press("Reset", "rule")
    expect(formula).to_contain_text("(0.40, 2.00)")
    talk.number("first", "η").fill("0.5")
    keys(talk, "Enter")
    expect(formula).to_contain_text("(1.30, 1.45)")
    talk.run("rule", FLIPPED)
    expect(formula).to_contain_text("(3.10, 0.35)")


def test_a_vote_a_covered_slide_fragments_and_a_plot_work_without_python(visit, site):
    talk = as_file(visit, site, "talk.html#/3")
    reason = slide(talk).locator(".verdict")
    expect(talk.cell("vote").locator("summary")).to_have_text(["A. One", "B. Two"])
    expect(slide(talk).get_by_text("Try it.")).to_be_hidden()
    for cover in "bq":
        keys(talk, cover, "PageDown")
        expect(talk.number("second", "update")).to_have_value("0")
        expect(talk.page.locator(".reveal.paused, #phones:visible")).to_have_count(0)
    keys(talk, "PageDown")
    expect(talk.number("second", "update")).to_have_value("2")
    keys(talk, "PageDown")
    expect(talk.number("second", "η")).to_have_value("1")
    expect(reason).to_be_hidden()
    keys(talk, "PageDown")
    expect(reason).to_have_text("B. Both are on the same point.", use_inner_text=True)
    # The answer stands beside the picture that was asked about.
    expect(talk.number("second", "η")).to_have_value("0.4")
    expect(talk.number("second", "update")).to_have_value("2")

    keys(talk, *["PageDown"] * 3)
    expect(talk.editor("defines")).to_be_visible()
    expect(talk.cell("prints")).to_have_text("42", use_inner_text=True)
    keys(talk, "PageDown", "PageDown")
    expect(talk.cell("plot")).to_have_text("", use_inner_text=True)
    for part in talk.cell("plot").locator("img"), talk.cell("straight"):
        expect(part).to_be_in_viewport(ratio=1)


def test_a_vote_that_is_chosen_opens_on_its_question_and_shows_one_reason(visit, site):
    talk = as_file(visit, site, "talk.html#/4")
    reason, update = talk.page.locator(".verdict"), talk.number("second", "update")

    def from_the_overview():
        keys(talk, "PageDown", "o")
        talk.page.locator("section[data-cell=again]").click()

    def by_number(*first):
        keys(talk, *first, "g")
        expect(talk.page.locator(".jump-to-slide-input")).to_be_focused()
        keys(talk, "3", "Enter")

    keys(talk, "PageUp")
    for go in by_number, lambda: by_number("PageDown"), from_the_overview:
        expect(reason).to_be_visible()
        go()
        expect(update).to_have_value("0")
        expect(update).to_be_visible()
        expect(reason).to_be_hidden()
        keys(talk, *["PageDown"] * 3)
    for option in "B. Two", "A. One":
        talk.cell("vote").get_by_text(option).click()
    expect(slide(talk).locator("details[open] > summary")).to_have_text(["A. One"])
    expect(reason).to_be_hidden()


def test_the_speakers_view_follows_and_leads_also_after_a_reload_of_either(visit, site):
    talk = as_file(visit, site, "talk.html#/2")
    with talk.page.expect_popup() as opened:
        keys(talk, "s")
    speaker = opened.value
    now = speaker.locator("#cell-first").get_by_label("η, as a number")
    ahead = speaker.frame_locator("iframe").locator("#cell-first").get_by_label("η, as a number")
    expect(speaker.locator("#next")).to_have_text("Next press, 1 of 2: Take a long step")
    expect(now).to_have_value("0.4")
    expect(ahead).to_have_value("1")
    keys(talk, "PageDown")
    expect(now).to_have_value("1")
    speaker.reload()
    expect(speaker.locator("#next")).to_have_text("Next press, 2 of 2: the answer")
    talk.page.reload()
    keys(drawn(talk), "PageUp")
    expect(now).to_have_value("0.4")
    speaker.keyboard.press("q")
    expect(talk.page.locator("#phones")).to_be_visible()
    speaker.keyboard.press("PageUp")
    expect(talk.page.locator("#phones")).to_be_hidden()
    speaker.keyboard.press("PageUp")
    expect(slide(talk)).to_contain_text("A talk")
    expect(speaker.locator("#notes")).to_contain_text("Say hello.")
    expect(ahead).to_have_value("0.4")
    keys(talk, *["PageDown"] * 4)
    speaker.locator("#cell-vote").get_by_text("A. One").click()
    expect(talk.cell("vote").get_by_text("One is too few.")).to_be_visible()


@pytest.mark.parametrize("host", ["https://course.example", "http://localhost:8000"])
def test_a_code_leads_to_the_slides_place_unless_the_address_is_local(browser, site, host):
    with browser.new_context(service_workers="block") as context:
        context.route("**", lambda route: route.abort())
        context.route("**/talk.html", lambda route: route.fulfill(path=site.folder / "talk.html"))
        page = context.new_page()
        page.goto(f"{host}/talk.html#/3")
        page.wait_for_selector("body.drawn")
        page.keyboard.press("q")
        published = "example" in host
        words = f"{host}/talk-page.html#cell-again" if published else "Phones cannot reach"
        expect(page.locator("#phones")).to_contain_text(words)
        expect(page.locator("#phones svg")).to_have_count(int(published))


def test_an_upright_phone_gets_the_page_with_buttons_and_folded_answers(visit):
    phone = visit("talk.html#/2", size=PHONE)
    phone.page.wait_for_url("**/talk-page.html#cell-question")
    expect(drawn(phone).cell("question")).to_be_in_viewport()
    for hidden in phone.cell("answer"), phone.cell("aside"), phone.editor("experiment"):
        expect(hidden).to_be_hidden()
    assert "Say hello." not in phone.page.locator("main").text_content()
    phone.press("Take a long step")
    expect(phone.number("first", "η")).to_have_value("1")
    expect(phone.ready().number("first", "η")).to_have_value("1")
    expect(phone.number("second", "update")).to_have_value("0")
    phone.cell("vote").get_by_text("A. One").click()
    phone.page.clock.install()
    phone.press("Go further")
    expect(phone.ready().number("second", "η")).to_have_value("1")
    phone.page.clock.run_for(5000)
    expect(phone.cell("vote").get_by_text("One is too few.")).to_be_hidden()
    phone.press("Try it: play")
    expect(phone.number("second", "update")).to_have_value("2")
    expect(phone.cell("vote").get_by_text("One is too few.")).to_be_visible()
    expect(phone.outputs("prints")).to_be_hidden()
    phone.press("Show what happens", "prints")
    expect(phone.outputs("prints")).to_have_text("42", use_inner_text=True)
    phone.page.get_by_role("link", name="As slides").click()
    expect(slide(drawn(phone))).to_contain_text("A talk")


def test_a_fold_offers_the_answer_only_after_a_question(visit):
    page = drawn(visit("lecture-page.html", size=PHONE, before=without_python)).page
    for words, label in [
        ("about 112 dollars. This", "Show the answer"),
        ("The numerator", "Show more"),
    ]:
        expect(page.locator("details", has_text=words).locator("summary")).to_have_text(label)
