"""One picture with its words, as an explorer's function fills it in."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from kddlib.data.dataset import Dataset
from kddlib.live.axes import Axis
from kddlib.live.marks import Box, Mark, Shape
from kddlib.live.palette import MODEL
from kddlib.live.panel import Layer, Panel
from kddlib.live.placer import Taken
from kddlib.live.points import Chosen, positions
from kddlib.models.inputs import Array, DataError

Result = TypeVar("Result")
Values = dict[str, Any]
#: Gives the version of a function that remembers its last few results.
Memory = Callable[[Callable[..., Any]], Callable[..., Any]]
#: The width of a picture that no view has asked for, of one beside a page's text, and of a phone's.
WIDE, BESIDE_TEXT, NARROW = 900, 620, 360
#: Selected in place of a row: the scene's first grip.
GRIP = -1


class Grip(NamedTuple):
    """A position in a panel that sets controls when it is dragged."""

    panel: Panel
    at: Array
    name: str
    values_at: Callable[[Array], Values]


@dataclass
class LastFrame:
    """Where each panel's labels stood. `Scene.cached` hands it from one frame to the next."""

    width: int
    taken: dict[int, Taken] = field(default_factory=dict)
    was_draft: bool = False


class Scene:
    def __init__(self, width: int, chosen: Chosen, data: Dataset, memory: Memory) -> None:
        #: The points as they are now. The object changes only when they do.
        self.data = data
        #: The same points before any edit, and a set that no slider changes, to scale axes by.
        self.unedited, self.anchor = chosen.drawn, chosen.anchor
        #: How far a `Steps` control has swung to its value, from 0 to 1.
        self.progress = 1.0
        #: Whether a control is on the move. A drawing that cuts a corner then sets `draft`.
        self.hurried = self.draft = False
        #: The row that the user selected, and the row, or GRIP, that has a box around it.
        self.selected: int | None = None
        self.boxed: int | None = None
        self.speaks_of_box, self.default_box = False, 0

        self.width, self.height = width, 240
        #: The height that the host has room for, or 0 if it sets none.
        self.room = 0
        #: Whether this is a phone's picture, which has room for one panel.
        self.narrow = width < 440
        self.layers: list[list[Mark]] = [[] for _ in Layer]
        #: The formula with its live numbers, one line each, and the sentences under it.
        self.formulas: list[str] = []
        self.notes: list[str] = []
        #: Sentences that are shown only behind More, such as how many rows are drawn.
        self.details: list[str] = []
        #: The colour of each term in the formulas that stands for a mark.
        self.term_colours: dict[str, str] = {}
        #: What the picture shows, for someone who cannot see it.
        self.description = self.error = self.printed = ""
        #: The end of the `Steps` control, where it depends on the run.
        self.last_step: int | None = None
        #: The controls whose values now solve the task that the figure sets, if it sets one.
        self.solved_by: tuple[str, ...] = ()
        #: Every panel, and those in which points can be dragged.
        self.panels: list[Panel] = []
        self.editable: list[Panel] = []
        self.grips: list[Grip] = []
        self._chosen, self._memory = chosen, memory

    @property
    def all_rows(self) -> Dataset:
        """`data`, followed by any rows that are too many to draw."""
        return self.cached(Chosen.with_undrawn, self._chosen, self.data)

    def cached(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        """Call `function` only if it has not lately had these arguments."""
        result: Result = self._memory(function)(*arguments)
        return result

    def boxes(self, *shares: float, height: int = 330) -> list[Box]:
        """Room for panels: side by side in these shares, or stacked if the picture is narrow."""
        # The ticks and titles need the same room around a small panel as around a large one.
        left, right, above, below = (60, 10, 24, 38) if self.narrow else (68, 14, 30, 46)
        height = self.room or (min(height, 240) if self.narrow else height)
        stacked = len(shares) > 1 and self.width < 140 + 150 * len(shares)
        room = self.width - (left + right) * (1 if stacked else len(shares))
        boxes, x, y = [], left, 0
        for share in shares:
            wide = room if stacked else round(room * share / sum(shares))
            self.height = y + max(150, round(210 * share / max(shares))) if stacked else height
            boxes.append(Box(x, y + above, wide, self.height - y - above - below))
            x, y = (x, self.height) if stacked else (x + wide + left + right, y)
        return boxes

    def panel(self, box: Box, x: Axis, y: Axis, title: str = "", equal: bool = False) -> Panel:
        """Empty axes. With `equal`, both have one scale, so that angles are true.

        Axes that both have `ticks=()` are not drawn.
        """
        self.panels.append(Panel(self.layers, box, x, y, title, equal, self.narrow))
        return self.panels[-1]

    def plane(
        self,
        box: Box | None = None,
        title: str = "",
        equal: bool = False,
        axes: tuple[Axis, Axis] | None = None,
    ) -> Panel:
        """A panel with the draggable points: as + and − if y is a class, or else as dots."""
        data, classifies = self.data, self._chosen.classifies
        title = title or (class_key(data) if classifies else self.unedited.name)
        panel = self.panel(box or self.boxes(1)[0], *(axes or view_axes(data)), title, equal)
        self.layers[Layer.STILL] += self.cached(
            _points, data, classifies, panel.box, panel.x, panel.y
        )
        self.editable.append(panel)
        return panel

    def grip(
        self, panel: Panel, at: ArrayLike, name: str, values_at: Callable[[Array], Values]
    ) -> None:
        """Let a drag from `at` set the controls in `values_at(position)`. Keys move the first."""
        self.grips.append(Grip(panel, np.asarray(at, dtype=float), name, values_at))

    def box_a_point(self, default: int = 0) -> int:
        """Box the selected row, or else `default` if the data has it, and return which it is."""
        self.need_points()
        self.default_box = default if default in range(len(self.data)) else 0
        self.boxed = self.default_box if self.selected is None else self.selected
        self.speaks_of_box = True
        return self.boxed

    def need_points(self) -> None:
        if not len(self.data):
            raise DataError("There are no points. Add one, or press Undo or Reset.")

    def formula(self, line: str, colours: Mapping[str, str] | None = None) -> None:
        """`colours` gives terms of the line the colours of their marks."""
        self.formulas.append(line)
        self.term_colours |= colours or {}

    def note(self, *sentences: str) -> None:
        self.notes += filter(None, sentences)

    def detail(self, *sentences: str) -> None:
        self.details += filter(None, sentences)

    def layers_with_box(self) -> list[list[Mark]]:
        """The layers, with a box around the selection."""
        boxed = []
        if self.boxed == GRIP:
            boxed = [grip.panel.to_page(grip.at) for grip in self.grips[:1]]
        elif self.boxed is not None:
            boxed = [panel.to_page(positions(self.data)[self.boxed]) for panel in self.editable]
        box = Shape(np.round(boxed, 1).tobytes(), MODEL, 1.5, marker=("square", 11))
        return [*self.layers[:-1], [*self.layers[-1], box]] if boxed else self.layers

    def kept_layers(self) -> list[list[Mark]]:
        """The layers of a saved picture. It has a box only if its formula speaks of the box."""
        return self.layers_with_box() if self.speaks_of_box else self.layers

    def finish(self) -> None:
        """Do what has to wait until every mark is drawn."""
        self._place_labels()
        self._complete_description()

    def _place_labels(self) -> None:
        last, layers = self.cached(LastFrame, self.width), self.kept_layers()
        # The picture that completes a draft is the end of a move, so its labels must not jump.
        moving = self.hurried or self.progress < 1 or last.was_draft
        for number, panel in enumerate(self.panels):
            panel.place_labels(layers, last.taken.setdefault(number, {}), moving)
        last.was_draft = self.draft

    def _complete_description(self) -> None:
        """Fall back on the formulas, and start with what is selected."""
        words = self.description or " ".join(self.formulas)
        words = words or f"{self.data.name}, with no model drawn."
        if self.selected is not None:
            x, y = positions(self.data)[self.selected]
            words = f"Selected: point {self.selected + 1} at ({x:.4g}, {y:.4g}). {words}"
        elif self.boxed == GRIP and self.grips:
            words = f"Selected: {self.grips[0].name}. {words}"
        self.description = words

    def summary(self) -> str:
        """The description with the notes, as the picture's alternative text."""
        return " ".join([self.description, *self.notes, *self.details]).strip()


def _points(data: Dataset, classifies: bool, box: Box, x: Axis, y: Axis) -> list[Mark]:
    sheet = Panel([[] for _ in Layer], box, x._replace(ticks=()), y._replace(ticks=()), "", False)
    if classifies:
        sheet.signs(positions(data), data.y)
    else:
        sheet.dots(positions(data))
    return sheet.layers[Layer.STILL]


def view_axes(data: Dataset) -> tuple[Axis, Axis]:
    """The first attribute across; the second, or else y, upward."""
    assert data.view, "a Source gives every set a view"
    x_name, y_name, *_ = *data.x_names, data.y_name
    return Axis(*data.view[0], x_name), Axis(*data.view[1], y_name)


def class_key(data: Dataset) -> str:
    negative, positive = data.classes or ("negative", "positive")
    return f"{positive} (+), {negative} (−)"
