"""A drill in JupyterLab, by keyboard alone."""

from playwright.sync_api import expect

QUESTION = """from kddlib.homework import Ask

def halves(draw):
    n = draw.integers(1, 400) * 2 + 1
    mistakes = {"<b>That is twice.</b>": [2 * n, -2 * n]}
    return Ask(f"Halve ±{n}", [n / 2, -n / 2], mistakes, ["First.", "Second."], "Divide by 2.")

kdd.practice(halves)"""


def test_a_drill_works_by_keyboard_and_leaves_its_question_in_the_file(run):
    notebook = run(QUESTION)
    keys, drill = notebook.page.keyboard, notebook.cell(1).locator(".kdd-practice.kdd-live")
    asked, verdict = drill.locator(".kdd-question"), drill.get_by_role("status")
    n = int((first := asked.inner_text()).split("±")[1])

    def answer(one, other, key="Enter"):
        drill.get_by_label("Entry 1", exact=True).select_text()
        keys.type(str(one))
        keys.press("Tab")
        keys.type(str(other))
        keys.press(key)

    # In a notebook, x would cut the cell.
    answer("x", 1)
    expect(verdict).to_contain_text("'x' is not a number")
    answer(2 * n, -2 * n)
    expect(verdict).to_contain_text("Not right yet. <b>That is twice.</b>")
    answer(0, 0)
    expect(drill.locator(".kdd-hints p")).to_have_text(["Hint 1 of 2: First."])
    answer(n / 2, -n / 2, "Shift+Enter")
    expect(verdict).to_have_text("Right.")
    for key in ["Tab", "Tab", "Enter", "Tab", "Space"]:
        keys.press(key)
    expect(drill.locator(".kdd-hints p")).to_have_count(2)
    expect(drill.locator(".kdd-working")).to_have_text("Divide by 2.")
    keys.press("Tab")
    keys.press("Enter")
    expect(asked).not_to_have_text(first)
    for part in ("verdict", "hints", "working"):
        expect(drill.locator(f".kdd-{part}")).to_be_empty()
    expect(drill.get_by_label("Entry 1", exact=True)).to_have_value("")
    assert first in notebook.cell(1).locator(".kdd-still").text_content()


def test_mixed_practice_starts_with_the_drill_that_was_missed(run):
    notebook = run('kdd.practice("logistic.log_likelihood")', "kdd.practice()")
    drill, mix = (notebook.cell(at).locator(".kdd-practice.kdd-live") for at in (1, 2))
    expect(mix.locator(".kdd-question")).not_to_contain_text("likelihood")
    drill.get_by_role("textbox").fill("99")
    drill.get_by_role("button", name="Check").click()
    expect(drill.get_by_role("status")).to_contain_text("Not right yet")
    notebook.cell(2).locator(".cm-content").click()
    notebook.page.keyboard.press("Control+Enter")
    expect(mix.locator(".kdd-question")).to_contain_text("likelihood")
    weakest = mix.locator(".kdd-question").inner_text()
    mix.get_by_role("button", name="Next question").click()
    expect(mix.locator(".kdd-question")).not_to_have_text(weakest, use_inner_text=True)
