"""The lessons as the tests read them."""

import contextlib
import io
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import nbformat

ROOT = Path(__file__).parents[2]
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))


class Lesson:
    """A lesson's prose, the names that its cells define, and its explorer cells."""

    def __init__(self, number):
        self.cells = nbformat.read(LESSONS[number - 1], as_version=4).cells
        self.prose = " ".join(cell.source for cell in self.cells if cell.cell_type == "markdown")
        code = [cell.source for cell in self.cells if cell.cell_type == "code"]
        self._explorers = [source for source in code if source.startswith("kdd.explore.")]
        self._names = {}
        with contextlib.redirect_stdout(io.StringIO()):
            for source in code:
                if source not in self._explorers:
                    exec(source, self._names)
        self.defined = SimpleNamespace(**self._names)

    def explorer(self, text):
        """A new explorer from the first cell that contains `text`."""
        return eval(next(source for source in self._explorers if text in source), self._names)

    def says(self, *phrases):
        return all(phrase in self.prose for phrase in phrases)


lesson = cache(Lesson)
