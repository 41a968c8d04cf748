"""One student's worked answers. It needs the masters, so students have none."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

from kddlib.homework.problem import canonical
from kddlib.homework.question import Ask, plain
from kddtools.course import CourseError
from kddtools.course.master import Master, find_masters
from kddtools.course.notebook import Cell
from kddtools.course.own_questions import GRADES, sheet_of
from kddtools.course.running.execute import execute


def answer_key(course: Path, student: str, homework: str | None) -> str:
    if not canonical(student):
        raise CourseError("Give the ID of the student whose key you want.")
    masters = find_masters(course)
    if homework and homework not in masters:
        raise CourseError(f"There is no sheet {homework}. Choose from {', '.join(masters)}.")
    chosen = [masters[homework]] if homework else masters.values()
    return "".join(part for master in chosen for part in _key(master, student)).strip()


def _key(master: Master, student: str) -> Iterator[str]:
    """What the master's cells print, with each question's working in place of its test."""
    yield f"\n== {master.name} ==\n"
    hw = sheet_of(master, student)
    cells = [
        cell._replace(source=f"STUDENT_ID = {student!r}") if cell.name == "student_id" else cell
        for at, cell in enumerate(master.cells)
        if (cell.name or at in master.declarations) and not cell.is_test
    ]
    done: set[str] = set()
    for cell, run in zip(cells, execute(cells, master.seconds, master.files), strict=True):
        if run.error:
            raise CourseError(f"{master.path}, cell {cell.name}: {run.error}: {run.message}")
        questions = [q for q in master.questions if cell.is_answer and q.answer == cell.name]
        names = {name: q.title for q in questions for name in GRADES.findall(q.cell.source)}
        done |= names.keys()
        # The sheet's own words say more than the short text of a function's question.
        if questions and all(hw.ask(name).is_function for name in names):
            yield _words_above(cell, master)
        if run.printed:
            # A solution that prints its own working needs no other.
            yield from (_asked(title, hw.ask(name)) for name, title in names.items())
            yield run.printed
        else:
            yield from (_worked(title, hw.ask(name)) for name, title in names.items())
    # Until it is released, a question has no test.
    yield from (_worked(name, hw.ask(name)) for name in hw.own if name not in done)


def _words_above(answer: Cell, master: Master) -> str:
    """The text cell that stands right above an answer, if there is one."""
    above = master.cells[master.cells.index(answer) - 1]
    return f"\n{above.source}\n" if above.kind == "markdown" else ""


def _asked(title: str, ask: Ask) -> str:
    return f"\n{title}: {ask}\n"


def _worked(title: str, ask: Ask) -> str:
    answer = "a function" if ask.is_function else plain(ask.solution)
    lines = textwrap.indent(f"Answer: {answer}\n{ask.working}", "    ")
    return f"{_asked(title, ask)}{lines.rstrip()}\n"
