"""An instructor's own questions: try them on many IDs, and give each its cells in the master."""

import inspect
import io
import json
import os
import re
import subprocess
import sys
import traceback
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from kddlib.homework import Ask, Sheet
from kddlib.homework.kinds import ChoiceAnswer
from kddlib.homework.values import flat
from kddtools.course import CourseError, proof
from kddtools.course.files import read_json, write_json
from kddtools.course.master import Master
from kddtools.course.notebook import Cell
from kddtools.site.runtime.outline import Outline, differences, outline_of

IDS = [f"s{number}" for number in range(1001, 1301)]
#: A function's check is slow beside a number's, and its cases are the same for every ID.
FEW_IDS = IDS[:20]
#: Python orders a set of words by a seed that is new in each process. Two words keep one order
#: under all of these seeds about once in 128 times.
HASH_SEEDS = range(1, 9)
GRADES = re.compile(r"""hw\.grade\(\s*["'](\w+)""")
DECLARED = re.compile(r"@question\s+def (\w+)")
SHEET = re.compile(r"""Sheet\(\s*["']([^"']*)""")
SEALED = re.compile(r"^hw\.unseal\(", re.MULTILINE)
ANSWER = """{stub}
### BEGIN SOLUTION
{name} = hw.ask("{name}").solution
### END SOLUTION"""
TEST = """hw.check("{name}", {name})
### BEGIN HIDDEN TESTS
hw.grade("{name}", {name})
### END HIDDEN TESTS"""


def prepare(master: Master) -> None:
    """Prove each question, print what that found, and add the cells that the master lacks."""
    sheets = {student: sheet_of(master, student) for student in IDS}
    hw = sheets[IDS[0]]
    remarks = [remark for name in hw.own for remark in _try(master, name, sheets)]
    require_the_same_each_time(master, to_prove=[*hw.own])
    print(f"{master.name}: tried {', '.join(hw.own) or 'nothing'} on {len(IDS)} IDs.")
    for cell in master.declarations.values():
        for name in {*DECLARED.findall(cell.source)} - {*hw.own}:
            print(f"    {name}: is not asked, as no cell has hw.add({name}).")
    for remark in remarks:
        print(f"    {remark}")
    _complete(master)


def _try(master: Master, name: str, sheets: dict[str, Sheet]) -> list[str]:
    """Prove one question. Gives a line for each wrong answer that passes, with a count of IDs."""
    passing: Counter[str] = Counter()
    asks = {student: hw.ask(name) for student, hw in sheets.items()}
    for student, ask in asks.items():
        with _blaming(master, f"{student} in {name}"), chdir(master.path.parent):
            if student in FEW_IDS or not ask.is_function:
                proof.prove(name, ask)
            passing.update(f'"{slip}"' for slip in proof.hidden_mistakes(name, ask))
            passing.update(["0"] if proof.lets_zero_pass(name, ask) else [])
    try:
        proof.require_clear_zeros(name, asks)
    except ValueError as error:
        raise CourseError(f"{master.path}: {error}") from None
    return [
        f"{name}: for {count} of them, {wrong} cannot be told from the answer, so it would earn "
        "the points. If that is too many, draw other numbers or give a smaller tolerance."
        for wrong, count in passing.items()
    ]


def require_the_same_each_time(master: Master, to_prove: list[str]) -> None:
    """A student's notebook and grading must ask the same, and so must two runs of `exam`.

    The questions in `to_prove` are also proved in each new process.
    """
    first = _outline(master)
    if again := next(differences(first, _outline(master)), None):
        raise CourseError(
            f"{master.path}: in {again[1]}, one ID gets different numbers each time. Take all "
            "numbers from `draw`."
        )
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        others = list(pool.map(partial(_outline_in_new_process, master, to_prove), HASH_SEEDS))
    for other in others:
        for student, name in differences(first, other):
            raise CourseError(
                f"{master.path}: in {name}, the ID {student} gets a different question each time "
                "that Python starts. The usual cause is a set, whose order changes, or hash(). "
                "Use a list, or write sorted(...) around the set."
            )


def _outline(master: Master) -> Outline:
    sheets = {student: sheet_of(master, student) for student in FEW_IDS}
    with _blaming(master, "that was tried"), chdir(master.path.parent):
        return {student: outline_of(hw) for student, hw in sheets.items()}


def _outline_in_new_process(master: Master, to_prove: list[str], seed: int) -> Any:
    run = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", __name__, str(master.path), *to_prove],
        env=os.environ | {"PYTHONHASHSEED": str(seed), "PYTHONIOENCODING": "utf-8"},
        capture_output=True,
        encoding="utf-8",
    )
    if run.returncode:
        cause = run.stderr.strip().rpartition("CourseError: ")[2]
        raise CourseError(
            f"A question works only in some runs of Python. Does it use a set?\n{cause}"
        )
    return json.loads(run.stdout.splitlines()[-1])


def _prove_and_print_outline(master: Master, to_prove: list[str]) -> None:
    hw = sheet_of(master, IDS[0])
    for name in to_prove:
        with _blaming(master, f"{IDS[0]} in {name}"), chdir(master.path.parent):
            proof.prove(name, hw.ask(name))
    print(f"\n{json.dumps(_outline(master))}")


def sheet_name(cells: list[Cell], otherwise: str) -> str:
    """The name from which a notebook's numbers are drawn. Its file may have been renamed."""
    return str(next(iter(SHEET.findall("\n".join(cell.source for cell in cells))), otherwise))


def sealed_cells(cells: list[Cell]) -> list[str]:
    return [cell.source for cell in cells if cell.kind == "code" and SEALED.search(cell.source)]


def sheet_of(master: Master, student: str) -> Sheet:
    """`hw` as the master has it, with the instructor's questions."""
    return _declare(master, student)[0]


def _declare(master: Master, student: str) -> tuple[Sheet, dict[str, int]]:
    """The sheet, and for each question of the instructor's the place of the cell that adds it."""
    hw, places = Sheet(sheet_name(master.cells, master.name), student, master.term), {}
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
    if ask.is_function:
        stub = f"def {name}({', '.join(inspect.signature(ask.answer).parameters)}):\n    return ..."
    elif isinstance(ask.kind, ChoiceAnswer):
        stub = f'{name} = ...  # One letter in quotes, such as "A".'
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


if __name__ == "__main__":
    _prove_and_print_outline(Master(Path(sys.argv[1])), sys.argv[2:])
