"""Training error beside held-out error, as a model is given more columns."""

import numpy as np

from kddlib.author import CHANGE, POINT, Axis, Box, Panel, Scene
from kddlib.author.words import num, tidy
from kddlib.models.inputs import Array, DataError

TRAINING, HELD_OUT = ("dot", POINT), ("square", CHANGE)


def error_panel(scene: Scene, box: Box, label: str, most: int, top: float, title: str) -> Panel:
    every = 1 + int(most * 20 / box.width)
    ticks = tuple((k, str(k)) for k in range(1, most + 1, every))
    return scene.panel(
        box, Axis(0.5, most + 0.5, label, ticks), Axis(0, top, "typical error"), title
    )


def draw_rows(panel: Panel, training: Array, held_out: Array) -> None:
    panel.markers(held_out, *HELD_OUT, 3, 1.2)
    panel.markers(training, *TRAINING, 4.5 if len(training) <= 30 else 3)


def draw_errors(scene: Scene, panel: Panel, misses: Array, rows: int) -> None:
    """Row k of `misses` is for k + 1 columns, and its first `rows` entries were trained on."""
    parts = misses[:, :rows], misses[:, rows:]
    errors = [np.sqrt((part**2).mean(axis=1)) for part in parts]
    curves = [np.column_stack([np.arange(len(each)) + 1, each]) for each in errors]
    # The names stand clear above and below where the two curves start.
    start = np.vstack([curve[:4] for curve in curves])[:, 1]
    places = np.nanmin(start, initial=panel.y.high), np.nanmax(start, initial=0)
    for curve, name, (marker, colour), side in zip(
        curves, ["training rows", "held-out rows"], [TRAINING, HELD_OUT], [-1, 1], strict=True
    ):
        panel.line(curve, colour)
        panel.markers(curve, marker, colour, 3.5)
        panel.markers(curve[-1], "ring", colour, 10)
        panel.text((0.5, places[side > 0]), name, colour, (4, 20 * side), "left")
    training, held_out = (tidy(each[-1], 100 * panel.y.high) for each in errors)
    if np.isnan(errors[0][-1]):
        raise DataError(
            "On these few rows one column is constant or a combination of others, "
            "so there is no fit. Use more rows, fewer columns or another seed."
        )
    scene.formula(
        f"√(L / n) = {num(training)} on {rows} training rows,  "
        f"{num(held_out)} on {parts[1].shape[1]:,} held-out rows"
    )
