"""The instructor's notebooks in source/, which hold the solutions, tests and rubrics."""

import ast
import base64
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kddlib.homework.slips import Slip
from kddtools.course import CourseError
from kddtools.course.files import digest, files_in, read_json
from kddtools.course.notebook import Cell, Unreadable, read_cells, setting

DEFAULT_SECONDS = 60
#: A code cell that has this declares questions, and students get it sealed.
DECLARES = re.compile(r"^\s*(@(\w+\.)*question\b|hw\.add\()", re.MULTILINE)


class GradedItem(NamedTuple):
    #: The cell that earns the points: a test, or an answer that a person marks.
    cell: Cell
    name: str
    title: str
    points: float
    #: The name of the cell that holds the answer, and the marker's comment on it.
    answer: str


class Master:
    def __init__(self, path: Path) -> None:
        self.path, self.name, self.course = path, path.parent.name, path.parents[2]
        try:
            cells = read_cells(path.read_bytes())
        except Unreadable as reason:
            raise CourseError(f"{path}: {reason}.") from None
        #: The cells that declare the instructor's own questions, by their place.
        self.declarations = {at: c for at, c in enumerate(cells) if declares(c.kind, c.source)}
        for at, cell in self.declarations.items():
            cells[at] = cell._replace(source=sealed(cell.source, ", from_master=True"))
        self.cells = cells
        self.term = setting(self.cells, "TERM")
        self.seconds: int = read_json(path)["metadata"].get("kddlib_seconds", DEFAULT_SECONDS)
        self.questions = list(_questions(self.cells))
        self.points = sum(question.points for question in self.questions)
        #: Data files that the notebook may read, by their place beside it.
        self.files = {
            file.relative_to(path.parent).as_posix(): file.read_bytes()
            for file in files_in(path.parent)
            if file != path
        }
        self.digest = digest([(c.kind, c.source, c.id, c.role) for c in self.cells], self.files)
        self.records = self.course / "records" / self.name
        #: Where `release` writes the student copy.
        self.copy = self.course / path.name

    def place(self, folder: str, student: str) -> Path:
        """Where nbgrader keeps a student's notebook in a folder such as submitted/."""
        return self.course / folder / student / self.name / self.path.name

    def may_quote(self, slip: str) -> bool:
        """Whether a named mistake is in kddlib's or the instructor's words, not a student's."""
        own = (node for c in self.declarations.values() for node in ast.walk(ast.parse(c.source)))
        return slip in [*Slip, *(node.value for node in own if isinstance(node, ast.Constant))]

    def likeness(self, cells: list[Cell]) -> int:
        """How many of this master's cells a notebook has, by name or by text."""
        found = {clue for cell in cells for clue in (cell.name, cell.id, cell.source) if clue}
        return sum((cell.name or cell.source) in found for cell in self.cells)


def declares(kind: str, source: str) -> bool:
    return kind == "code" and bool(DECLARES.search(source))


def sealed(source: str, options: str = "") -> str:
    """A cell that runs `source` on any Python, and keeps it from a glance."""
    text = base64.encodebytes(source.encode()).decode()
    return f'# Run this cell to see the question.\nhw.unseal("""\n{text}"""{options})'


def find_masters(course: Path) -> dict[str, Master]:
    masters: dict[str, Master] = {}
    for path in sorted(course.glob("source/*/[!.]*.ipynb")):
        if path.parent.name in masters:
            raise CourseError(f"{path.parent} holds two notebooks. Keep one master in each folder.")
        masters[path.parent.name] = Master(path)
    if not masters or not (course / "nbgrader_config.py").exists():
        raise CourseError(
            f"{course.resolve()} needs source/ and nbgrader_config.py. Start a sheet here with "
            "`python -m kddlib.homework new NAME`, or work in a copy of the repository's "
            "notebooks/homework folder; an installed kddlib has no masters."
        )
    return masters


def homeworks_of(cells: list[Cell], masters: dict[str, Master]) -> list[str]:
    """The homeworks that a notebook is most like: one, unless it gives no way to tell."""
    likeness = {name: master.likeness(cells) for name, master in masters.items()}
    return [name for name in masters if 0 < likeness[name] == max(likeness.values())]


def _questions(cells: list[Cell]) -> Iterator[GradedItem]:
    label = answer = ""
    for cell in cells:
        if found := re.search(r"\*\*(\w+) \([\d.]+ points?\)", cell.source):
            label = found[1]
        if cell.is_answer or cell.role.get("task"):
            answer = cell.name
        if cell.earns_points:
            title = f"{label} {cell.name.removesuffix('_test')}".strip()
            yield GradedItem(cell, cell.name, title, float(cell.role.get("points", 0)), answer)
            label = answer = ""
