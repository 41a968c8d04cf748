"""Set w and b by hand."""

from typing import Any

import numpy as np

from kddlib.data import datasets
from kddlib.explore import panels
from kddlib.explore.explorer import Explorer, Scene
from kddlib.explore.sources import Data, Source
from kddlib.explore.student import Function, checked
from kddlib.explore.tasks import LINE
from kddlib.explore.words import num, plus, tidy
from kddlib.live.palette import CHANGE, tint
from kddlib.models.linear import least_squares


def line(loss: Function | None = None, *, data: Data = None, **state: Any) -> Explorer:
    """A line with its residuals as squares, and `loss(y, y_hat)` beside the best possible."""
    measure = checked(loss, ()) if loss is not None else lambda y, y_hat: ((y - y_hat) ** 2).sum()
    source = Source(LINE, data, {"worked example": datasets.worked_example}, units=panels.near_zero)
    x_axis, y_axis = panels.view_axes(source.first)
    height = y_axis.high - y_axis.low

    def draw(scene: Scene, w: float, b: float) -> None:
        left, right = scene.cells(2, 1)
        x, y = scene.data.X[:, 0], scene.data.y
        plot = panels.scatter_panel(scene, left)
        panels.draw_line(plot, (w, b))
        y_hat = w * x + b
        side = np.abs(y - y_hat) * plot.scale[1] / plot.scale[0]
        if len(y) <= 50:
            squares = panels.rectangles(x, x + side, y_hat, y)
            plot.line(squares, CHANGE, 1, fill=f"{CHANGE}22")
        else:
            plot.line(panels.rectangles(x, x, y_hat, y)[:, 1:3], tint(CHANGE, 0.6), 1)
            scene.notes.append("With this many points, residuals are drawn as lines, not squares.")
        most = max(1, len(scene.anchor)) * height**2
        axis = panels.log_axis(most / 1000, most, "loss L (log scale)")
        bars = panels.bar_panel(scene, right, axis, "Loss", ["yours", "best"])

        panels.need_points(scene.data)
        yours = tidy(float(measure(y, y_hat)), most)
        panels.draw_bar(bars, 0, float(panels.log10(yours)), num(yours))
        residuals = ", ".join(num(tidy(each, height)) for each in (y - y_hat)[:4])
        scene.formulas = [
            f"ŷ = {num(w)} · x {plus(b)}     "
            f"residuals y − ŷ: {residuals}{', …' if len(y) > 4 else ''}     L = {num(yours)}"
        ]
        scene.description = f"A line with w = {num(w)}, b = {num(b)} has loss {num(yours)}."
        fit = least_squares(scene.data.X, y)
        best = tidy(float(measure(y, fit.predict(x))), most)
        panels.draw_bar(bars, 1, float(panels.log10(best)), num(best))
        scene.description += f" The least-squares line has loss {num(best)}."

    steepest = 2 * height / (x_axis.high - x_axis.low)
    highest = max(abs(y_axis.low), abs(y_axis.high)) + steepest * abs(x_axis.low)
    level = float(f"{y_axis.low + height / 2:.3g}")
    controls = {
        "w": panels.centred_slider("w", steepest, 0, state.get("w")),
        "b": panels.centred_slider("b", highest, level, state.get("b")),
    }
    return Explorer("line", draw, source, controls, state)
