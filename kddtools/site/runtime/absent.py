"""During a build: which of an author's cells a page cannot run, and what it runs instead.

Such a cell leaves none of its names behind, not even an earlier value. So a cell that depends on
it fails in its turn, and cannot give a wrong number.
"""

import ast
import dis
import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import ModuleType

ABSENT = re.compile(r"No module named '(\w+)|cannot import name .* from '(IPython)")
UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")
#: Some magics, and `import *`, can make any name.
ANY_NAME = "*"


class Absences:
    """Those of one notebook, read from the top."""

    def __init__(self) -> None:
        self._package_of = {"get_ipython": "IPython"}

    def judge(self, source: str, error: str) -> str:
        """As JSON, what to add to a cell that has just failed. Nothing, if it is its own fault."""
        name = package = ""
        if found := ABSENT.search(error):
            package = found[1] or found[2]
        elif found := UNDEFINED.search(error):
            name = found[1]
            package = self._package_of.get(name) or self._package_of.get(ANY_NAME, "")
        if package in ("", "numpy", "kddlib"):
            return "{}"
        tree = ast.parse(source)
        lost = sorted(set(_changed(tree)))
        self._package_of |= dict.fromkeys(lost, package)
        lines = [f"globals().pop({each!r}, None);" for each in lost]
        for statement in _imports(tree):
            try:
                exec(line := ast.unparse(statement), {})
                lines.append(line)
            except ImportError:
                absent = re.split(r"\W", line)[1]
                self._package_of |= dict.fromkeys(_changed(ast.parse(line)), absent)
        through = "" if name == "get_ipython" else name
        return json.dumps({"needs": [package], "through": through, "python": "\n".join(lines)})


def _changed(tree: ast.Module) -> Iterator[str]:
    """The names that a cell assigns, and those whose values it writes into."""
    for instruction in dis.get_instructions(compile(tree, "", "exec")):
        if instruction.opname in ("STORE_NAME", "STORE_GLOBAL", "DELETE_NAME"):
            yield instruction.argval
    for node in ast.walk(tree):
        match node:
            case (
                ast.Subscript(ctx=ast.Store())
                | ast.Attribute(ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute()))
            ):
                name = re.split(r"\W", ast.unparse(node))[0]
                if not isinstance(getattr(sys.modules["__main__"], name, sys), ModuleType):
                    yield name
            case ast.alias("*"):
                yield ANY_NAME
            case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython"))), [first, *_] as given):
                if re.search("run|pylab|store|capture", ast.unparse(first)):
                    yield ANY_NAME
                # Such as the `t = 5` of `%time t = 5`.
                with suppress(SyntaxError, ValueError):
                    yield from _changed(ast.parse(ast.literal_eval(given[-1])))


def _imports(tree: ast.Module) -> Iterator[ast.stmt]:
    for statement in tree.body:
        if isinstance(statement, ast.Import):
            yield from (ast.Import([alias]) for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom):
            module = statement.module
            yield from (ast.ImportFrom(module, [alias], 0) for alias in statement.names)
