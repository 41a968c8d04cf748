"""The lessons and the lecture as the tests read them."""

import contextlib
import io
import re
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import nbformat

ROOT = Path(__file__).parents[2]
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
LECTURE = ROOT / "notebooks/lecture/lecture.ipynb"


def cells_of(path):
    return nbformat.read(path, as_version=4).cells


def in_two(source):
    """A cell's code before the explorer call that it ends in, and that call, if any."""
    before, *call = re.split(r"(?m)^(?=kdd\.explore\.)", source)
    return before, "".join(call)


def is_explorer(cell):
    return (
        cell.cell_type == "code" and bool(in_two(cell.source)[1]) and "own_data" not in cell.source
    )


def is_bridge(cell):
    return cell.cell_type == "code" and "ipywidgets" in cell.source


class Lesson:
    """A lesson's prose, the names that its cells define, and its explorer cells.

    `edit` is a student's change to the code, as (old text, new text). The matplotlib cell is left
    out, as it is on a web page.
    """

    def __init__(self, number, edit=("", "")):
        self.cells = cells_of(LESSONS[number - 1])
        self.prose = " ".join(cell.source for cell in self.cells if cell.cell_type == "markdown")
        code = [c.source for c in self.cells if c.cell_type == "code" and not is_bridge(c)]
        assert any(edit[0] in source for source in code)
        parts = [in_two(source.replace(*edit)) for source in code]
        self._edit = edit
        self._explorers = [call for _, call in parts]
        #: What the cells passed to `display`, which a notebook has built in.
        self.displayed = []
        self._names = {"display": self.displayed.append}
        for before, _ in parts:
            self.run(before)

    @property
    def defined(self):
        return SimpleNamespace(**self._names)

    def run(self, source):
        with contextlib.redirect_stdout(io.StringIO()):
            exec(source, self._names)

    def explorer(self, text):
        """A new explorer from the first call that contains `text`."""
        return eval(next(source for source in self._explorers if text in source), self._names)

    def source(self, cell_id):
        return next(cell.source for cell in self.cells if cell.id == cell_id)

    def figure(self, cell_id):
        """A new explorer from the cell with this ID."""
        return eval(in_two(self.source(cell_id).replace(*self._edit))[1], self._names)

    def says(self, *phrases):
        return all(phrase.replace("-", "−") in self.prose.replace("-", "−") for phrase in phrases)


lesson = cache(Lesson)
