"""A page's Python: its cells' variables and its live figures. Plain JSON goes in and out."""

import builtins
import io
import json
import sys
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

from kddlib.live.live import Live, follow
from kddlib.site.runtime.cell import Names, Outputs, Run
from kddlib.site.runtime.integers import widen_by_default


class Kernel:
    """The variables are always those that the cells give when read from top to bottom."""

    def __init__(self, push: Callable[[str], None]) -> None:
        self._push = push
        _provide_display()
        widen_by_default()
        sys.stdin = io.StringIO()
        main = sys.modules["__main__"] = ModuleType("__main__")
        self._names: Names = vars(main)
        self._lacking: dict[str, str] = {}
        self._runs: dict[str, Run] = {}
        self._figures: dict[str, tuple[Live, Callable[[Any], None]]] = {}

    def call(self, name: str, arguments: str) -> str:
        return json.dumps(getattr(self, name)(*json.loads(arguments)))

    def run(self, cell: str, source: str, order: list[str], why: str = "pressed") -> Any:
        """Run one of the cells in `order`, and give what it shows.

        `why` is "pressed", "experiment" on a slide, or "following" when a cell above has run.
        Figures that only need to follow keep their controls and points, and the result is None.
        """
        position, last = order.index(cell), self._runs.get(cell)
        self._bind(order[:position])
        result = None
        if not (why == "following" and last and self._can_stay(last, source)):
            run = self._runs[cell] = Run(f"cell {cell}", source, self._names, self._lacking)
            run.execute()
            if run.error and last:
                run.bound = last.bound | run.bound
            if why == "experiment":
                # `figure.set(...)` returns the figure, which is on the slide already.
                shown = run.outputs.shown
                shown[:] = [output for output in shown if not getattr(output, "listeners", None)]
            result = {"outputs": self._show(cell, run), "error": run.error, "needs": run.needs}
            # An explorer follows the cell that defined its function, or else one with no name.
            follow(None if why == "experiment" else cell, self._names)
        self._bind(order[position:])
        return result

    def ping(self) -> None:
        """Calls are answered in order, so this one tells the page that the others are done."""

    def opening(self, key: str) -> Any:
        return self._figures[key][0].opening()

    def answer(self, key: str, request: Any) -> Any:
        """The reply. A figure that is closed, or that its cell no longer shows, has none."""
        if not self._is_open(key):
            return None
        figure, _ = self._figures[key]
        return {"message": figure.answer(request), "state": _state(figure)}

    def restore(self, key: str, state: Any) -> str | None:
        """Put a figure in a state, or say why not."""
        figure: Any = self._figures[key][0]
        try:
            figure.restore(state)
        except ValueError as error:
            return str(error)
        return None

    def _is_open(self, key: str) -> bool:
        return key in self._figures and self._figures[key][1] in self._figures[key][0].listeners

    def _bind(self, cells: list[str]) -> None:
        for cell in cells:
            if cell in self._runs:
                self._names.update(self._runs[cell].bound)

    def _can_stay(self, run: Run, source: str) -> bool:
        has_figure = any(isinstance(output, Live) for output in run.outputs.shown)
        return has_figure and run.source == source and not run.error and not run.is_stale()

    def _show(self, cell: str, run: Run) -> list[Any]:
        """Connect the cell's figures, under the keys CELL/0, CELL/1 and so on."""
        for key in [key for key in self._figures if key.rpartition("/")[0] == cell]:
            self._disconnect(key)
        outputs: list[Any] = []
        for output in run.outputs.shown:
            if isinstance(output, str):
                outputs.append({"text": output})
                continue
            key = f"{cell}/{sum('figure' in earlier for earlier in outputs)}"
            try:
                state = _state(output)
            except ValueError as closed:
                outputs.append({"text": str(closed)})
                continue
            outputs.append(
                {"figure": key, "kind": output.kind, "name": output.name, "state": state}
            )
            self._figures[key] = output, partial(self._tell, key)
            output.listeners.append(self._figures[key][1])
        return outputs

    def _disconnect(self, key: str) -> None:
        was_open = self._is_open(key)
        figure, listener = self._figures.pop(key)
        if not was_open:
            return
        figure.listeners.remove(listener)
        runs = self._runs.values()
        kept = (value for run in runs for value in [*run.bound.values(), *run.outputs.shown])
        if not any(value is figure for value in kept):
            figure.close()

    def _tell(self, key: str, message: Any) -> None:
        figure, _ = self._figures[key]
        self._push(json.dumps({"figure": key, "message": message, "state": _state(figure)}))


def _state(figure: Any) -> Any:
    """The file chooser has none."""
    return figure.state() if hasattr(figure, "state") else None


def _display(*values: Any, **_: Any) -> None:
    """Show values under the cell that is running."""
    if isinstance(sys.stdout, Outputs):
        sys.stdout.display(*values)


def _provide_display() -> None:
    """`display` is all that a page has of IPython: as a built-in, and for importing."""
    package, module = ModuleType("IPython"), ModuleType("IPython.display")
    vars(package).update(display=module, __path__=[])
    vars(module)["display"] = vars(builtins)["display"] = _display
    sys.modules.update({"IPython": package, "IPython.display": module})
