"""Labels that keep clear of the points, the lines and one another."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from kddlib.live.axes import CHARACTER
from kddlib.live.frame import Panel
from kddlib.live.palette import INK

_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_AROUND = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_CLEARANCE = 9


class Labeller:
    def __init__(self, panel: Panel, taken: ArrayLike) -> None:
        self._panel, self._taken = panel, panel.to_page(taken)

    def avoid_line(self, start: ArrayLike, end: ArrayLike) -> Self:
        self._take(self._panel.to_page(start), self._panel.to_page(end))
        return self

    def put(self, at: ArrayLike, text: str, colour: str = INK, size: float = 15) -> None:
        """Write `text` in the nearest free place around a position."""
        half = np.array([CHARACTER * size * len(text), 0.7 * size]) / 2
        at = self._panel.inside(at, inset=12)
        offsets = np.vstack([_AROUND * (half + gap) for gap in (11, 18, 28)])
        places = self._panel.to_page(at) + offsets
        gaps = (np.abs(places[:, None] - self._taken) - half).max(axis=2)
        # Any place with enough room will do, and the nearest come first.
        best = gaps.min(axis=1, initial=_CLEARANCE).argmax()
        self._panel.text(at, text, colour, offsets[best], size=size)
        self._take(places[best] - (half[0], 0), places[best] + (half[0], 0))

    def _take(self, start: np.ndarray, end: np.ndarray) -> None:
        along = np.arange(10)[:, None] / 9
        self._taken = np.vstack([self._taken, start + along * (end - start)])
