"""Upload a file, pick its columns, and get a lesson's explorer on them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets

from kddlib.data.dataset import Dataset
from kddlib.data.load import load, read_table
from kddlib.data.reader.errors import MAX_BYTES
from kddlib.data.reader.table import Table
from kddlib.explore import tasks
from kddlib.explore.ascent import ascent
from kddlib.explore.descent import descent
from kddlib.explore.explorer import Explorer
from kddlib.explore.sigmoid_curve import sigmoid_curve
from kddlib.explore.student import Function
from kddlib.explore.training import training
from kddlib.live import output
from kddlib.live.upload import File, Upload


def own_data(
    model: str, *, gradient: Function | None = None, rule: Function | None = None
) -> "Picker":
    """A file chooser for "linear", "perceptron" or "logistic", run with the given function."""

    def logistic(data: Dataset) -> Explorer:
        return sigmoid_curve(data=data) if len(data.x_names) == 1 else ascent(gradient, data=data)

    lessons: dict[str, tuple[tasks.Task, Callable[..., Explorer]]] = {
        "linear": (tasks.LINE, partial(descent, gradient)),
        "perceptron": (tasks.PERCEPTRON, partial(training, rule)),
        "logistic": (tasks.LOGISTIC, logistic),
    }
    if model not in lessons:
        raise ValueError(
            f"The model must be one of {', '.join(map(repr, lessons))}, not {model!r}."
        )
    return Picker(*lessons[model])


class Picker:
    def __init__(self, task: tasks.Task, explore: Callable[..., Explorer]) -> None:
        #: The chosen columns, once they have been read.
        self.data: Dataset | None = None
        self.explorer: Explorer | None = None
        self._task, self._explore = task, explore
        self._table: Table | None = None
        self.upload = Upload(self.open, MAX_BYTES)
        labels = {"x": "x", "second": "second x", "y": "y"}
        labels |= {"positive": "class 1 is"} if task.classifies else {}
        self.menus = {name: widgets.Dropdown(description=label) for name, label in labels.items()}
        for menu in self.menus.values():
            menu.observe(self._pick, "value")
        self._board = widgets.Box(list(self.menus.values())).add_class("kdd-controls")
        self.widget = widgets.VBox([self.upload, self._board]).add_class("kdd-picker")
        output.close_on_rerun(self.close)

    def open(self, file: File) -> None:
        """Read a file and offer its columns."""
        self._clear()
        self._table = None
        for name in self.menus:
            self._offer(name, [])
        try:
            table = read_table(file)
        except ValueError as error:
            self.upload.message = str(error)
            return
        for name in ("x", "second", "y"):
            self._offer(name, [(label, at) for at, label in enumerate(table.names)])
        self._table = table
        self.upload.message = f"{file.name} has {len(table.names)} columns. {self._request()}"

    def close(self) -> None:
        self._clear()
        self._table = None
        output.close_all(self.widget)

    def _ipython_display_(self) -> None:
        output.show(self.widget, "file chooser", "Run this cell to choose a file of your own.")

    def _request(self) -> str:
        return "Pick x, a second x and y." if self._task is tasks.PERCEPTRON else "Pick x and y."

    def _offer(self, name: str, options: list[tuple[str, Any]]) -> None:
        """Refill a menu without that counting as the user's pick."""
        menu = self.menus[name]
        menu.unobserve(self._pick, "value")
        menu.options, menu.index = [("", None), *options], 0
        menu.observe(self._pick, "value")

    def _clear(self) -> None:
        self.widget.children = [self.upload, self._board]
        if self.explorer:
            self.explorer.close()
        self.data = self.explorer = None

    def _pick(self, change: Any) -> None:
        if self._table is None:
            return
        self._clear()
        x, second, y = (self.menus[name].value for name in ("x", "second", "y"))
        if "positive" in self.menus and change.owner is self.menus["y"]:
            labels = [] if y is None else self._table.labels(y)
            self._offer("positive", [(label, label) for label in labels])
        if x is None or y is None:
            self.upload.message = self._request()
            return
        positive = self.menus["positive"].value if "positive" in self.menus else None
        lines = []
        try:
            self.data = load(self._table, [x] if second is None else [x, second], y, positive)
            lines.append(repr(self.data))
            suited = self._task._replace(attributes=None).suited(self.data)
            lines.append(f"On all rows, {self._task.report(suited)}")
            self.explorer = self._explore(data=self.data)
            self.widget.children = [self.upload, self._board, self.explorer.widget]
        except ValueError as error:
            lines.append(str(error))
        self.upload.message = "\n".join(lines)
