"""The weight vector as an arrow."""

import math

import numpy as np

from kddlib.author import (
    MODEL,
    Array,
    Panel,
    num,
)
from kddlib.explore.kit.boundaries import Boundaries
from kddlib.explore.kit.runs import Run


def draw_normal(panel: Panel, foot: Array, w: Array) -> None:
    """The arrow w, standing on its boundary at `foot`, with the right angle marked."""
    unit, scale = w / np.hypot(*w), panel.scale
    out, along = 10 * unit / scale, 10 * unit[::-1] * (1, -1) / scale
    panel.line([foot + out, foot + out + along, foot + along], MODEL, 1)
    panel.arrow(foot, foot + w, width=4)


def draw_length(
    plot: Boundaries, run: Run, step: int, colour: str, name: str = "w", rise: float = 0.3
) -> None:
    """w as an arrow, part of the way up its boundary. From w = 0, η changes only its length."""
    panel, w, length = plot.panel, run.weights(step), math.hypot(*run.history[step, :-1])
    if not plot.curved and (ends := plot.cut(w)[1]):
        low, high = sorted(ends, key=lambda at: at[1])
        foot = low + rise * (high - low)
        tip = foot + min(length / 7, 3) * panel.box.height * plot.uphill(w) / panel.scale
        panel.arrow(foot, tip, colour)
    panel.label_corner(
        "top right" if rise > 0.5 else "bottom left", f"{name}: length {num(length)}", colour
    )


def arrow_scale(panel: Panel, foot: Array, *arrows: Array) -> float:
    """The largest factor up to 1 at which these arrows from `foot` end inside the panel."""
    tips = foot + np.array(arrows)
    room, needed = np.abs(panel.inside(tips, inset=4) - foot), np.abs(tips - foot)
    if (needed <= room).all():
        return 1.0
    size = float(f"{0.93 * np.nanmin(room / needed):.2g}")
    panel.label_corner("bottom right", f"arrows × {size:g}")
    return size
