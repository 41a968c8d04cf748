"""The formula sheet writes each formula as its lesson does."""

import re

import nbformat

from kddlib.__main__ import lessons_folder

OPERATIONS = re.compile(r"\\(sum|prod|nabla|leftarrow|sigma|operatorname)")


def formulas(cells):
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    found = re.findall(r"\$\$?(.+?)\$\$?", text.replace(r"\$", ""), re.DOTALL)
    parts = [part for formula in found for part in formula.split(r"\qquad")]
    return [re.sub(r"\s|\\,", "", part).replace("dfrac", "frac") for part in parts]


def test_each_formula_of_the_sheet_is_in_a_lesson():
    lessons = [nbformat.read(path, 4) for path in lessons_folder().glob("*.ipynb")]
    taught = " ".join(formulas(cell for lesson in lessons for cell in lesson.cells))
    sheet = nbformat.read(lessons_folder() / "revision/revision.ipynb", 4).cells
    stated = list(filter(OPERATIONS.search, formulas(sheet)))
    assert len(stated) > 10
    assert [formula for formula in stated if formula not in taught] == []
