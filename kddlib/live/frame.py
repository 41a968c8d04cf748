"""One picture with its words, and the panels that draw into it in the data's own units."""

from collections.abc import Iterator, Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kddlib.live.axes import CHARACTER, Axis, furniture
from kddlib.live.marks import Align, Box, Label, Mark, Shape
from kddlib.live.palette import INK, MODEL

Points = NDArray[np.float64]
WIDTH = 900
DASHED, DOTTED = (7.0, 6.0), (0.5, 5.0)

_GAP = (np.nan, np.nan)
_TURN = np.linspace(0, 2 * np.pi, 17)
#: Markers of radius 1, as pen strokes, so that any number of them is a single path.
MARKERS = {
    "dot": np.array([(0, 0), (0.1, 0), _GAP]),
    "plus": np.array([(-1, 0), (1, 0), _GAP, (0, -1), (0, 1), _GAP]),
    "minus": np.array([(-1, 0), (1, 0), _GAP]),
    "square": np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), _GAP]),
    "ring": np.vstack([np.column_stack([np.cos(_TURN), np.sin(_TURN)]), _GAP]),
}


class Layer(IntEnum):
    """Back to front. The browser is sent only the layers that changed."""

    SHADE = 0
    STILL = 1
    MOVING = 2


class Frame:
    def __init__(self, height: int) -> None:
        self.height = height
        self.layers: list[list[Mark]] = [[] for _ in Layer]
        #: The formula with its live numbers, one line each.
        self.formulas: list[str] = []
        #: Sentences under the formulas.
        self.notes: list[str] = []
        #: What the picture shows, for someone who cannot see it.
        self.description = ""
        self.error = ""
        #: The end of the `step` slider, where it depends on the run.
        self.last_step: int | None = None
        #: The panels in which points can be dragged.
        self.editable: list[Panel] = []

    def cells(self, *shares: float, top: float = 0) -> Iterator[Box]:
        """Boxes for panels side by side, leaving room for their ticks and titles."""
        left = 0.0
        for share in shares:
            width = WIDTH * share / sum(shares)
            yield Box(left + 70, 46, width - 86, self.height - 76 - top)
            left += width

    def summary(self) -> str:
        """The description with the notes, as the picture's alternative text."""
        return " ".join([self.description, *self.notes]).strip()


class Panel:
    """A pair of axes. Positions are (x, y) pairs, or arrays of them, in data units."""

    def __init__(
        self, frame: Frame, box: Box, x: Axis, y: Axis, title: str = "", equal: bool = False
    ) -> None:
        if equal:
            unit = max((x.high - x.low) / box.width, (y.high - y.low) / box.height)
            x, y = _widened(x, unit * box.width), _widened(y, unit * box.height)
        self.frame, self.box, self.x, self.y = frame, box, x, y
        self._low, self._corner = np.array([x.low, y.low], float), np.array(box[:2])
        #: Points on the page per data unit.
        self.scale = np.array([box.width / (x.high - x.low), box.height / (y.high - y.low)])
        self.centre = np.array([x.low + x.high, y.low + y.high]) / 2
        frame.layers[Layer.STILL] += furniture(box, x, y, title)

    def to_page(self, at: ArrayLike) -> Points:
        page: Points = (np.asarray(at) - self._low) * self.scale + self._corner
        return page

    def from_page(self, at: ArrayLike) -> Points:
        position: Points = (np.asarray(at) - self._corner) / self.scale + self._low
        return position

    def inside(self, at: ArrayLike, inset: float = 0) -> Points:
        """The nearest position that is at least `inset` points inside the panel."""
        margin = inset / self.scale
        return np.clip(at, self._low + margin, np.array([self.x.high, self.y.high]) - margin)

    def line(
        self,
        through: ArrayLike,
        colour: str = MODEL,
        width: float = 2.5,
        dashes: tuple[float, ...] = (),
        fill: str | None = None,
        layer: Layer = Layer.MOVING,
    ) -> None:
        """One line from a list of positions, or several from a list of such lists."""
        page = self.to_page(through)
        if page.ndim == 3:
            page = np.concatenate([page, np.full((len(page), 1, 2), np.nan)], axis=1)
        self._add(page, colour, width, dashes, fill, layer)

    def area(self, corners: ArrayLike, fill: str, layer: Layer = Layer.SHADE) -> None:
        self.line(corners, width=0, fill=fill, layer=layer)

    def markers(
        self,
        at: ArrayLike,
        marker: str = "dot",
        colour: str = MODEL,
        radius: float = 5,
        width: float = 2,
        layer: Layer = Layer.MOVING,
    ) -> None:
        if marker == "dot":
            radius, width = 1, 2 * radius
        page = self.to_page(at).reshape(-1, 1, 2) + radius * MARKERS[marker]
        self._add(page, colour, width, (), None, layer)

    def arrow(self, tail: ArrayLike, tip: ArrayLike, colour: str = MODEL, width: float = 3) -> None:
        start, end = self.to_page(tail), self.to_page(tip)
        if (length := np.hypot(*(end - start))) > 0.5:
            back = (start - end) / length * min(11, length * 0.6)
            side = 0.45 * back[::-1] * (1, -1)
            strokes = [start, end, _GAP, end + back + side, end, end + back - side]
            self._add(np.array(strokes), colour, width, (), None, Layer.MOVING)

    def text(
        self,
        at: ArrayLike,
        text: str,
        colour: str = INK,
        offset: Sequence[float] | Points = (0, 0),
        align: Align = "center",
        size: float = 15,
        layer: Layer = Layer.MOVING,
    ) -> None:
        """`text` at `offset` points from a position, moved into the panel if need be."""
        x, y = (self.to_page(at) + offset).tolist()
        left, bottom, width, height = self.box
        length = CHARACTER * size * len(text)
        before = length * {"left": 0, "center": 0.5, "right": 1}[align]
        x = max(min(x, left + width - length + before), left + 3 + before)
        y = max(min(y, bottom + height - size / 2), bottom + size / 2 + 3) - size / 3
        self.frame.layers[layer].append(Label(x, y, text, colour, size, align, halo=True))

    def _add(
        self,
        page: Points,
        colour: str,
        width: float,
        dashes: tuple[float, ...],
        fill: str | None,
        layer: Layer,
    ) -> None:
        if page.size:
            # Short numbers make a small message, and renderers overflow on huge ones.
            vertices = page.clip(-1e6, 1e6).round(1).tobytes()
            self.frame.layers[layer].append(Shape(vertices, colour, width, dashes, fill, self.box))


def _widened(axis: Axis, span: float) -> Axis:
    middle = (axis.low + axis.high) / 2
    return axis._replace(low=middle - span / 2, high=middle + span / 2)
