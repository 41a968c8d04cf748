"""From the link to the graded download."""

import csv
import json
import random
import re
import shutil
import subprocess
import sys
import textwrap

import nbformat
import pytest
from playwright.sync_api import expect

from kddlib.__main__ import lessons_folder
from kddlib.homework import Sheet
from tests.site.visitor import LAST_RELEASE, with_saved_records, without_python

pytestmark = pytest.mark.thorough

COURSE = lessons_folder() / "homework"
NAME, OTHER = sorted(path.stem for path in COURSE.glob("0*.ipynb"))[:2]
STUDENT, ESSAY = "s1001", "More epochs <b>need not</b> help: η only rescales w."

#: Each makes, changes, removes or shows the names A and B.
SNIPPETS = [
    "A = [N]",
    "A = [N]\nB = A",
    "A.append(N)\nA",
    "A += [N]\nprint(A)",
    "del A",
    "print(A, N)",
    "def f():\n    return A + [N]",
    "f()",
    "A = [N]\nimport maths\nB = [N]",
    "A = [N",
    "import numpy as np\nnp.set_printoptions(precision=N)",
    "import numpy as np\nprint(np.array([1 / 7]), np.array([90]) ** N)",
    "",
]
#: What students do to a right answer. Some of it is an error, and some of it is not.
UNTIDY = [
    lambda code: f" {code}",
    lambda code: f" {code}\n# The given comment.",
    lambda code: f"  # My answer:\n{code}",
    lambda code: textwrap.indent(f"\n{code}", "  "),
    lambda code: textwrap.indent(code, "\t") + "\n \n",
    lambda code: code.replace("    ", "\t"),
    lambda code: code.replace("\n", "  \n") + ";",
    lambda code: code.replace(" = ", "\N{NO-BREAK SPACE}= "),
    lambda code: f"{code}\nprint('no end of line', end='')",
    lambda code: f"from __future__ import annotations\n{code}",
    lambda code: f"{code}\n1 / 0",
]
#: The page's Python has each of these, and Python 3.11 has none.
NEWER = {
    "predictions": "import math\nmath.sumprod([1], [2])",
    "update": "def later(x: Vector): pass",
    "sigmoid": "try: pass\nexcept OSError, KeyError: pass",
}
#: Prints, for each notebook that it is given, what IPython shows for each code cell.
RUN_ALL = """
import contextvars, json, sys
from IPython import InteractiveShell
from IPython.utils.capture import capture_output

def run(source):
    with capture_output() as captured:
        result = shell.run_cell(source)
    error = result.error_before_exec or result.error_in_exec
    shown = [captured.stdout] + [output.data["text/plain"] for output in captured.outputs]
    return "".join(shown).strip(), type(error).__name__ if error else ""

shell, results = InteractiveShell.instance(), []
shell.displayhook.write_output_prompt = lambda: None
shell.showtraceback = shell.showsyntaxerror = lambda *_, **__: None
for path in sys.argv[1:]:
    shell.reset()
    context, cells = contextvars.Context(), json.load(open(path, "rb"))["cells"]
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    results.append({cell["id"]: context.run(run, "".join(cell["source"])) for cell in code})
print(json.dumps(results))"""
SHOWN = """cells => cells.map((cell) => [
  [...cell.querySelectorAll(".outputs > pre:not(.error)")]
    .map((pre) => pre.textContent).join("").trim(),
  cell.querySelector(".error")?.textContent.split(":")[0] ?? "",
])"""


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
    download = sheet.download()
    assert download.suggested_filename == f"{NAME}.ipynb"

    course = shutil.copytree(COURSE, tmp_path / "course")
    handed_in = course / "submitted" / STUDENT / NAME / f"{NAME}.ipynb"
    download.save_as(handed_in)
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
        report = re.compile(r"Checked from the top: (\d+) of \1 are right")
        expect(page.locator("#notice")).to_contain_text(report, timeout=60_000)
        elsewhere = visit(f"homework/{NAME}.html")
        picker, notice = elsewhere.page.locator("#picker"), elsewhere.page.locator("#notice")
        picker.set_input_files(COURSE / f"{OTHER}.ipynb")
        expect(notice).to_contain_text("is not this homework")
        picker.set_input_files(COURSE / "nbgrader_config.py")
        expect(notice).to_contain_text("does not open as a notebook")
        picker.set_input_files(handed_in)
        expect(elsewhere.page.locator(".spare .outputs")).to_have_text("42", timeout=60_000)
        for name, text in typed.items():
            expect(elsewhere.editor(name)).to_have_value(text)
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
    sheet.run("squared_error", "def squared_error(")
    expect(sheet.settled().outputs("terms_test").locator("pre")).to_be_visible()
    sheet.press("Reset", "squared_error")
    sheet.press("Download")
    notice = sheet.page.locator("#notice")
    expect(notice).to_contain_text("after an error: sigmoid.", timeout=60_000)
    expect(notice).to_contain_text("A written answer is empty")
    sheet.run("sigmoid", typed["sigmoid"])
    expect(verdict).to_be_visible()

    sheet.press("Add scratch cell", "sigmoid")
    sheet.write(sheet.page.locator(".spare"), typed["sigmoid"].replace("sigmoid", "mine"))
    sheet.run("sigmoid", "sigmoid = mine")
    expect(verdict).to_be_visible()
    sheet.page.once("dialog", lambda question: question.accept())
    sheet.press("Remove", sheet.page.locator(".spare"))
    expect(sheet.cell("sigmoid")).to_contain_text("'mine' is not defined")
    expect(verdict).to_be_hidden()

    # The first student leaves the tab open, and a second one types an ID, without a Run.
    earlier = sheet.page.locator("#earlier")
    sheet.write("explanation", ESSAY)
    sheet.run("student_id", 'STUDENT_ID = "first"')
    sheet.run("sigmoid", typed["sigmoid"])
    expect(sheet.outputs("problem_1")).to_contain_text("For first")
    expect(earlier).to_be_hidden()
    sheet.press("Download")
    expect(notice).to_contain_text("1 of 10 are right", timeout=60_000)
    sheet.write("student_id", 'STUDENT_ID = "second"')
    expect(earlier).to_contain_text("written under the ID first")
    expect(earlier.get_by_role("button", name="Start over")).to_be_in_viewport()
    expect(sheet.page.locator(".outputs", has_text="For first")).to_have_count(0)
    expect(notice).to_be_hidden()
    sheet.page.reload()
    expect(earlier).to_contain_text("under the ID first")


