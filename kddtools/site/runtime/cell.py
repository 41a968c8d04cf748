"""Run one cell's source, and collect what it shows."""

import ast
import io
import linecache
import re
import sys
import textwrap
import traceback
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from kddlib.live.errors import hint
from kddlib.live.live import Live
from kddlib.live.student import parsed

Names = dict[str, Any]
MAX_PRINTED = 50_000
ADVICE: dict[type, str] = {
    NameError: "A cell knows only the names that the cells above it define, as they now stand.",
    ModuleNotFoundError: "This page has NumPy, kddlib and Python's standard library.",
}


class Outputs(io.TextIOBase):
    """Printed text and displayed values, in order, and the error that ended them."""

    def __init__(self) -> None:
        self.shown: list[Any] = []
        self.error: dict[str, Any] | None = None
        self._printed = 0

    def write(self, text: str) -> int:
        room = MAX_PRINTED - self._printed
        self._printed += len(text)
        if room >= 0 and text:
            if not (self.shown and isinstance(self.shown[-1], str)):
                self.shown.append("")
            self.shown[-1] += text if len(text) <= room else text[:room] + "\n… and more."
        return len(text)

    def display(self, *values: Any) -> None:
        for value in values:
            if isinstance(value, Live):
                self.shown.append(value)
            else:
                self.write(f"{value!r}\n")


def execute(file: str, source: str, names: Names) -> Outputs:
    # IPython's rule, which grading follows too: only an indent that every line has is removed.
    source = textwrap.dedent(source)
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    outputs = Outputs()
    try:
        tree = parsed(source, file)
        last = tree.body[-1] if tree.body else None
        shown: ast.expr = ast.Constant(None, lineno=1, col_offset=0)
        if isinstance(last, ast.Expr) and not re.search(r";\s*(#.*\s*)?$", source):
            tree.body.pop()
            shown = last.value
        statements = compile(tree, file, "exec")
        expression = compile(ast.Expression(shown), file, "eval")
        with redirect_stdout(outputs), redirect_stderr(outputs):
            exec(statements, names)
            if (value := eval(expression, names)) is not None:
                outputs.display(value)
    except BaseException as error:
        outputs.error = _describe(error, file, source)
    return outputs


def _describe(error: BaseException, own_file: str, source: str) -> dict[str, Any]:
    """The error, and each line of the notebook's own code that led to it."""
    calls = traceback.extract_tb(error.__traceback__)
    places = [(call.filename, call.lineno) for call in calls]
    text = str(error)
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
        text = error.msg
    lines, own_line = [f"{type(error).__name__}: {text[:2000]}{hint(error)}"], None
    # A recursion repeats its lines a thousand times.
    for file, number in dict.fromkeys(places):
        code = linecache.getline(file, number or 0).strip()
        if file == own_file:
            lines.append(f"line {number}:  {code}")
            own_line = number
        elif file.startswith("cell "):
            lines.append(f"line {number} of another cell:  {code}")
    homework = sys.modules.get("kddlib.homework.advice")
    advice = (homework and homework.advice(error, source)) or ADVICE.get(type(error))
    return {"text": "\n".join([*lines, advice] if advice else lines), "line": own_line}
