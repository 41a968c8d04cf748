"""New masters, and the student copies that are made from them."""

import os
import re
import subprocess
import sys
import sysconfig
import warnings
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from kddlib.__main__ import lessons_folder
from kddlib.homework.problem import canonical
from kddlib.homework.sheet import HOMEWORKS, PRACTICE
from kddtools.course import CourseError, changes, copies, own_questions
from kddtools.course.files import read_json, write, write_json
from kddtools.course.master import Master, declares, find_masters, sealed
from kddtools.course.notebook import Cell, cells_in

TERM = re.compile(r'^TERM = ".*"$')
HAND_IN = "## Before you hand in"
FOR_PRACTICE = (
    "**This copy is for practice. Do not hand it in.** Nobody will mark it, and its points only "
    "show how much each question would count. If you have homework to hand in, use the copy from "
    "your instructor, which has different numbers. If you work on the online services Binder or "
    "Colab, download this file to keep your work."
)
TIME_LIMIT = (
    "**Time limit.** In grading, each cell may run for {} seconds. A cell that takes longer is "
    "left out, and any answer that needs that cell earns no points."
)


def start(course: Path, name: str) -> str:
    """Write a new master, and whatever else makes `course` a course folder."""
    if not re.fullmatch(r"\w([\w .-]*\w)?", name):
        raise CourseError("A sheet's name is letters, digits and hyphens, such as week-5.")
    path, config = course / "source" / name / f"{name}.ipynb", course / "nbgrader_config.py"
    if path.parent.exists() or name in HOMEWORKS:
        raise CourseError(f"source/ or kddlib has a sheet {name} already. Choose another name.")
    terms = [Master(other).term for other in course.glob("source/*/[!.]*.ipynb")]
    text = (Path(__file__).parent / "templates" / "master.json").read_text("utf-8")
    term = next(filter(None, terms), PRACTICE)
    if not config.exists():
        write(config, (lessons_folder() / "homework" / config.name).read_bytes())
    write(path, text.replace("$term", term).replace("$name", name).encode())
    return f"Write your questions in {path.relative_to(course)}, then run `release`."


def release(course: Path, term: str | None, limit: int | None) -> str:
    """Write a student copy of each master into `course`, with any new term or time limit."""
    for master in find_masters(course).values():
        if master.copy.exists() and not copies.is_as_released(master.copy):
            raise CourseError(
                f"{master.copy.name} has edits that would be lost. Move it away first."
            )
    require("nbgrader")
    if term is not None:
        _set_term(course, canonical(term))
    for master in find_masters(course).values():
        if master.declarations:
            _prepare(master)
    lines = []
    with TemporaryDirectory() as folder:
        generate(course, "*", folder, "--no-db")
        for master in with_time_limit(course, limit).values():
            copy = Path(folder, master.name, master.path.name)
            notebook = read_json(copy)
            cells, note, use = notebook["cells"], TIME_LIMIT.format(master.seconds), "Hand out"
            if master.term == PRACTICE:
                note, use = FOR_PRACTICE, "For practice only, until you choose a word with --term"
                cells[:] = [
                    cell for cell in cells if not "".join(cell["source"]).startswith(HAND_IN)
                ]
            else:
                copies.keep_older_cells(master, cells_in(copy))
            # A bundled master lists the wordings of earlier releases.
            earlier = {*notebook["metadata"].get("kddlib_earlier", [])}
            earlier |= copies.checksums(cells_in(master.records / copies.OLDER))
            notebook["metadata"]["kddlib_earlier"] = sorted(earlier)
            cells.insert(1, Cell("markdown", note, copies.NOTE).as_json())
            notebook["metadata"]["kddlib_digest"] = copies.digest_of(
                ["".join(cell["source"]) for cell in cells]
            )
            write_json(master.copy, notebook)
            lines.append(f"{use}: {copy.name}")
    return "\n".join(lines)


def _prepare(master: Master) -> None:
    # A warning from a question would otherwise be printed once for each ID that is tried.
    with warnings.catch_warnings(record=True) as caught:
        own_questions.prepare(master)
        lines = [*changes.since_last_release(master)]
    for text in dict.fromkeys(f"{one.category.__name__}: {one.message}" for one in caught):
        lines.append(f"Students may see this warning under a question: {text}")
    for line in lines:
        print(f"    {line}")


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


def require(*packages: str) -> None:
    for name in packages:
        if not find_spec(name):
            raise CourseError(
                f"This needs {name}. In your clone of the kddlib repository, run: "
                'python -m pip install -c constraints.txt ".[grading]"'
            )


def generate(course: Path, name: str, folder: str, option: str) -> None:
    """Write a master, or "*", into `folder` as students get it: stripped, its questions sealed."""
    command = ["-X", "utf8", "-W", "ignore", "-m", "nbgrader", "generate_assignment", name]
    # nbgrader runs `alembic`, which is not on PATH unless the environment has been activated.
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    run = subprocess.run(
        [
            sys.executable,
            *command,
            option,
            f"--CourseDirectory.release_directory={folder}",
            "--log-level=ERROR",
        ],
        cwd=course,
        env=os.environ | {"PATH": path, "PYTHONIOENCODING": "utf-8"},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if run.returncode:
        raise CourseError(f"nbgrader could not read a master:\n{run.stderr.strip()}")
    for copy in (course / folder).glob(f"{name}/*.ipynb"):
        notebook = read_json(copy)
        for cell in notebook["cells"]:
            if declares(cell["cell_type"], source := "".join(cell["source"])):
                cell["source"] = [sealed(source)]
                cell["metadata"]["jupyter"] = {"source_hidden": True}
        write_json(copy, notebook)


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
