"""Labels that never cover one another, and keep clear of points and lines where they can."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from kddlib.live.marks import CHARACTER, Label
from kddlib.live.palette import INK
from kddlib.live.panel import Layer, Panel

_ANGLES = np.linspace(0, 2 * np.pi, 12, endpoint=False)
_AROUND = np.column_stack([np.cos(_ANGLES), -np.sin(_ANGLES)])
_AROUND /= np.abs(_AROUND).max(axis=1, keepdims=True) ** 0.7
_DISTANCES = np.array([10, 17, 26, 40, 60])[:, None, None]
_ALONG = np.linspace(0, 1, 12)[:, None]
_CLEARANCE = 8


class Labeller:
    """Places labels in a panel, around those that it already has."""

    def __init__(self, panel: Panel, points: ArrayLike) -> None:
        self._panel, self._marks = panel, panel.to_page(points)
        left, top, width, height = panel.box
        self._low, self._high = np.array([left + 3, top]), np.array([left + width, top + height])
        labels = [mark for layer in panel.layers for mark in layer if isinstance(mark, Label)]
        #: The centre and the half size of each label.
        self._taken = np.array([_room(label) for label in labels if label.halo]).reshape(-1, 4)

    def avoid_line(self, start: ArrayLike, end: ArrayLike) -> Self:
        first, last = self._panel.to_page(start), self._panel.to_page(end)
        self._marks = np.vstack([self._marks, first + _ALONG * (last - first)])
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
        """Write `text` in the nearest free place around a position, on the side `toward`."""
        half = np.array(_room(Label(0, 0, text, size=size))[2:])
        around = _AROUND[np.argsort(_AROUND @ np.multiply(toward, (-1, 1)), kind="stable")]
        places = self._panel.to_page(at) + (around * (half + _DISTANCES)).reshape(-1, 2)
        places = np.minimum(np.maximum(places, self._low + half), self._high - half)[:, None]
        apart = np.abs(places - self._taken[:, :2]) - self._taken[:, 2:] - half
        free = np.maximum(apart[..., 0], apart[..., 1]).min(axis=1, initial=1) > 0
        gaps = np.abs(places - self._marks) - half
        room = np.maximum(gaps[..., 0], gaps[..., 1]).min(axis=1, initial=_CLEARANCE)
        # A far place must be much roomier to be worth the doubt over what it labels.
        worth = room - 0.12 * np.repeat(_DISTANCES, len(around))
        if free.any():
            x, y = places[np.where(free, worth, -np.inf).argmax(), 0].tolist()
            self._panel.layers[layer].append(Label(x, y + size / 3, text, colour, size, halo=True))
            self._taken = np.vstack([self._taken, [x, y, *half]])


def _room(label: Label) -> tuple[float, float, float, float]:
    half = CHARACTER * label.size * len(label.text) / 2
    x = label.x + half * {"left": 1, "center": 0, "right": -1}[label.align]
    return x, label.y - label.size / 3, half + 2, 0.6 * label.size
