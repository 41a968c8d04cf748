"""A page's Python: its cells' names and its live figures. Plain JSON goes in and out."""

import builtins
import io
import json
import os
import sys
import zlib
from collections.abc import Callable, Sequence
from contextvars import Context
from functools import partial
from types import ModuleType
from typing import Any

from kddtools.site.runtime.cell import Names, Outputs, execute
from kddtools.site.runtime.cue_stills import record_cues
from kddtools.site.runtime.experiments import is_done
from kddtools.site.runtime.integers import widen_by_default
from kddtools.site.runtime.record import record


class Kernel:
    """The page runs all of its cells each time, from the top, so no name outlives its cell."""

    def __init__(self, push: Callable[[str], None]) -> None:
        self._push = push
        _provide_display()
        widen_by_default()
        sys.stdin, self._folder = io.StringIO(), os.getcwd()
        main = sys.modules["__main__"] = ModuleType("__main__")
        self._names: Names = vars(main)
        self._names_after: dict[str | None, Names] = {None: dict(self._names)}
        #: A homework's hints move on from run to run, although each run makes its sheet anew.
        self._hinted: dict[str, list[str]] = {}
        #: By the keys CELL/0, CELL/1 and so on.
        self.figures: dict[str, Any] = {}

    def call(self, name: str, arguments: str) -> str:
        return json.dumps(getattr(self, name)(*json.loads(arguments)))

    def run(self, cell: str, source: str, above: str | None, kept: Any) -> Any:
        """Run a cell with the names that the cell `above` left, and give what it shows.

        `kept` has, by key, the `state` in which the visitor left a figure, and its `origin` then.
        """
        if above is None:
            # NumPy keeps its print options and its handling of errors in here.
            self._context = Context()
            os.chdir(self._folder)
        self._use_names(above)
        ran = self._context.run(execute, f"cell {cell}", source, self._names)
        if hasattr(self._names.get("hw"), "hinted"):
            self._names["hw"].hinted = self._hinted
        self._names_after[cell] = dict(self._names)
        outputs: list[Any] = []
        for output in ran.shown:
            if isinstance(output, str):
                outputs.append({"text": output})
                continue
            key = f"{cell}/{sum('figure' in earlier for earlier in outputs)}"
            try:
                outputs.append(self._connect(key, output, kept.get(key)))
            except ValueError as closed:
                outputs.append({"text": str(closed)})
        return {"outputs": outputs, "error": ran.error}

    def record(self, role: str, *run: Any) -> Any:
        """`run`, for a cell of a deck or of its page."""
        return record(self.figures, partial(self.run, *run), role)

    def ping(self) -> None:
        """Calls are answered in order, so this one tells the page that the others are done."""

    def verdicts(self, cell: str) -> Any:
        """What a homework's checks have said, down to this cell."""
        return getattr(self._names_after[cell].get("hw"), "verdicts", {})

    def opening(self, key: str, width: int = 0, room: int = 0) -> Any:
        """On a slide, an explorer has only the one width. On paper, it has run to its end."""
        figure = self._figure(key)
        if figure.kind != "explorer":
            return figure.opening()
        if width:
            return {"kind": figure.kind, "wide": figure.still(width)}
        opening = figure.opening(room)
        if opening["wide"]["lastSteps"]:
            opening["finished"] = figure.still(opening["wide"]["size"][0], True, room)
        return opening

    def cues(self, key: str, links: list[str], room: int) -> Any:
        return record_cues(self._figure(key), links, room)

    def answer(self, key: str, request: Any, experiments: Sequence[str] = ()) -> Any:
        """The reply, with those `experiments` that are now done. A closed figure has none."""
        figure = self._figure(key)
        if not figure.listeners:
            return None
        message = figure.answer(request)
        # Where a run ends is known only once it has been drawn.
        tried = () if message.get("skipped") else experiments
        done = [link for link in tried if is_done(figure.session, link)]
        return {"message": message, "state": figure.state(), "done": done}

    def restore(self, key: str, state: Any) -> str | None:
        """Put a figure in a state, or say why not."""
        try:
            self._figure(key).restore(state)
        except ValueError as error:
            return str(error)
        return None

    def _use_names(self, cell: str | None) -> None:
        self._names.clear()
        self._names.update(self._names_after[cell])

    def _figure(self, key: str) -> Any:
        """Its functions see the names of its own cell, whatever the cells below do to them."""
        self._use_names(key.rpartition("/")[0])
        return self.figures[key]

    def _connect(self, key: str, figure: Any, kept: Any) -> Any:
        origin = _origin(figure)
        self.figures[key] = figure
        if figure.kind == "explorer" and not figure.listeners:
            figure.opening_state = figure.state()
        if kept and kept["origin"] == origin:
            self.restore(key, kept["state"])
        figure.listeners.append(partial(self._tell, key))
        described = {"figure": key, "kind": figure.kind, "name": figure.name}
        return described | {"origin": origin, "state": figure.state()}

    def _tell(self, key: str, message: Any) -> None:
        state = self.figures[key].state()
        self._push(json.dumps({"figure": key, "message": message, "state": state}))


def _origin(figure: Any) -> str:
    """Differs once a cell gives an explorer other values or data, which then come first."""
    if figure.kind != "explorer":
        return str(figure.name)
    points = zlib.crc32(figure.data.X.tobytes() + figure.data.y.tobytes())
    return f"{figure.name} {figure.state()} {points}"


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
