"""The likelihood: one bar per tuple, their product, and its logarithm."""

from functools import lru_cache
from typing import Any

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.explore import curve, panels
from kddlib.explore.explorer import Explorer, Scene
from kddlib.explore.sources import Data
from kddlib.explore.student import Function, checked
from kddlib.explore.words import num, plus
from kddlib.live.axes import Axis
from kddlib.live.errors import Unusable
from kddlib.live.frame import Layer, Panel
from kddlib.live.palette import NEGATIVE, POSITIVE, tint
from kddlib.models.logistic import log_likelihood, logistic_regression, sigmoid


def likelihood(chance: Function | None = None, *, data: Data = None, **state: Any) -> Explorer:
    """Bars of `chance(p, y)`, the probability that the model gives each tuple's true class."""
    right = checked(chance) if chance is not None else lambda p, y: np.where(y == 1, p, 1 - p)

    @lru_cache(maxsize=1)
    def maximum(data: Dataset) -> float:
        fit = logistic_regression(data.X, data.y)
        return float(log_likelihood(fit.score(data.X), data.y)) if fit.status == "converged" else 0

    def draw(scene: Scene, w: float, b: float) -> None:
        left, middle, last = scene.cells(1.35, 1.15, 0.85)
        order = scene.data.X[:, 0].argsort(kind="stable")
        x, y, n = scene.data.X[order, 0], scene.data.y[order], len(order)
        plot = curve.curve_panel(scene, left)
        curve.draw_curve(plot, sigmoid, w, b)
        tuples = Axis(-1, max(n, 1), "tuples, left to right", ())
        height = curve.PROBABILITY._replace(label="chance of the true class")
        bars = Panel(scene, middle, tuples, height, "One bar per tuple")
        depth = Axis(-1.5 * max(4, len(scene.anchor)), 0, "log-likelihood ℓ")
        total = panels.bar_panel(scene, last, depth, "Sum of logs", ["yours", "best"])

        panels.need_points(scene.data)
        p = sigmoid(w * x + b)
        chances, place = right(p, y), np.arange(n, dtype=float)
        for label, colour in [(1, POSITIVE), (0, NEGATIVE)]:
            own = y == label
            stems = panels.rectangles(x[own], x[own], 1 - label, p[own])[:, 1:3]
            plot.line(stems, tint(colour, 0.55), 2 if n <= 60 else 0.7, layer=Layer.SHADE)
            outlines = panels.rectangles(place[own] - 0.4, place[own] + 0.4, 0, chances[own])
            bars.area(outlines, tint(colour, 0.7))
        if n <= 30:
            panels.signs(bars, np.column_stack([place, np.full(n, -0.04)]), y, radius=3.5)
        # Where p has rounded to 0 or 1, only the score still knows how small the chance is.
        logs, exact = log_likelihood((w * x + b)[:, None], y[:, None]), p % 1 > 0
        if (chances[exact] <= 0).any():
            raise Unusable("A chance must be above 0, or it has no logarithm.")
        logs[exact] = np.log(chances[exact])
        more = n > 4
        product = " × ".join(map(num, chances[:4])) + " × …" * more
        summed = " ".join([num(logs[0]), *map(plus, logs[1:4])]) + " − …" * more
        scene.formulas = [
            f"L = {product} = {num(chances.prod())}",
            f"ℓ = {summed} = {num(logs.sum())}",
        ]
        panels.draw_bar(total, 0, logs.sum(), num(logs.sum()), 0)
        if not chances.prod():
            scene.notes.append("The product has rounded to 0. The sum of logs has not.")
        scene.description = (
            f"With w = {num(w)}, b = {num(b)}, the shortest bar is {num(chances.min())} "
            f"and the log-likelihood is {num(logs.sum())}."
        )
        best = maximum(scene.data)
        panels.draw_bar(total, 1, best, num(best) if best else "none", 0)
        if not best:
            scene.notes.append("The classes are separated: a steeper curve always does better.")

    source = curve.curve_source(data)
    return Explorer("likelihood", draw, source, curve.curve_sliders(source, state), state)
