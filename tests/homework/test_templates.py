import re
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from nbconvert.filters import markdown2html

import kddlib as kdd
from kddlib.homework.sheet import HOMEWORKS
from kddlib.homework.verdicts import NotAttempted

SECRET = re.compile(r"### BEGIN (?:SOLUTION|HIDDEN TESTS)\n(.*?)### END", re.DOTALL)


@pytest.fixture
def template(folder, name):
    return nbformat.read(folder / f"{name}.ipynb", as_version=4)


def lines(text):
    return {line.strip() for line in text.splitlines()} - {""}


def test_no_solution_hidden_test_or_rubric_leaks(master, template, name):
    secrets = set()
    for cell in master(name).cells:
        if cell.cell_type == "markdown" and "nbgrader" in cell.metadata:
            assert "Rubric" in SECRET.findall(cell.source)[0]
        secrets |= lines("\n".join(SECRET.findall(cell.source)))
    assert len(secrets) > 25
    assert not secrets & lines("\n".join(cell.source for cell in template.cells))
    assert not re.search("BEGIN|Rubric|s1001", nbformat.writes(template))
    assert not any(cell.get("outputs") for cell in template.cells)


@pytest.mark.parametrize("student", ["", "s1001"])
def test_an_untouched_template_is_kind_and_earns_nothing(template, questions, student, capsys):
    space = {}
    for cell in template.cells:
        if cell.cell_type == "code":
            exec(cell.source.replace('STUDENT_ID = ""', f'STUDENT_ID = "{student}"'), space)
    printed = capsys.readouterr()
    assert not printed.err
    for question in questions:
        assert f"{question}: not attempted yet." in printed.out
        with pytest.raises(NotAttempted):
            space["hw"].grade(question, space[question])


def test_each_question_is_graded_once_and_the_points_are_as_promised(master, name, questions):
    cells = master(name).cells
    graded = [cell for cell in cells if cell.metadata.get("nbgrader", {}).get("grade")]
    tests = "\n".join(cell.source for cell in graded)
    assert sorted(re.findall(r'hw\.grade\("(\w+)", \1\)', tests)) == sorted(questions)
    assert "explore" not in tests
    promised = re.findall(r"\((\d) points?\)", "\n".join(cell.source for cell in cells))
    assert [cell.metadata.nbgrader.points for cell in graded] == list(map(int, promised))
    assert sum(map(int, promised)) == 20


@pytest.mark.parametrize("name", list(HOMEWORKS)[1:])
def test_a_predict_names_the_number_to_change_in_its_cell(template):
    [at] = [i for i, cell in enumerate(template.cells) if cell.source.startswith("**Predict.**")]
    [number] = re.findall(r"change `(\w+)` in the cell", template.cells[at].source)
    assert template.cells[at + 1].source.startswith(f"{number} = ")


def test_more_training_gives_more_errors_on_the_penguins(master, capsys):
    [cell] = [cell for cell in master("02_perceptron").cells if "penguins(" in cell.source]
    exec(cell.source, {"np": np, "kdd": kdd})
    assert re.findall(r"stopped, (\d+) of", capsys.readouterr().out) == ["4", "5", "6", "7", "6"]


def test_the_bundled_copy_says_that_it_is_for_practice(template):
    assert template.cells[1].source.startswith("**This copy is for practice. Do not hand it in.**")
    assert "hand in this file" not in nbformat.writes(template)


def test_a_written_answer_goes_where_dollar_signs_stay_dollar_signs(template):
    [cell] = [cell for cell in template.cells if cell.id == "explanation"]
    page = markdown2html(cell.source.replace("YOUR ANSWER HERE", "$13,900 more, $29,100 less"))
    assert re.search(r"<pre>.*\$13,900 more, \$29,100 less\s*</pre>", page)


def test_the_lecture_sheet_takes_90_minutes_and_stays_within_the_lecture(master):
    text = "\n".join(cell.source for cell in master("00_one_lecture").cells)
    assert sum(map(int, re.findall(r"\((\d+) minutes\)", text))) == 90
    assert not re.search("gradient|descen|ascent|ridge|margin|pocket|overflow", text, re.IGNORECASE)


def test_the_lecture_sheets_rubric_quotes_what_its_cell_prints(master, capsys):
    cells = master("00_one_lecture").cells
    [cell] = [cell for cell in cells if "study_hours(" in cell.source]
    exec(cell.source, {"np": np, "kdd": kdd})
    quoted = re.findall(r"-?\d\.\d+", next(c.source for c in cells if c.id == "explanation"))
    assert len(quoted) == 4
    assert set(quoted) <= set(capsys.readouterr().out.split())


def test_self_checks_need_only_numpy_and_the_standard_library():
    code = """
import sys
before = set(sys.modules)
from kddlib import homework
homework.Sheet("00_one_lecture", "s1001", "practice").check("sigmoid", abs)
print(*set(sys.modules) - before, file=sys.stderr)
"""
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    packages = {name.split(".")[0] for name in loaded.split()} - sys.stdlib_module_names
    assert packages == {"kddlib", "numpy"}
    assert "kddtools" not in loaded


@pytest.mark.parametrize("penalty", [0, 1, 3])
def test_the_ridge_picture_is_of_the_ridge_loss(master, solve, penalty):
    hw, gradient = solve("01_linear_regression", "ridge_gradient")
    [cell] = [cell for cell in master("01_linear_regression").cells if "explore." in cell.source]
    shown = []
    space = {"np": np, "kdd": kdd, "hw": hw, "ridge_gradient": gradient, "display": shown.append}
    exec(cell.source.replace("penalty = 1.0", f"penalty = {penalty}"), space)
    frame = shown[0].frame()
    shown[0].close()
    assert frame.notes[0].startswith("Converged")
    # On the worked example x has variance 5, and its covariance with y is 10.
    assert f"({10 / (5 + penalty):.2f}, " in frame.formulas[0]
