"""The instructor's side: release, key and grades, in a folder laid out as nbgrader expects."""

import hashlib
import importlib.util
import os
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbclient import NotebookClient

from kddlib.homework.problem import canonical
from kddlib.homework.sheet import WrongID

TERM = re.compile(r'^TERM = "(.*)"$', re.MULTILINE)


class CourseError(ValueError):
    """The course folder does not allow what was asked. The message is for the instructor."""


def release(course: Path, term: str | None = None) -> list[Path]:
    """Write a student copy of each master into `course`, for a new term's word if one is given."""
    masters = _masters(course)
    _require_nbgrader()
    copies = [course / master.name for master in masters]
    for copy in filter(Path.exists, copies):
        if (old := _read(copy)).metadata.get("kddlib_digest") != _digest(old):
            raise CourseError(f"{copy.name} has edits that would be lost. Move it away first.")
    if term is not None:
        _set_term(course, masters, canonical(term))
    with TemporaryDirectory() as folder:
        target = f"--CourseDirectory.release_directory={folder}"
        _nbgrader(course, "generate_assignment", "*", "--no-db", target)
        for master, copy in zip(masters, copies, strict=True):
            notebook = _read(Path(folder, master.parent.name, master.name))
            notebook.metadata.kddlib_digest = _digest(notebook)
            nbformat.write(notebook, copy)
    return copies


def answer_key(course: Path, student: str) -> str:
    """What the masters' solutions print for one ID. It needs the masters, so students have none."""
    if not canonical(student):
        raise CourseError("Give the ID of the student whose key you want.")
    parts = []
    for master in _masters(course):
        notebook = _read(master)
        notebook.cells = [cell for cell in notebook.cells if "nbgrader" in cell.metadata]
        for cell in notebook.cells:
            if cell.metadata.nbgrader.grade_id == "student_id":
                cell.source = f"STUDENT_ID = {student!r}"
        NotebookClient(notebook, resources={"metadata": {"path": master.parent}}).execute()
        parts.append(f"\n== {master.stem} ==\n")
        for cell in notebook.cells:
            if not cell.metadata.nbgrader.grade:
                parts += [output.get("text", "") for output in cell.get("outputs", [])]
    return "".join(parts).strip()


def grade(course: Path) -> list[str]:
    """Autograde everything in submitted/, write grades.csv, and list what needs a look."""
    masters = {master.parent.name: master for master in _masters(course)}
    _require_nbgrader()
    names = sorted({path.parent.name for path in course.glob("submitted/*/*/*")} & set(masters))
    if not names:
        raise CourseError("Nothing to grade. Put each notebook at submitted/ID/NAME/NAME.ipynb.")
    notices = [notice for name in names for notice in _autograde(course, name)]
    _nbgrader(course, "export")
    for path in sorted(filter(Path.is_file, course.glob("submitted/**/*"))):
        place = path.relative_to(course / "submitted")
        if place.name != "timestamp.txt" and not any(part[0] == "." for part in place.parts):
            notices += [f"{place}: {notice}" for notice in _review(course, place, masters)]
    return [*notices, *_unmarked(course)]


def _autograde(course: Path, name: str) -> Iterator[str]:
    _nbgrader(course, "generate_assignment", name, "--force")
    # Without --force, work that is handed in again would keep its old score.
    command = ["autograde", name, "--force"]
    try:
        _nbgrader(course, *command)
    except CourseError:
        # One broken notebook can end the run, and must not cost the other students their scores.
        for folder in sorted(course.glob(f"submitted/*/{name}/")):
            try:
                _nbgrader(course, *command, f"--student={folder.parent.name}")
            except CourseError as error:
                yield f"{folder.parent.name}: {error}"


def _review(course: Path, place: Path, masters: dict[str, Path]) -> Iterator[str]:
    """What is odd about the file at `place` in submitted/."""
    master, graded = masters.get(place.parent.name), course / "autograded" / place
    if master is None or place.name != master.name or not graded.exists():
        yield "not graded. It must be a notebook that opens, at submitted/ID/NAME/NAME.ipynb."
        return
    handed_in = course / "submitted" / place
    ids = [cell.metadata.get("nbgrader", {}).get("grade_id") for cell in _read(handed_in).cells]
    for copied in sorted({name for name in ids if name and ids.count(name) > 1}):
        yield f"the cell {copied} was copied, and only its last copy counts."
    if (term := _term(handed_in)) != _term(master):
        yield f"worked on the numbers of term {term!r}, but graded on those of {_term(master)!r}."
    outputs = [output for cell in _read(graded).cells for output in cell.get("outputs", [])]
    for reason in {out.evalue for out in outputs if out.get("ename") == WrongID.__name__}:
        yield f"no points for the student's own numbers. {reason}"


def _unmarked(course: Path) -> Iterator[str]:
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        for work in (work for student in book.students for work in student.submissions):
            for mark in (mark for notebook in work.notebooks for mark in notebook.grades):
                if mark.auto_score is None and mark.manual_score is None:
                    where = f"{work.student.id}: {work.name}, {mark.name}"
                    yield f"{where} counts 0 until you mark it."


def _set_term(course: Path, masters: list[Path], term: str) -> None:
    if not re.fullmatch(r"[\w-]+", term):
        raise CourseError("A term's word is letters, digits and hyphens, such as spring-2027.")
    changing = [master for master in masters if _term(master) not in (None, term)]
    if changing and any(course.glob("submitted/*/")):
        raise CourseError(
            "A new word would make the answers in submitted/ wrong. Start the new term in a new "
            "folder, with a copy of source/ and nbgrader_config.py."
        )
    for master in changing:
        notebook = _read(master)
        for cell in notebook.cells:
            cell.source = TERM.sub(f'TERM = "{term}"', cell.source)
        nbformat.write(notebook, master)


def _term(path: Path) -> str | None:
    found = TERM.search("\n".join(cell.source for cell in _read(path).cells))
    return found[1] if found else None


def _digest(notebook: Any) -> str:
    return hashlib.sha256("\0".join(cell.source for cell in notebook.cells).encode()).hexdigest()


def _masters(course: Path) -> list[Path]:
    masters = sorted(course.glob("source/*/*.ipynb"))
    if not masters or not (course / "nbgrader_config.py").exists():
        raise CourseError(
            f"{course.resolve()} needs source/ and nbgrader_config.py. Work in a copy of the "
            "repository's notebooks/homework folder; an installed kddlib has no masters."
        )
    return masters


def _read(path: Path) -> Any:
    return nbformat.read(path, as_version=4)


def _require_nbgrader() -> None:
    if importlib.util.find_spec("nbgrader") is None:
        raise CourseError("This needs nbgrader. Install it with: python -m pip install nbgrader")


def _nbgrader(course: Path, *arguments: str) -> None:
    command = [sys.executable, "-W", "ignore", "-m", "nbgrader", *arguments, "--log-level=ERROR"]
    # nbgrader runs `alembic`, which is not on PATH unless the environment has been activated.
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    run = subprocess.run(
        command,
        cwd=course,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        errors="replace",
    )
    if run.returncode:
        raise CourseError(f"nbgrader {arguments[0]} failed:\n{run.stderr.strip()}")
