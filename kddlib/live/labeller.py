"""Labels for points, which also keep clear of positions and lines that are not drawn."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from kddlib.live.marks import Shape
from kddlib.live.palette import INK
from kddlib.live.panel import Layer, Panel


class Labeller:
    def __init__(self, panel: Panel, points: ArrayLike) -> None:
        self._panel = panel
        at = panel.to_page(np.reshape(points, (-1, 2)))
        panel.kept_clear.append(Shape(at.tobytes(), INK, marker=("dot", 4)))

    def avoid_line(self, start: ArrayLike, end: ArrayLike) -> Self:
        self._panel.kept_clear.append(
            Shape(self._panel.to_page(np.array([start, end])).tobytes(), INK)
        )
        return self

    def put(
        self,
        at: ArrayLike,
        text: str,
        colour: str = INK,
        size: float = 15,
        layer: Layer = Layer.MOVING,
        toward: ArrayLike = (1, 0),
    ) -> None:
        self._panel.label(at, text, colour, size, toward, layer)
