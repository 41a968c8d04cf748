"""One student's worked answers. It needs the masters, so students have none."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

from kddlib.homework.problem import canonical
from kddlib.homework.question import Ask, plain
from kddtools.course import CourseError
from kddtools.course.master import Master, find_masters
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
    done = set()
    for cell, run in zip(cells, execute(cells, master.seconds, master.files), strict=True):
        if run.error:
            raise CourseError(f"{master.path}, cell {cell.name}: {run.error}: {run.message}")
        yield run.printed
        for question in master.questions:
            if cell.is_answer and question.answer == cell.name:
                for name in GRADES.findall(question.cell.source):
                    done.add(name)
                    # A solution that prints its own working needs no other.
                    yield "" if run.printed else _worked(question.title, hw._ask(name))
    # Until it is released, a question has no test.
    yield from (_worked(name, hw._ask(name)) for name in hw.own if name not in done)


def _worked(title: str, ask: Ask) -> str:
    answer = "a function" if ask.inputs else plain(ask.answer)
    return f"{title}: {answer}\n{textwrap.indent(ask.working, '    ')}".rstrip() + "\n"
