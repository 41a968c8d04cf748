"""Does for an Interrupt inside a figure what the kernel does for one inside a cell.

The cells that were sent during the wait would otherwise run into the same endless loop. So the
first of them fails and says why, and the kernel then drops the others.
"""

import ast

from IPython.core.error import InputRejected
from IPython.core.getipython import get_ipython


class NotRun(InputRejected):
    def _render_traceback_(self) -> list[str]:
        return [str(self), "This cell and the cells below it were not run."]


class Refusal(ast.NodeTransformer):
    """IPython shows it each cell before that runs."""

    def __init__(self, reason: str) -> None:
        self._reason = reason

    def visit(self, node: ast.AST) -> None:
        accept_cells()
        raise NotRun(self._reason)


def refuse_waiting_cells(reason: str) -> None:
    if shell := get_ipython():
        shell.ast_transformers = [Refusal(reason), *shell.ast_transformers]


def accept_cells() -> None:
    if shell := get_ipython():
        others = [each for each in shell.ast_transformers if not isinstance(each, Refusal)]
        shell.ast_transformers = others
