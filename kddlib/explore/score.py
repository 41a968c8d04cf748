"""The score, its sign, and the boundary at a right angle to w."""

from typing import Any

import numpy as np

from kddlib.data import datasets
from kddlib.explore import panels, plane
from kddlib.explore.explorer import Explorer, Scene
from kddlib.explore.sources import Data, Source
from kddlib.explore.student import Function, checked
from kddlib.explore.tasks import PERCEPTRON
from kddlib.explore.words import factor, num, tidy
from kddlib.live.axes import Axis
from kddlib.live.controls import even, slider
from kddlib.live.frame import Layer, Panel
from kddlib.live.labeller import Labeller
from kddlib.live.palette import CHANGE, MODEL
from kddlib.models.inputs import with_dummy


def score(predict: Function | None = None, *, data: Data = None, **state: Any) -> Explorer:
    """Weights set by hand, and the class that `predict(w, x)` gives each tuple."""
    classify = checked(predict, ()) if predict is not None else lambda w, x: w @ x > 0

    def draw(scene: Scene, w1: float, w2: float, b: float) -> None:
        left, right = scene.cells(1.15, 1)
        data, w = scene.data, np.array([w1, w2, b])
        plot = plane.plane_panel(scene, left)
        classes = Axis(-0.6, 1.6, "true class, spread out", ((0, "0"), (1, "1")))
        strip = Panel(scene, right, Axis(-12, 12, "score z"), classes, "Each tuple's score")
        plane.shade(strip, np.array([1.0, 0, 0]))
        plane.draw_boundary(strip, np.array([1.0, 0, 0]))
        strip.text((-6, 1.45), "ŷ = 0", layer=Layer.STILL)
        strip.text((6, 1.45), "ŷ = 1", layer=Layer.STILL)

        plane.shade(plot, w)
        plane.draw_boundary(plot, w)
        if w[:2].any():
            foot = plane.edge(plot, w)[0]
            plane.draw_normal(plot, foot, w[:2])
            Labeller(plot, data.X).avoid_line(foot, foot + w[:2]).put(foot + w[:2], "w", size=17)
        else:
            scene.notes.append(plane.NO_BOUNDARY)
        panels.need_points(data)
        X = with_dummy(data.X)
        z, y_hat = X @ w, np.array([float(classify(w, x)) for x in X])
        # Each tuple keeps its own height, so that equal scores do not hide one another.
        spots = strip.inside(np.column_stack([z, data.y + (np.arange(len(z)) % 6 - 2.5) / 9]), 8)
        panels.signs(strip, spots, data.y, Layer.MOVING)
        wrong, row = y_hat != data.y, scene.selected or 0
        for panel, at in [(plot, data.X), (strip, spots)]:
            panel.markers(at[wrong], "ring", CHANGE, 1.7 * panels.marker_radius(len(z)), 1.5)
            panel.markers(at[row], "square", MODEL, 11, 1.5)
        scene.formulas = [
            f"z = {num(w1)} · {factor(X[row, 0])} + {factor(w2)} · {factor(X[row, 1])} "
            f"+ {factor(b)} · 1 = {num(tidy(z[row], 1))},  so ŷ = {y_hat[row]:g}"
        ]
        scene.notes.append(
            f"That is the boxed tuple; click another to see its score. "
            f"Circled: {wrong.sum()} of {len(z)} wrong."
        )
        scene.description = f"The boundary for w = ({num(w1)}, {num(w2)}) and b = {num(b)}."

    source = Source(PERCEPTRON, data, {"customers": datasets.computers}, units=plane.in_one_unit)
    controls = {
        "w1": slider("w₁", even(-3, 3, 0.05), 1.0),
        "w2": slider("w₂", even(-3, 3, 0.05), -0.5),
        "b": slider("b", even(-12, 12, 0.1), 0.0 if source.given else -1.7),
    }
    return Explorer("score", draw, source, controls, state, height=350)
