from pathlib import Path

import nbformat
import pytest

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
