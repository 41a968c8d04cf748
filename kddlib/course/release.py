"""Student copies and worked keys, made from the masters."""

import hashlib
import importlib.util
import os
import re
import subprocess
import sys
import sysconfig
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kddlib.course import CourseError
from kddlib.course.execute import execute
from kddlib.course.files import read_json, write_json
from kddlib.course.master import Master, find_masters
from kddlib.course.notebook import cells_if_any
from kddlib.homework.problem import canonical
from kddlib.homework.sheet import PRACTICE

TERM = re.compile(r'^TERM = ".*"$')
HAND_IN = "## Before you hand in"
FOR_PRACTICE = (
    "**This copy is for practice. Do not hand it in.** Its numbers are not those that a course "
    "grades. If you have homework to hand in, work on the copy from your instructor. On Binder or "
    "Colab, download this file to keep your work."
)
TIME_LIMIT = (
    "**Time limit.** In grading, each cell may run for {} seconds. A cell that takes longer is "
    "left out, and what depends on it earns nothing."
)


def release(course: Path, term: str | None = None, seconds: int | None = None) -> list[Master]:
    """Write a student copy of each master into `course`, with any new term or time limit."""
    for master in find_masters(course).values():
        copy = course / master.path.name
        if copy.exists() and not _is_as_released(copy):
            raise CourseError(f"{copy.name} has edits that would be lost. Move it away first.")
    require_nbgrader()
    if term is not None:
        _set_term(course, canonical(term))
    masters = list(with_time_limit(course, seconds).values())
    with TemporaryDirectory() as folder:
        generate(course, "*", "--no-db", f"--CourseDirectory.release_directory={folder}")
        for master in masters:
            copy = Path(folder, master.name, master.path.name)
            notebook = read_json(copy)
            notebook["cells"] = _with_terms_of_use(notebook["cells"], master)
            sources = ["".join(cell["source"]) for cell in notebook["cells"]]
            notebook["metadata"]["kddlib_digest"] = _digest(sources)
            write_json(course / copy.name, notebook)
    return masters


def with_time_limit(course: Path, seconds: int | None) -> dict[str, Master]:
    """The masters, once any new limit is stored in them."""
    if seconds is not None:
        if not 1 <= seconds <= 3600:
            raise CourseError("A time limit is from 1 to 3600 seconds.")
        for master in find_masters(course).values():
            notebook = read_json(master.path)
            notebook["metadata"]["kddlib_seconds"] = seconds
            write_json(master.path, notebook)
    return find_masters(course)


def answer_key(course: Path, student: str) -> str:
    """What the masters' solutions print for one ID. It needs the masters, so students have none."""
    if not canonical(student):
        raise CourseError("Give the ID of the student whose key you want.")
    parts = []
    for master in find_masters(course).values():
        cells = [
            replace(cell, source=f"STUDENT_ID = {student!r}") if cell.name == "student_id" else cell
            for cell in master.cells
            if cell.name and not cell.is_test
        ]
        parts.append(f"\n== {master.name} ==\n")
        for cell, run in zip(cells, execute(cells, master.seconds, master.files), strict=True):
            if run.error:
                raise CourseError(f"{master.path}, cell {cell.name}: {run.error}: {run.message}")
            parts.append(run.printed)
    return "".join(parts).strip()


def require_nbgrader() -> None:
    if importlib.util.find_spec("nbgrader") is None:
        raise CourseError("This needs nbgrader. Install it with: python -m pip install nbgrader")


def generate(course: Path, *arguments: str) -> None:
    """Have nbgrader strip the masters of their solutions, hidden tests and rubrics."""
    command = ["-X", "utf8", "-W", "ignore", "-m", "nbgrader", "generate_assignment", *arguments]
    # nbgrader runs `alembic`, which is not on PATH unless the environment has been activated.
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    run = subprocess.run(
        [sys.executable, *command, "--log-level=ERROR"],
        cwd=course,
        env=os.environ | {"PATH": path, "PYTHONIOENCODING": "utf-8"},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if run.returncode:
        raise CourseError(f"nbgrader could not read a master:\n{run.stderr.strip()}")


def _with_terms_of_use(cells: list[Any], master: Master) -> list[Any]:
    note = TIME_LIMIT.format(master.seconds)
    if master.term == PRACTICE:
        note = FOR_PRACTICE
        cells = [cell for cell in cells if not "".join(cell["source"]).startswith(HAND_IN)]
    added = {"cell_type": "markdown", "id": "terms-of-use", "metadata": {}, "source": [note]}
    return [*cells[:1], added, *cells[1:]]


def _set_term(course: Path, term: str) -> None:
    if not re.fullmatch(r"[\w-]+", term):
        raise CourseError("A term's word is letters, digits and hyphens, such as spring-2027.")
    changing = [master for master in find_masters(course).values() if master.term not in ("", term)]
    if any(any(course.glob(f"submitted/*/{master.name}/")) for master in changing):
        raise CourseError(
            "A new word would make the answers in submitted/ wrong. Start the new term in a new "
            "folder, with a copy of source/ and nbgrader_config.py."
        )
    for master in changing:
        notebook = read_json(master.path)
        for cell in notebook["cells"]:
            lines = "".join(cell["source"]).splitlines(keepends=True)
            cell["source"] = [TERM.sub(f'TERM = "{term}"', line) for line in lines]
        write_json(master.path, notebook)


def _is_as_released(copy: Path) -> bool:
    sources = [cell.source for cell in cells_if_any(copy.read_bytes())]
    return bool(sources) and read_json(copy)["metadata"].get("kddlib_digest") == _digest(sources)


def _digest(sources: list[str]) -> str:
    return hashlib.sha256("\0".join(sources).encode()).hexdigest()
