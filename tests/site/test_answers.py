"""The build compares an instructor's answers on the page with those of grading."""

from contextlib import closing

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from kddtools.course.master import sealed
from kddtools.site import SiteError
from kddtools.site.answers import compare_with_masters
from kddtools.site.pages import Page
from kddtools.site.workshop import Workshop

SETUP = 'from kddlib.homework import Sheet\nTERM = "t"\nhw = Sheet("week", "", TERM)'
QUESTIONS = """@question
def twice(draw):
    return Ask("Write twice(z).", lambda z: 2 * z, inputs=lambda draw: [draw.quarters(0, 9, 3)])
@question
def q(draw):
    n = draw.integers(1, 9)
    return Ask(f"What of {{n}}?", {answer})
hw.add(twice, q)"""


def student_copy(folder, answer):
    cells = [new_code_cell(SETUP), new_code_cell(sealed(QUESTIONS.format(answer=answer)))]
    notebook = new_notebook(cells=cells)
    return [Page("homework/week.html", "homework", folder / "week.ipynb", notebook)]


def test_an_answer_that_differs_on_the_page_stops_the_build(tmp_path):
    same = student_copy(tmp_path, "np.exp(n / 7)")
    with closing(Workshop([tmp_path / "week.ipynb"], [])) as workshop:
        compare_with_masters(same, workshop)
        # A page's Python has addresses of 4 bytes.
        different = student_copy(tmp_path, "n * np.dtype(np.intp).itemsize")
        with pytest.raises(SiteError, match=r"(?s)question q is not the same.*s1001.*In grading"):
            compare_with_masters(different, workshop)
        with pytest.raises(SiteError, match="fail on the page.*ZeroDivisionError"):
            failing = student_copy(tmp_path, "n / (np.dtype(np.intp).itemsize - 4)")
            compare_with_masters(failing, workshop)
