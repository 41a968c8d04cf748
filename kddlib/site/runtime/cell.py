"""Run one cell's source, and collect what it shows."""

import ast
import io
import linecache
import pickle
import traceback
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from kddlib.live.errors import hint
from kddlib.live.live import Live
from kddlib.site.runtime.source import assigned, inputs, parse

Names = dict[str, Any]
MAX_PRINTED = 50_000


class Outputs(io.TextIOBase):
    """Printed text and displayed values, in order."""

    def __init__(self) -> None:
        self.shown: list[Any] = []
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


class Run:
    """One run of a cell. `lacking` maps names to the absent package that would have made them."""

    def __init__(self, file: str, source: str, names: Names, lacking: dict[str, str]) -> None:
        self.file, self.source, self._names, self._lacking = file, source, names, lacking
        self.outputs = Outputs()
        self.bound: Names = {}
        self.needs: list[str] = []
        self.error: dict[str, Any] | None = None
        self._reads: set[str] = set()
        self._calls: set[str] = set()
        self._inputs: Names = {}

    def execute(self) -> None:
        lines = self.source.splitlines(keepends=True)
        linecache.cache[self.file] = len(self.source), None, lines, self.file
        try:
            tree = parse(self.source, self.file)
            self._note_inputs(tree)
            with redirect_stdout(self.outputs), redirect_stderr(self.outputs):
                for statement in tree.body:
                    self._execute(statement, show=statement is tree.body[-1])
        except BaseException as error:
            self.error = self._describe(error)

    def is_stale(self) -> bool:
        """Whether a value that the cell read has changed since it ran."""
        return self._inputs != self._fingerprints()

    def _execute(self, statement: ast.stmt, show: bool) -> None:
        """A statement that needs an absent package is passed over, so that the rest still works."""
        names, before, targets = self._names, dict(self._names), assigned(statement)
        try:
            if show and isinstance(statement, ast.Expr):
                value = eval(compile(ast.Expression(statement.value), self.file, "eval"), names)
                if value is not None and not self.source.rstrip().endswith(";"):
                    self.outputs.display(value)
            else:
                exec(compile(ast.Module([statement], []), self.file, "exec"), names)
        except (ImportError, NameError) as error:
            name = error.name or ""
            if isinstance(error, ModuleNotFoundError) or name == "IPython.display":
                package = name.partition(".")[0]
            else:
                package = self._lacking.get(name, "")
            if package in ("", "numpy", "kddlib"):
                raise
            self._lacking.update(dict.fromkeys(targets, package))
            if package not in self.needs:
                self.needs.append(package)
        for name, value in names.items():
            if name in targets or name not in before or before[name] is not value:
                self.bound[name] = value

    def _note_inputs(self, tree: ast.Module) -> None:
        # Compiling finds what parsing does not, such as a stray `return`, with its true line.
        outermost = compile(tree, self.file, "exec").co_names
        self._reads = inputs(tree)
        callees = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
        self._calls = {callee.id for callee in callees if isinstance(callee, ast.Name)}
        # This leaves out calls inside a lambda or a def, which are made later.
        self._calls &= set(outermost)
        self._inputs = self._fingerprints()

    def _fingerprints(self) -> Names:
        """A function that is only handed to an explorer is left out: the explorer follows it."""
        values = {name: self._names.get(name) for name in self._reads}
        return {
            name: value if callable(value) else _fingerprint(value)
            for name, value in values.items()
            if name in self._calls or not callable(value)
        }

    def _describe(self, error: BaseException) -> dict[str, Any]:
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
            if file == self.file:
                lines.append(f"line {number}:  {code}")
                own_line = number
            elif file.startswith("cell "):
                lines.append(f"line {number} of another cell:  {code}")
        return {"text": "\n".join(lines), "line": own_line}


def _fingerprint(value: Any) -> Any:
    """Something that compares equal for equal values, arrays included."""
    try:
        return pickle.dumps(value)
    except Exception:
        return id(value), value
