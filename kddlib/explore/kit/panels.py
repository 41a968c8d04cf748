"""What several explorers share: room for panels, a curve over steps, and rectangles."""

import numpy as np
from numpy.typing import ArrayLike

from kddlib.author import (
    BEST,
    CHANGE,
    DASHED,
    Array,
    Axis,
    Box,
    Label,
    Layer,
    Scene,
)

MAX_STEPS = 500
#: A side panel is at most this many times as tall as it is wide.
SLIMMEST = 2
#: The height of a row of readings, in pixels.
READINGS = 20


def main_and_side(
    scene: Scene, share: float = 2, height: int = 360, needs: int = 520
) -> tuple[Box, Box | None]:
    """Room for a large panel, and for one beside it if the picture is as wide as that `needs`."""
    wide = scene.width >= needs
    boxes = scene.boxes(share, 1, height=height) if wide else scene.boxes(1, height=height)
    if not wide:
        return boxes[0], None
    main, side = boxes
    tall = min(side.height, SLIMMEST * side.width)
    return main, side._replace(top=side.top + side.height - tall, height=tall)


def upper_and_lower(scene: Scene, share: float) -> tuple[Box, Box]:
    """Room for two panels across the whole picture. The upper has this share of their height."""
    (whole,) = scene.boxes(1)
    gap = scene.height - whole.height
    upper = whole._replace(height=round(share * (whole.height - gap)))
    rest = whole.height - upper.height - gap
    return upper, whole._replace(top=upper.top + upper.height + gap, height=rest)


def under_readings(box: Box) -> Box:
    """What is left of `box` for a panel whose title has a row of readings above it."""
    return box._replace(top=box.top + READINGS, height=box.height - READINGS)


def show_readings(scene: Scene, box: Box, left: tuple[str, str], right: tuple[str, str]) -> None:
    """Two texts, each with its colour, above `box`. Inside a panel they would hide its marks."""
    y, size = box.top - 8, 13 if scene.narrow else 15
    scene.layers[Layer.MOVING] += [
        Label(box.left - 20, y, *left, size, "left"),
        Label(box.left + box.width, y, *right, size, "right"),
    ]


def draw_progress(
    scene: Scene, box: Box, y: Axis, title: str, values: Array, top: float | None
) -> None:
    """A panel with the value at each step so far, and a dashed line at their maximum, `top`."""
    # Steps stand at log(1 + step), which gives the first few room.
    ticks = tuple((np.log1p(k), str(k)) for k in (0, 10, MAX_STEPS))
    panel = scene.panel(box, Axis(0, 1.04 * ticks[-1][0], "step (log scale)", ticks), y, title)
    if top:
        level = [(0, top), (panel.x.high, top)]
        panel.line(level, BEST, 2, DASHED, layer=Layer.STILL)
        panel.label_line(level, "maximum", BEST, along=0, toward=(0, 1), layer=Layer.STILL)
    curve = np.column_stack([np.log1p(np.arange(len(values))), values])
    panel.line(curve, CHANGE)
    panel.markers(curve[-1])


def rectangles(left: ArrayLike, right: ArrayLike, low: Array | float, high: Array | float) -> Array:
    """The closed outline of each rectangle."""
    left, right, low, high = np.broadcast_arrays(left, right, low, high)
    corners = [(left, low), (right, low), (right, high), (left, high), (left, low)]
    return np.array(corners).transpose(2, 0, 1)


def uprights(x: Array, low: Array | float, high: Array | float) -> Array:
    """A vertical line at each x."""
    return rectangles(x, x, low, high)[:, 1:3]
