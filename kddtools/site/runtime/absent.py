"""During a build: which of an author's cells a page cannot run, and what it runs instead.

Such a cell leaves none of its names behind, not even an earlier value. So a cell that depends on
it fails in its turn, and cannot give a wrong number.
"""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress

from kddtools.site.runtime.changes import ANY_NAME, assigned, changed

ABSENT = re.compile(r"No module named '(\w+)|cannot import name .* from '(IPython)")
UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")


class Absences:
    """Those of one notebook, read from the top."""

    def __init__(self) -> None:
        self._package_of = {"get_ipython": "IPython"}
        self._functions: dict[str, ast.FunctionDef] = {}

    def judge(self, source: str, error: str) -> str:
        """As JSON, what to add to a cell that has just failed. Nothing, if it is its own fault."""
        with suppress(SyntaxError):
            body = ast.parse(source).body
            self._functions |= {it.name: it for it in body if isinstance(it, ast.FunctionDef)}
        name = package = ""
        if found := ABSENT.search(error):
            package = found[1] or found[2]
        elif found := UNDEFINED.search(error):
            name = found[1]
            package = self._package_of.get(name) or self._package_of.get(ANY_NAME, "")
        if package in ("", "numpy", "kddlib"):
            return "{}"
        tree = ast.parse(source)
        lost = sorted(changed(tree, self._functions))
        self._package_of |= dict.fromkeys(lost, package)
        lines = [f"globals().pop({each!r}, None);" for each in lost]
        for statement in _imports(tree):
            try:
                exec(line := ast.unparse(statement), {})
                # Python takes these only at the top of a cell.
                lines.insert(0 if line.startswith("from __future__") else len(lines), line)
            except ImportError:
                absent = re.split(r"\W", line)[1]
                self._package_of |= dict.fromkeys(assigned(ast.parse(line)), absent)
        through = "" if name == "get_ipython" else name
        return json.dumps({"needs": [package], "through": through, "python": "\n".join(lines)})


def _imports(tree: ast.Module) -> Iterator[ast.stmt]:
    for statement in tree.body:
        if isinstance(statement, ast.Import):
            yield from (ast.Import([alias]) for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom):
            module = statement.module
            yield from (ast.ImportFrom(module, [alias], 0) for alias in statement.names)
