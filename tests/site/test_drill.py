"""A drill on a phone, and an instructor's question in the site's Python."""

import numpy as np
from playwright.sync_api import expect

import kddlib as kdd
from kddtools.course.master import sealed
from tests.homework.sigmoids import CHECKS

OWN = """from kddlib.homework import Ask, question
@question
def double(draw):
    n = draw.integers(1, 10**6)
    return Ask(f"Double {n}.", 2 * n)
hw.add(double)"""
VIOLATIONS = """async (drill) => (await axe.run(drill)).violations.map(({ id }) => id)"""


def test_a_drill_works_by_thumb_from_before_python_and_outlasts_a_run(visit, axe, capsys):
    held = []
    phone = visit(
        "drill.html",
        size=(390, 760),
        has_touch=True,
        is_mobile=True,
        before=lambda page: page.context.route("**/*worker.js", lambda route: held.append(route)),
    )
    same = kdd.practice("perceptron.update")
    drill = phone.page.locator(".kdd-practice")
    verdict, boxes = drill.get_by_role("status"), drill.get_by_role("textbox")

    def tap(name):
        drill.get_by_role("button", name=name, exact=True).tap()

    for label, number in zip(same.opening()["labels"], np.ravel(same._ask.answer), strict=True):
        drill.get_by_label(label, exact=True).tap()
        phone.page.keyboard.type(f"{abs(number):.1f}".replace(".", ","))
        expect(verdict).to_contain_text("A comma counts as the decimal point")
        if number < 0:
            tap(f"Change the sign of {label}")
    tap("Check")
    expect(verdict).to_have_text("Waiting for Python…")
    held[0].continue_()
    phone.ready()
    expect(verdict).to_have_text("Right.")

    assert boxes.first.evaluate("(box) => getComputedStyle(box).fontSize") >= "16px"
    for button in drill.get_by_role("button").all():
        box = button.bounding_box()
        assert min(box["width"], box["height"]) >= 44 and box["x"] + box["width"] <= 390
    phone.page.add_script_tag(path=axe)
    assert drill.evaluate(VIOLATIONS) == []

    asked = drill.locator(".kdd-question")
    first = asked.text_content()
    tap("New numbers")
    expect(asked).not_to_have_text(first)
    second = asked.text_content()
    boxes.first.fill("7")

    # The same run shows that a sealed question has the numbers here that grading will give it.
    code = f'from kddlib.homework import Sheet\nhw = Sheet("week", "s1", "t")\n{sealed(OWN)}'
    exec(code, space := {})
    cell = "scratch"
    phone.run(cell, f'{code}\nhw.check("double", {space["hw"]._ask("double").answer})')
    expect(phone.outputs(cell)).to_contain_text("double: right.")
    phone.ready()
    tap("Check")
    expect(verdict).to_contain_text("Unfinished. Fill in")
    expect(asked).to_have_text(second)

    # The browser's Python has no floating-point flags, and must still judge as grading does.
    code = 'from kddlib.homework import Sheet\nhw = Sheet("03_logistic_regression", "s1", "t")\n'
    capsys.readouterr()
    exec(code + CHECKS, {})
    phone.run(cell, code + CHECKS)
    expect(phone.outputs(cell)).to_have_text(capsys.readouterr().out)
