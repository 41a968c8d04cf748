"""One student's worked answers. It needs the masters, so students have none."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

from kddlib.homework.kinds import NumberAnswer
from kddlib.homework.problem import canonical
from kddlib.homework.question import Ask
from kddlib.homework.sheet import Sheet
from kddtools.course import CourseError
from kddtools.course.exams.boxes import for_reading, rounded_as_asked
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
    declarations = [master.cells[at] for at in master.declarations]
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
        if cell in declarations:
            yield _without_questions(run.printed, hw)
        elif run.printed:
            # A solution that prints its own working needs no other.
            yield from (_asked(title, hw, name) for name, title in names.items())
            yield run.printed
        else:
            yield from (_worked(title, hw, name) for name, title in names.items())
    # Until it is released, a question has no test.
    yield from (_worked(name, hw, name) for name in hw.own if name not in done)


def _without_questions(printed: str, hw: Sheet) -> str:
    """What a cell printed beside its questions. Each of those will stand with its answer."""
    texts = "\n".join(text for name in hw.own for text in hw.shown[name])
    asked = tuple(filter(None, texts.splitlines()))
    return "".join(f"{line}\n" for line in printed.splitlines() if not line.endswith(asked))


def _words_above(answer: Cell, master: Master) -> str:
    """The text cell that stands right above an answer, if there is one."""
    above = master.cells[master.cells.index(answer) - 1]
    return f"\n{above.source}\n" if above.kind == "markdown" else ""


def _asked(title: str, hw: Sheet, name: str) -> str:
    shared = hw.shown[name][:-1] if name in hw.own else []
    return "\n".join(["", *shared, f"{title}: {hw.ask(name)}\n"])


def _worked(title: str, hw: Sheet, name: str) -> str:
    ask = hw.ask(name)
    lines = textwrap.indent(f"Answer: {_answer(ask)}\n{ask.working}", "    ")
    return f"{_asked(title, hw, name)}{lines.rstrip()}\n"


def _answer(ask: Ask) -> str:
    if not isinstance(ask.kind, NumberAnswer):
        return "a function" if ask.is_function else str(ask.solution)
    values = rounded_as_asked(ask.kind, ask.kind.values)
    numbers = ", ".join(map(for_reading, values, ask.kind.tolerances))
    return numbers if values.size == 1 else f"[{numbers}]"
