"""The process in which one notebook runs: IPython without a kernel, which starts far sooner.

It adds a line to a file as each cell ends, so that a crash shows which cell caused it.
"""

import faulthandler
import io
import json
import multiprocessing
import os
import pickle
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from kddlib.homework.sheet import Sheet
from kddtools.course.files import write
from kddtools.course.notebook import Cell

LONGEST_OUTPUT = 10_000


class Printed(io.StringIO):
    """Keeps only the start, since a loop may print without end."""

    def write(self, text: str) -> int:
        super().write(text[: LONGEST_OUTPUT - self.tell()])
        return len(text)


class Shell(InteractiveShell):
    # The usual way to run `!command` needs a terminal.
    system = InteractiveShell.system_raw

    def showtraceback(self, *arguments: Any, **options: Any) -> None:
        """An error is read from the cell's result, and laying out its traceback is slow."""

    def enable_gui(self, gui: Any = None) -> None:
        """There is no window to serve, but `%matplotlib inline` must not fail."""


def run_notebook(folder: Path) -> None:
    """Run the job in `folder`. Only its subfolder home/ is the notebook's to change."""
    runs, overrun = (folder / "runs").open("wb", 0), (folder / "overrun").open("wb")
    cells, left_out, seconds, files, sender, course = pickle.loads((folder / "job").read_bytes())
    home, own_id = folder / "home", os.getpid()
    home.mkdir()
    os.chdir(home)
    for place, content in files.items():
        write(home / place, content)
    os.environ["IPYTHONDIR"] = os.environ["TMPDIR"] = tempfile.tempdir = str(home)
    if sender:
        Sheet.grade_for(sender)
        # Tests that were written for nbgrader may look for this.
        os.environ["NBGRADER_EXECUTION"] = "autograde"
    if sys.platform != "win32":
        os.setsid()
    try:
        shell = _start_shell(is_grading=bool(sender), course=course)
    except Exception as error:
        runs.write(f"{type(error).__name__}: {error}".encode())
        os._exit(1)
    sys.path.append("")
    for stream in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    runs.write(b"started\n")
    for at, cell in enumerate(cells):
        # This watchdog ends even a loop that holds the interpreter or catches every error.
        faulthandler.dump_traceback_later(seconds, file=overrun, exit=True)
        outcome = _run_cell(shell, cell) if cell.kind == "code" and at not in left_out else {}
        # After os.fork(), two processes come back from the cell, and only one may report.
        if os.getpid() != own_id:
            break
        runs.write(json.dumps(outcome).encode() + b"\n")
    # Threads and exit handlers that a notebook left behind must not hold up the class.
    os._exit(0)


def _start_shell(is_grading: bool, course: Path | None) -> Shell:
    if sys.platform == "linux" and is_grading:
        from kddtools.course.running import confine

        confine.limit_memory()
        if course:
            confine.confine(course)
    # The notebook chooses for its own pools. Python 3.14's choice on Linux would need a socket.
    if sys.version_info < (3, 14):
        multiprocessing.set_start_method(None, force=True)
    return Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))


def _run_cell(shell: Shell, cell: Cell) -> dict[str, Any]:
    printed, warned = Printed(), Printed()
    with capture_output() as shown, redirect_stdout(printed), redirect_stderr(warned):
        result = shell.run_cell(cell.source)
    pictures = [output.data.get("image/png") for output in shown.outputs]
    outcome: dict[str, Any] = {
        "printed": printed.getvalue(),
        "warned": warned.getvalue(),
        "pictures": [png for png in pictures if isinstance(png, str)],
    }
    if isinstance(hw := shell.user_ns.get("hw"), Sheet):
        asked = {name: texts for name, texts in hw.shown.items() if hw.needs_id(name)}
        outcome |= {"shown": asked, "verdicts": hw.verdicts}
        # Each cell reports only what it showed and checked itself.
        hw.shown, hw.verdicts = {}, {}
    if (error := result.error_before_exec or result.error_in_exec) is not None:
        cause = (cell.is_test and error.__cause__) or error
        outcome |= {
            "error": type(error).__name__,
            "message": str(error)[:LONGEST_OUTPUT],
            "slips": getattr(error, "slips", []),
            "cause": type(cause).__name__,
            "missing": cause.name if isinstance(cause, NameError) else None,
        }
    elif cell.is_test:
        with suppress(TypeError, ValueError, OverflowError):
            value = np.asarray(result.result)
            if value.dtype != bool:
                outcome["value"] = float(value.item())
            elif not value.all():
                outcome["value"] = 0
    return outcome
