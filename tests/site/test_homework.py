"""From the link to the graded download."""

import re
import shutil
import subprocess
import sys

import nbformat
from playwright.sync_api import expect

from kddlib.__main__ import lessons_folder
from kddlib.homework import Sheet

COURSE = lessons_folder() / "homework"
NAME, OTHER = sorted(path.stem for path in COURSE.glob("0*.ipynb"))[:2]
STUDENT, ESSAY = "s1001", "More epochs <b>need not</b> help: η only rescales w."


def solutions():
    """What a student who gets everything right would type, by cell."""
    master = nbformat.read(COURSE / "source" / NAME / f"{NAME}.ipynb", as_version=4)
    typed = {}
    for cell in master.cells:
        if cell.metadata.get("nbgrader", {}).get("solution"):
            code = re.sub(r"(?m)^ *###.*\n?", "", cell.source)
            typed[cell.id] = code if cell.cell_type == "code" else ESSAY
    return typed | {"student_id": f'STUDENT_ID = "{STUDENT}"'}


def marks(course, student):
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        [work] = book.find_submission(NAME, student).notebooks
        return work.score, work.max_code_score


def test_a_homework_is_worked_downloaded_graded_and_opened_again(visit, tmp_path):
    sheet = visit(f"homework/{NAME}.html").ready()
    page, typed = sheet.page, solutions()
    expect(page.get_by_text("not attempted yet").first).to_be_visible()
    assert page.locator(".locked textarea").first.get_attribute("readonly") is not None
    for name, text in typed.items():
        sheet.write(name, text)
    sheet.press("Add scratch cell", "student_id")
    sheet.write(page.locator(".spare"), "print(6 * 7)")
    sheet.press("Run all")
    sheet.saved_as_run("print(6 * 7)")
    expect(page.locator(".spare .outputs")).to_have_text("42")
    expect(page.locator(".outputs", has_text=re.compile("not (right|attempted)"))).to_have_count(0)
    printed = "".join(page.locator(".outputs").all_text_contents())
    assert all(str(problem) in printed for problem in Sheet(NAME, STUDENT, "practice").problems)
    with page.expect_download() as download:
        sheet.press("Download")
    assert download.value.suggested_filename == f"{NAME}.ipynb"

    course = shutil.copytree(COURSE, tmp_path / "course")
    handed_in = course / "submitted" / STUDENT / NAME / f"{NAME}.ipynb"
    download.value.save_as(handed_in)
    ours, theirs = (nbformat.read(path, 4) for path in (handed_in, COURSE / handed_in.name))
    nbformat.validate(ours)
    code = {name: text for name, text in typed.items() if text != ESSAY}
    in_jupyterlab = [
        (code.get(cell.id, cell.source.replace("YOUR ANSWER HERE", ESSAY)), cell.metadata)
        for cell in theirs.cells
    ]
    given = [(cell.source, cell.metadata) for cell in ours.cells if cell.source != "print(6 * 7)"]
    assert given == in_jupyterlab and len(ours.cells) == len(theirs.cells) + 1
    grading = subprocess.Popen([sys.executable, "-m", "kddlib.homework", "grade"], cwd=course)

    with grading:
        elsewhere = visit(f"homework/{NAME}.html")
        picker, notice = elsewhere.page.locator("#picker"), elsewhere.page.locator("#notice")
        picker.set_input_files(COURSE / f"{OTHER}.ipynb")
        expect(notice).to_contain_text("is not this homework")
        picker.set_input_files(COURSE / "nbgrader_config.py")
        expect(notice).to_contain_text("does not open as a notebook")
        picker.set_input_files(handed_in)
        expect(elsewhere.page.locator(".spare .outputs")).to_have_text("42")
        for name, text in typed.items():
            expect(elsewhere.editor(name)).to_have_value(text)
        # Work on the page is replaced only if the student agrees.
        elsewhere.page.once("dialog", lambda question: question.dismiss())
        picker.set_input_files(COURSE / handed_in.name)
        expect(picker).to_have_value("")
        expect(elsewhere.editor("student_id")).to_have_value(typed["student_id"])
    score, most = marks(course, STUDENT)
    assert grading.returncode == 0 and score == most > 0


def test_a_check_never_speaks_for_an_answer_that_it_has_not_seen(visit):
    sheet, typed = visit(f"homework/{NAME}.html").ready(), solutions()
    verdict = sheet.page.locator(".outputs", has_text="sigmoid: right.")
    sheet.run("sigmoid", typed["sigmoid"])
    expect(verdict).to_be_visible()
    sheet.write("sigmoid", "sigmoid = abs")
    expect(verdict).to_be_hidden()
    sheet.run("sigmoid", "sigmoid = [1 1]")
    expect(sheet.cell("sigmoid")).to_contain_text("SyntaxError")
    expect(verdict).to_be_hidden()
    sheet.press("Download")
    expect(sheet.page.locator("#notice")).to_contain_text("has an error or has not been run")
    sheet.run("sigmoid", typed["sigmoid"])
    expect(verdict).to_be_visible()
