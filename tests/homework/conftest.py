from pathlib import Path

import nbformat
import numpy as np
import pytest

import kddlib as kdd
from kddlib.homework import Sheet
from kddlib.homework.sheet import HOMEWORKS


@pytest.fixture(scope="session")
def folder():
    return Path(__file__).parents[2] / "notebooks" / "homework"


@pytest.fixture(params=HOMEWORKS)
def name(request):
    return request.param


@pytest.fixture(scope="session")
def master(folder):
    return lambda name: nbformat.read(folder / "source" / name / f"{name}.ipynb", as_version=4)


@pytest.fixture(scope="session")
def solutions(master):
    """The source of each of a master's answer cells, by its nbgrader ID."""
    return lambda name: {
        cell.metadata.nbgrader.grade_id: cell.source
        for cell in master(name).cells
        if cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("solution")
    }


@pytest.fixture
def questions(name):
    hw = Sheet(name, "s1001", "practice")
    return {key: hw.ask(key) for key in hw.questions}


@pytest.fixture
def solve(solutions):
    """Run a master's answer cells, with one edit, as far as a question. Gives (hw, answer)."""

    def run(name, question, student="s1001", old="", new=""):
        space = {"np": np, "kdd": kdd, "hw": Sheet(name, student, "practice")}
        for cell, source in solutions(name).items():
            exec(source.replace(old, new), space)
            if cell == question:
                return space["hw"], space[question]

    return run


@pytest.fixture
def said(capsys):
    def check(hw, question, answer):
        capsys.readouterr()
        hw.check(question, answer)
        printed = capsys.readouterr()
        assert not printed.err
        return printed.out.removeprefix(f"{question}: ").strip()

    return check