def test_after_random_work_the_page_shows_what_its_download_gives_in_ipython(visit, tmp_path):
    sheet, chance = visit(f"homework/{OTHER}.html").ready(), random.Random(17)
    page, seen, paths = sheet.page, [], []
    page.on("dialog", lambda question: question.accept())
    answers = page.locator(".code:not(.locked, .spare, #cell-student_id)").all()[:3]
    for number in range(3):
        for _ in range(14):
            spares = page.locator(".spare").all()
            a, b = chance.sample("ab", 2)
            source = chance.choice(SNIPPETS).replace("A", a).replace("B", b)
            source = source.replace("N", str(chance.randint(2, 7)))
            action, cell = chance.choice("aawrrrrx"), chance.choice(answers + spares)
            if action == "a":
                sheet.press("Add scratch cell", chance.choice(answers))
                page.keyboard.insert_text(source)
            elif action == "x" and spares:
                sheet.press("Remove", chance.choice(spares))
            else:
                sheet.write(cell, source or "pass")
                if action == "r":
                    page.keyboard.press("Shift+Enter")
        sheet.press("Run", chance.choice(answers))
        cells = sheet.settled().page.locator(".code:not(.spare), .code.edited")
        seen.append(cells.evaluate_all(SHOWN))
        paths.append(tmp_path / f"{number}.ipynb")
        sheet.download().save_as(paths[-1])
        expect(page.locator("#notice")).to_contain_text("Checked from", timeout=60_000)
    command = [sys.executable, "-c", RUN_ALL, *paths]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    for on_page, in_ipython in zip(seen, json.loads(done.stdout), strict=True):
        assert dict(zip(in_ipython, on_page, strict=True)) == in_ipython
    assert {error for cells in seen for _, error in cells} >= {"", "NameError", "SyntaxError"}


