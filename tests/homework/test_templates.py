import re
import subprocess
import sys

import nbformat
import numpy as np
import pytest

import kddlib as kdd
from kddlib.homework.feedback import NotAttempted
from kddlib.homework.sheet import HOMEWORKS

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
            secrets |= lines(cell.source)
        secrets |= lines("\n".join(SECRET.findall(cell.source)))
    assert len(secrets) > 30
    assert not secrets & lines("\n".join(cell.source for cell in template.cells))
    assert not re.search("BEGIN|Rubric|s1001", nbformat.writes(template))
    assert not any(cell.get("outputs") for cell in template.cells)


@pytest.mark.parametrize("student", ["", "s1001"])
def test_an_untouched_template_is_kind_and_earns_nothing(template, name, student, capsys):
    space = {}
    for cell in template.cells:
        if cell.cell_type == "code":
            exec(cell.source.replace('STUDENT_ID = ""', f'STUDENT_ID = "{student}"'), space)
    printed = capsys.readouterr()
    assert not printed.err
    for question in HOMEWORKS[name][1]:
        assert f"{question}: not attempted yet." in printed.out
        with pytest.raises(NotAttempted):
            space["hw"].grade(question, space[question])


def test_each_question_is_graded_once_and_the_points_are_as_promised(master, name):
    cells = master(name).cells
    graded = [cell for cell in cells if cell.metadata.get("nbgrader", {}).get("grade")]
    tests = "\n".join(cell.source for cell in graded)
    assert re.findall(r'hw\.grade\("(\w+)", \1\)', tests) == list(HOMEWORKS[name][1])
    assert "explore" not in tests
    promised = re.findall(r"\((\d) points?\)", "\n".join(cell.source for cell in cells))
    assert [cell.metadata.nbgrader.points for cell in graded] == list(map(int, promised))
    assert sum(map(int, promised)) == 20


def test_a_predict_names_the_number_to_change_in_its_cell(template):
    [at] = [i for i, cell in enumerate(template.cells) if cell.source.startswith("**Predict.**")]
    [number] = re.findall(r"change `(\w+)` in the cell", template.cells[at].source)
    assert template.cells[at + 1].source.startswith(f"{number} = ")


def test_more_training_gives_more_errors_on_the_penguins(master, capsys):
    [cell] = [cell for cell in master("02_perceptron").cells if "penguins(" in cell.source]
    exec(cell.source, {"np": np, "kdd": kdd})
    assert re.findall(r"stopped, (\d+) of", capsys.readouterr().out) == ["4", "5", "6", "7", "6"]


def test_self_checks_load_no_grader_widget_or_plot():
    code = "import sys; from kddlib import homework; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "kddlib.homework" in loaded
    assert not {"nbgrader", "ipywidgets", "anywidget", "matplotlib"} & set(loaded)
