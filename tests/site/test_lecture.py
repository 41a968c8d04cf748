"""Give the whole lecture with a clicker."""

from playwright.sync_api import expect

from tests.notebooks.test_lecture_content import SLIDES, presses, role
from tests.site.test_deck import MEASURE, keys, slide


def expect_figure(talk, name, figure):
    """The slide has played to the numbers that the same experiments give without a browser."""
    for line in figure.frame().formulas:
        expect(talk.formulas(f"{name}-figure")).to_contain_text(line)
    expect(slide(talk).get_by_role("button", name="Pause")).to_have_count(0)


def test_page_down_alone_gives_every_slide_and_each_fits(visit):
    talk = visit("lecture.html").ready()
    for name, cells in SLIDES.items():
        expect(slide(talk).locator(f"#cell-{name}")).to_be_visible()
        figures = presses(name)
        if slide(talk).locator("figure").count():
            expect_figure(talk, name, next(figures))
        for cell in [cell for cell in cells if role(cell) == "fragment"]:
            if cell.cell_type == "code":
                keys(talk, "PageDown")
                expect_figure(talk, name, next(figures))
            else:
                expect(talk.cell(cell.id)).to_be_hidden()
                keys(talk, "PageDown")
                expect(talk.cell(cell.id)).to_be_visible()
            size = slide(talk).evaluate(MEASURE)
            assert size["overflow"] <= 1 and size["text"] >= 24 and size["label"] >= 18, cell.id
        keys(talk, "PageDown")
    expect(talk.page.locator(".error")).to_have_count(0)


def test_the_lecturer_flips_the_rule_as_the_notes_say(visit):
    talk = visit(f"lecture.html#/{list(SLIDES).index('subtraction') + 1}").ready()
    keys(talk, "PageDown")
    expect(talk.formulas("subtraction-figure")).to_contain_text("= (1.76, 1.50)")
    rule = talk.editor("subtraction-rule").input_value()
    talk.run("subtraction-rule", rule.replace("w + eta", "w - eta"))
    expect(talk.cell("subtraction-figure").locator(".kdd-notes")).to_contain_text("Fixed: none")
    keys(talk, "PageDown", "PageDown", "PageDown")
    expect(talk.cell("training-figure").locator(".kdd-notes")).to_contain_text("converged")


def test_an_early_press_does_not_give_xor_away(visit):
    talk = visit(f"lecture.html#/{list(SLIDES).index('training') + 1}").ready()
    keys(talk, "PageDown")
    pause = slide(talk).get_by_role("button", name="Pause")
    expect(pause).to_be_visible()
    keys(talk, "PageDown")
    expect(pause).to_have_count(0)
    expect(talk.number("training-figure", "update")).to_have_value("0")