def test_what_the_page_says_of_untidy_cells_is_what_grading_gives(visit, tmp_path):
    sheet, chance, typed = visit(f"homework/{NAME}.html").ready(), random.Random(23), solutions()
    course, said = shutil.copytree(COURSE, tmp_path / "course"), {}
    code = {name: text.strip() for name, text in typed.items() if text != ESSAY}
    for student in ("s1", "s2", "newer"):
        for name, text in code.items():
            newer = f"{NEWER.get(name, '')}\n{text}"
            sheet.write(name, newer if student == "newer" else chance.choice(UNTIDY)(text))
        sheet.write("student_id", f"STUDENT_ID = {student!r}")
        # Nothing was run, so Download itself has to put the checks into the file.
        sheet.download().save_as(course / "submitted" / student / NAME / f"{NAME}.ipynb")
        expect(sheet.page.locator("#notice")).to_contain_text("Checked from", timeout=60_000)
        printed = "\n".join(sheet.page.locator(".locked .outputs").all_text_contents())
        said[student] = set(re.findall(r"(\w+): right\.", printed))
    subprocess.run([sys.executable, "-m", "kddlib.homework", "grade"], cwd=course, check=True)
    with (course / "marks" / f"{NAME}.csv").open(encoding="utf-8-sig") as file:
        table = {row["student"]: row for row in csv.DictReader(file)}
    for student, row in table.items():
        marks = {title.split()[1]: row[title] for title in row if title[0].isdigit()}
        assert {name for name in marks if marks[name] != "0"} == said[student]
        assert student == "newer" or "" not in marks.values()
    assert all(0 < len(said[student]) < len(said["newer"]) for student in ("s1", "s2"))
    if sys.version_info < (3, 12):
        assert table["newer"]["notices"].count('the check in the notebook said "right"') == len(
            NEWER
        )


def test_no_work_is_lost_or_shuffled_by_opening_resetting_or_reloading(visit, tmp_path):
    sheet = visit(f"homework/{NAME}.html", before=without_python)
    page, picker, asked = sheet.page, sheet.page.locator("#picker"), []
    notebook = nbformat.read(COURSE / f"{NAME}.ipynb", as_version=4)
    places = {cell.id: place for place, cell in enumerate(notebook.cells)}
    notebook.cells[places["explanation"] - 1].source += f"\n\n{ESSAY}"
    notebook.cells[places["line"]].source = "line = [2, 3]"
    added = [f"step = {k}" for k in range(9)]
    notebook.cells[places["line"] : places["line"]] = map(nbformat.v4.new_code_cell, added)
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    picker.set_input_files(tmp_path / "mine.ipynb")
    expect(page.locator(".spare")).to_have_count(10)
    sheet.write("explanation", "My answer.")
    sheet.press("Reset", "explanation")
    page.reload()
    assert sheet.texts(".spare") == [*added, ESSAY]
    sheet.press("Undo reset", "explanation")
    expect(sheet.editor("explanation")).to_have_value("My answer.")

    for answer in ("dismiss", "accept"):
        with page.expect_event("dialog") as question:
            picker.set_input_files(COURSE / f"{NAME}.ipynb")
        asked.append(question.value.message)
        getattr(question.value, answer)()
        expect(picker).to_have_value("")
        expect(page.locator(".spare")).to_have_count(10 if answer == "dismiss" else 0)
    assert "line, the written answer" in asked[0] and "blank in all" in asked[0]
    page.reload()
    sheet.press("Undo reset", "line")
    expect(sheet.editor("line")).to_have_value("line = [2, 3]")


def test_work_from_the_last_release_opens_and_the_next_student_can_start_over(visit, site):
    address, scratch = "homework/02_perceptron.html", ["first = 6", "second = first * 7"]
    sheet = visit(address, before=with_saved_records)
    page, earlier = sheet.page, sheet.page.locator("#earlier")

    def assert_it_is_all_there():
        expect(page.locator(".spare .outputs").last).to_have_text("42", timeout=60_000)
        assert sheet.texts(".spare") == [*scratch, "print(second)"]
        expect(sheet.outputs("margin_update_test")).to_contain_text("margin_update: right.")
        expect(sheet.editor("explanation")).to_have_value(re.compile("η costs"))

    expect(earlier).to_contain_text("under the ID s1001")
    expect(sheet.cell("margin_update_test")).to_contain_text("Checking")
    expect(sheet.outputs("margin_update_test").locator("pre")).to_be_hidden()
    assert_it_is_all_there()
    page.once("dialog", lambda question: question.accept())
    earlier.get_by_role("button", name="Start over").click()
    expect(page.locator(".edited, #earlier:visible")).to_have_count(0)
    page.locator("#picker").set_input_files(LAST_RELEASE / "02_perceptron.ipynb")
    assert_it_is_all_there()

    html = (site.folder / address).read_text("utf-8").replace(r"\"practice\"", r"\"autumn\"")
    page.route(f"**/{address}", lambda route: route.fulfill(body=html, content_type="text/html"))
    page.reload()
    expect(earlier).to_contain_text("for term practice, and this page has the numbers of autumn")
