"""The least-squares line, following the points."""

from dataclasses import replace
from typing import Any

import numpy as np

from kddlib.data import datasets
from kddlib.data.dataset import Dataset
from kddlib.explore import panels
from kddlib.explore.explorer import Explorer, Scene
from kddlib.explore.sources import GENERATED, Data, Menu, Source, line_knobs
from kddlib.explore.student import Function, checked
from kddlib.explore.tasks import LINE
from kddlib.explore.words import exact, factor, num, plural, plus, tidy
from kddlib.live.axes import Axis
from kddlib.live.frame import DASHED, Layer, Panel
from kddlib.live.palette import GHOST, MODEL
from kddlib.models.inputs import DataError
from kddlib.models.linear import least_squares

SETS: Menu = {
    GENERATED: datasets.noisy_line,
    "houses, square feet": datasets.houses,
    "houses, square metres": lambda: datasets.houses(metric=True),
    "houses, standardised": lambda: replace(
        datasets.houses().standardised(), x_names=["living area (standard deviations)"]
    ),
    **{f"Anscombe {k}": lambda k=k: datasets.anscombe(k) for k in (1, 2, 3, 4)},
}


def best_line(fit: Function | None = None, *, data: Data = None, **state: Any) -> Explorer:
    """The line that `fit(x, y)` returns as (w, b), beside its residuals."""
    solve = checked(fit, (2,)) if fit is not None else None

    def weights(data: Dataset) -> tuple[float, float]:
        # The library goes first, since it can say why no line exists.
        best = least_squares(data.X, data.y)
        w, b = solve(data.X[:, 0], data.y) if solve else best.weights
        return w, b

    def draw(scene: Scene) -> None:
        left, right = scene.cells(1.15, 1)
        data = scene.data
        plot = panels.scatter_panel(scene, left)
        height = plot.y.high - plot.y.low
        spread = Axis(-0.45 * height, 0.45 * height, "residual y − ŷ")
        rest = Panel(scene, right, plot.x, spread, "What the line leaves over")
        rest.line([(rest.x.low, 0), (rest.x.high, 0)], GHOST, 1.5, layer=Layer.STILL)

        x, (w, b) = data.X[:, 0], weights(data)
        w, b = tidy(w, height / (plot.x.high - plot.x.low)), tidy(b, height)
        residuals = data.y - (w * x + b)
        if data is not scene.unedited:
            try:
                before = weights(scene.unedited)
                panels.draw_line(plot, before, GHOST, DASHED)
                scene.notes.append(f"Dashed: the line before your edits, w = {num(before[0])}.")
            except DataError:
                scene.notes.append("Before your edits these points had no line.")
        panels.draw_line(plot, (w, b))
        panels.dots(rest, rest.inside(np.column_stack([x, residuals]), inset=3))
        row = scene.selected or 0
        plot.markers((x[row], data.y[row]), "square", MODEL, 11, 1.5)
        scene.formulas = [
            f"ŷ = {num(w)} · x {plus(b)}     L = {num(tidy((residuals**2).sum(), height**2))}",
            f"boxed point:  ŷ = {exact(w)} · {factor(x[row])} {plus(b)} = {num(w * x[row] + b)}",
        ]
        scene.description = (
            f"{data.name}, {plural(len(data), 'point')}. The line has w = {num(w)}, b = {num(b)}. "
            f"Residuals run from {num(tidy(residuals.min(), height))} "
            f"to {num(tidy(residuals.max(), height))}."
        )

    return Explorer("best line", draw, Source(LINE, data, SETS, line_knobs), {}, state)
