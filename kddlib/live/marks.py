"""The two things that a picture is made of, in pixels from its top left corner.

Marks are plain tuples, so an unchanged layer is found by `==`.
"""

from typing import Literal, NamedTuple

import numpy as np

from kddlib.live.palette import INK

Align = Literal["left", "center", "right"]
GAP = (np.nan, np.nan)

_TURN = np.linspace(0, 2 * np.pi, 33)
#: Markers of radius 1, as pen strokes, so that any number of them is a single path.
MARKERS = {
    "dot": np.array([(0, 0), (0.1, 0)]),
    "plus": np.array([(-1, 0), (1, 0), GAP, (0, -1), (0, 1)]),
    "minus": np.array([(-1, 0), (1, 0)]),
    "square": np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]),
    "ring": np.column_stack([np.cos(_TURN), np.sin(_TURN)]),
}


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


class Shape(NamedTuple):
    """A line or area through `vertices` (x, y doubles), or else a marker on each of them.

    A NaN vertex lifts the pen.
    """

    vertices: bytes
    colour: str
    width: float = 2
    dashes: tuple[float, ...] = ()
    fill: str | None = None
    clip: Box | None = None
    #: One of MARKERS, and its radius.
    marker: tuple[str, float] | None = None


class Label(NamedTuple):
    """Literal text on a baseline through (x, y). A halo keeps it readable over other marks."""

    x: float
    y: float
    text: str
    colour: str = INK
    size: float = 15
    align: Align = "center"
    upright: bool = False
    halo: bool = False


Mark = Shape | Label
