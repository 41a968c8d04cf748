"""The weight vector as an arrow."""

import numpy as np

from kddlib.author import (
    MODEL,
    Array,
    Labeller,
    Panel,
)


def draw_normal(panel: Panel, foot: Array, w: Array) -> None:
    """The arrow w, standing on its boundary at `foot`, with the right angle marked."""
    unit, scale = w / np.hypot(*w), panel.scale
    out, along = 10 * unit / scale, 10 * unit[::-1] * (1, -1) / scale
    panel.line([foot + out, foot + out + along, foot + along], MODEL, 1)
    panel.arrow(foot, foot + w, width=4)


def arrow_scale(panel: Panel, foot: Array, *arrows: Array) -> float:
    """The largest factor up to 1 at which these arrows from `foot` end inside the panel."""
    tips = foot + np.array(arrows)
    room, needed = np.abs(panel.inside(tips, inset=4) - foot), np.abs(tips - foot)
    if (needed <= room).all():
        return 1.0
    size = float(f"{0.93 * np.nanmin(room / needed):.2g}")
    Labeller(panel, tips).put((panel.x.high, panel.y.low), f"arrows × {size:g}")
    return size
