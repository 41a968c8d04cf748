"""An instructor's own questions: try them on many IDs, and give each its cells in the master."""

import inspect
import io
import re
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from typing import Any

import numpy as np

from kddlib.homework import Ask, Sheet
from kddlib.homework.kinds import ChoiceAnswer, FunctionAnswer
from kddlib.homework.kinds.function import result_of
from kddlib.homework.values import flat
from kddtools.course import CourseError
from kddtools.course.files import read_json, write_json
from kddtools.course.master import Master
from kddtools.course.notebook import Cell

IDS = [f"s{number}" for number in range(1001, 1301)]
GRADES = re.compile(r"""hw\.grade\(\s*["'](\w+)""")
DECLARED = re.compile(r"@question\s+def (\w+)")
SHEET = re.compile(r"""Sheet\(\s*["']([^"']*)""")
ANSWER = """{stub}
### BEGIN SOLUTION
{name} = hw.ask("{name}").solution
### END SOLUTION"""
TEST = """hw.check("{name}", {name})
### BEGIN HIDDEN TESTS
hw.grade("{name}", {name})
### END HIDDEN TESTS"""


def prepare(master: Master) -> None:
    """Print what trying the questions found, and add the cells that the master lacks."""
    hidden: Counter[tuple[str, str]] = Counter()
    for student in IDS:
        hw = sheet_of(master, student)
        for name in hw.own:
            with _blaming(master, f"{student} in {name}"):
                hidden.update((name, slip) for slip in _hidden(name, hw.ask(name)))
    if len({_outline(sheet_of(master, IDS[0])) for _ in range(10)}) > 1:
        raise CourseError(f"{master.path}: one ID gets different numbers each time. Use `draw`.")
    print(f"{master.name}: tried {', '.join(hw.own) or 'nothing'} on {len(IDS)} IDs.")
    for cell in master.declarations.values():
        for name in {*DECLARED.findall(cell.source)} - {*hw.own}:
            print(f"    {name}: is not asked, as no cell has hw.add({name}).")
    for (name, slip), count in hidden.items():
        print(f'    {name}: for {count} of them, "{slip}" cannot be told from the answer.')
    _complete(master)


def sheet_of(master: Master, student: str) -> Sheet:
    """`hw` as the master has it, with the instructor's questions."""
    return _declare(master, student)[0]


def _declare(master: Master, student: str) -> tuple[Sheet, dict[str, int]]:
    """The sheet, and for each question of the instructor's the place of the cell that adds it."""
    names = SHEET.findall("\n".join(cell.source for cell in master.cells))
    hw, places = Sheet(names[0] if names else master.name, student, master.term), {}
    with _blaming(master, student), chdir(master.path.parent), redirect_stdout(io.StringIO()):
        for at in master.declarations:
            before = {name: hw.ask(name) for name in hw.own}
            exec(master.cells[at].source, {"hw": hw})
            for name in [name for name in hw.own if hw.ask(name) is not before.get(name)]:
                if name in before:
                    raise ValueError(f"Two cells add a question {name}. Rename one of them.")
                places[name] = at
    return hw, places


@contextmanager
def _blaming(master: Master, student: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        calls = traceback.extract_tb(error.__traceback__)
        own = [f", line {c.lineno} of its cell, in {c.name}" for c in calls if "<que" in c.filename]
        advice = ". It sees only hw, np, kdd, question, Ask, plain and what such cells define."
        raise CourseError(
            f"{master.path}, for the ID {student}{''.join(own[-1:])}: {type(error).__name__}: "
            f"{error}{advice if isinstance(error, NameError) else ''}"
        ) from None


def _hidden(name: str, ask: Ask) -> list[str]:
    """The mistakes that pass for the answer. It raises if there is no answer."""
    if isinstance(ask.kind, ChoiceAnswer):
        return []
    answer = ask.answer
    if isinstance(ask.kind, FunctionAnswer):
        answer = [result_of(answer, case) for case in ask.kind.cases(name, unseen=True)]
    if not flat(answer).size or not np.isfinite(flat(answer)).all():
        raise ValueError(f"The answer to {name} must be finite numbers, not {flat(answer)}.")
    return ask.hidden_mistakes(name)


def _outline(hw: Sheet) -> str:
    return str([(ask.text, ask.inputs is None and ask.answer) for ask in map(hw.ask, hw.own)])


def _complete(master: Master) -> None:
    """Lock each cell of questions, and put an answer and a test under it for each new one."""
    hw, places = _declare(master, IDS[0])
    sources = [cell.source if cell.is_test else "" for cell in master.cells]
    tests = {name: at for at, source in enumerate(sources) for name in GRADES.findall(source)}
    if gone := ", ".join(tests.keys() - {*hw.questions}):
        raise CourseError(f"{master.path} no longer adds {gone}. Delete its answer and test cells.")
    notebook, cells = read_json(master.path), []
    for at, cell in enumerate(notebook["cells"]):
        cells.append(cell)
        if at in master.declarations:
            # A cell that was copied to start another question has its name, but a new ID.
            cell["metadata"]["nbgrader"] = _role(f"question-{cell.get('id', at)}")
        for name, points in hw.own.items():
            if name not in tests and places[name] == at:
                cells += _answer_and_test(name, hw.ask(name), 1 if points is None else points)
                print(f"    {name}: added its answer and test cells to {master.path.name}.")
            elif tests.get(name) == at and points is not None:
                cell["metadata"]["nbgrader"]["points"] = points
    # Writing for nothing would make an open JupyterLab ask which version to keep.
    if (complete := notebook | {"cells": cells}) != read_json(master.path):
        write_json(master.path, complete)


def _answer_and_test(name: str, ask: Ask, points: float) -> list[Any]:
    if ask.inputs:
        stub = f"def {name}({', '.join(inspect.signature(ask.answer).parameters)}):\n    return ..."
    else:
        size = flat(ask.answer).size
        stub = f"{name} = [{', '.join(['...'] * size)}]" if size > 1 else f"{name} = ..."
        stub += f"  # {', '.join(ask.labels)}" if ask.labels else ""
    answer = ANSWER.format(stub=stub, name=name), name, _role(name, locked=False, solution=True)
    test = TEST.format(name=name), f"{name}_test", _role(f"{name}_test", grade=True, points=points)
    return [Cell("code", *answer).as_json(), Cell("code", *test).as_json()]


def _role(name: str, **changes: Any) -> dict[str, Any]:
    locked = {"schema_version": 3, "locked": True, "grade": False, "solution": False}
    return locked | {"grade_id": name} | changes
