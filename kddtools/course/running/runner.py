"""The process in which one notebook runs: IPython without a kernel, which starts far sooner.

It adds a line to a file as each cell ends, so that a crash shows which cell caused it.
"""

import ast
import faulthandler
import io
import json
import linecache
import multiprocessing
import os
import pickle
import sys
import tempfile
import traceback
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
    if sys.platform == "linux" and course:
        from kddtools.course.running.confine import confine

        confine(course)
    # The notebook chooses for its own pools. Python 3.14's choice on Linux would need a socket.
    if sys.version_info < (3, 14):
        multiprocessing.set_start_method(None, force=True)
    shell = Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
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


def _run_cell(shell: Shell, cell: Cell) -> dict[str, Any]:
    printed = Printed()
    with capture_output() as shown, redirect_stdout(printed), redirect_stderr(printed):
        result = shell.run_cell(cell.source)
    pictures = [output.data.get("image/png") for output in shown.outputs]
    outcome: dict[str, Any] = {
        "printed": printed.getvalue(),
        "pictures": [png for png in pictures if isinstance(png, str)],
    }
    if (error := result.error_before_exec or result.error_in_exec) is not None:
        cause = (cell.is_test and error.__cause__) or error
        outcome |= {
            "error": type(error).__name__,
            "message": str(error)[:LONGEST_OUTPUT],
            "slips": getattr(error, "slips", []),
            "cause": type(cause).__name__,
            "missing": cause.name if isinstance(cause, NameError) else None,
            "in_annotation": any(map(_is_annotation, traceback.extract_tb(cause.__traceback__))),
        }
    elif cell.is_test:
        with suppress(TypeError, ValueError, OverflowError):
            value = np.asarray(result.result)
            if value.dtype != bool:
                outcome["value"] = float(value.item())
            elif not value.all():
                outcome["value"] = 0
    return outcome


def _is_annotation(frame: traceback.FrameSummary) -> bool:
    """Whether a cell was evaluating an annotation, which Python 3.14 no longer does."""
    lines = linecache.getlines(frame.filename) if frame.filename.startswith("<ipython") else []
    for node in ast.walk(ast.parse("".join(lines))):
        note = getattr(node, "annotation", None) or getattr(node, "returns", None)
        if (
            note
            and frame.lineno == note.lineno
            and frame.colno in range(note.col_offset, note.end_col_offset)
        ):
            return True
    return False
