"""Run a notebook's code in a process of its own, where a cell that hangs costs only itself."""

import json
import os
import pickle
import re
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory
from threading import get_ident
from typing import NamedTuple

from kddtools.course import CourseError
from kddtools.course.notebook import Cell, Unreadable

#: After this many cells have overrun or crashed, the rest of a notebook is not run.
MOST_LOST = 4
#: The variables that Python needs. The others may hold the instructor's passwords.
PASSED_ON = re.compile(
    r"PATH(EXT)?|HOME|USER(NAME|PROFILE)?|LANG|TZ|TMP(DIR)?|TEMP|(PYTHON|LC_|LD_|DYLD_|MPL|XDG_).*"
    r"|SYSTEMROOT|WINDIR|COMSPEC|(LOCAL)?APPDATA|CONDA_PREFIX"
)
ENVIRONMENT = {
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    # A `%pip install` left over from Colab must not change the instructor's environment.
    "PIP_DRY_RUN": "1",
    "PIP_NO_INDEX": "1",
    # Each core has a notebook of its own.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


class Run(NamedTuple):
    """What came of one cell."""

    cell: Cell
    #: Why the cell was left out, if it was. Submitted code had a say in all that follows.
    stop: str = ""
    printed: str = ""
    #: What went to stderr. It differs between Pythons and between runs, so it is no evidence.
    warned: str = ""
    pictures: Sequence[str] = ()
    #: The number that a test ended with, if any. False is 0.
    value: float | None = None
    error: str = ""
    message: str = ""
    slips: Sequence[str] = ()
    #: The error behind `error`, such as the one that a checked function raised, or else the same.
    cause: str = ""
    #: The name that was not defined, if that is the cause.
    missing: str | None = None
    #: By question, the texts that the cell printed to ask it, and what its check said.
    shown: Mapping[str, Sequence[str]] = {}
    verdicts: Mapping[str, str] = {}


class NotStarted(CourseError):
    """A notebook's process ended before its first cell, so no student is at fault."""


def execute(
    cells: Sequence[Cell],
    seconds: int,
    files: Mapping[str, bytes],
    sender: Sequence[str] = (),
    course: Path | None = None,
) -> list[Run]:
    """Run `cells` beside `files`. Grading gives the sender's IDs, and the course to keep from."""
    stops: dict[int, str] = {}
    for _ in range(MOST_LOST):
        with TemporaryDirectory(ignore_cleanup_errors=True) as name:
            folder = Path(name)
            (folder / "job").write_bytes(
                pickle.dumps([cells, stops, seconds, files, sender, course])
            )
            lines = _launch(folder, 60 + seconds * len(cells))
            overran = (folder / "overrun").read_bytes()
        try:
            runs = [
                Run(cell, "", **json.loads(line)) for cell, line in zip(cells, lines, strict=False)
            ]
        except (ValueError, TypeError):
            raise Unreadable("the notebook's code wrote into the grader's results") from None
        if len(runs) == len(cells):
            break
        stops[len(runs)] = (
            f"ran past the time limit of {seconds} seconds" if overran else "crashed Python"
        )
    runs += [Run(cell, error="NotRun") for cell in cells[len(runs) :]]
    for at, stop in stops.items():
        runs[at] = Run(cells[at], stop, error=stop)
    return runs


def _launch(folder: Path, seconds: int) -> list[bytes]:
    """Have the job in `folder` run. Gives a line for each cell that ended."""
    launcher, request = _launcher(get_ident()), f"{seconds} {folder}\n"
    print(request, end="", file=launcher.stdin, flush=True)
    results = (folder / "runs").read_bytes() if request in (launcher.stdout or ()) else b""
    start, *lines = results.split(b"\n")
    if start != b"started":
        reason = start.decode() or "its process ended, with any error printed above"
        raise NotStarted(f"Python could not start a notebook: {reason}.")
    return lines[:-1]


@cache
def _launcher(thread: int) -> Popen[str]:
    """Each thread has its own. It ends with its input, and so with this process at the latest."""
    command = [sys.executable, "-P", "-Xutf8", "-m", "kddtools.course.running.launcher"]
    needed = {name: value for name, value in os.environ.items() if PASSED_ON.fullmatch(name)}
    return Popen(command, stdin=PIPE, stdout=PIPE, encoding="utf-8", env=needed | ENVIRONMENT)
