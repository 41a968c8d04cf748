"""Turning probabilities into decisions: the confusion counts and the ROC curve."""

from functools import lru_cache
from typing import Any

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.explore import plane
from kddlib.explore.explorer import Explorer, Scene
from kddlib.explore.sources import GROUPS, Data, Source, group_knobs
from kddlib.explore.tasks import LOGISTIC
from kddlib.live.axes import Axis
from kddlib.live.controls import even, slider
from kddlib.live.frame import DASHED, Layer, Panel
from kddlib.live.palette import BEST, CHANGE, GUIDE, MODEL
from kddlib.models.inputs import Array
from kddlib.models.logistic import MEANING, LogisticFit, logistic_regression

OUTCOMES = {
    (1, 1): "found",
    (1, 0): "missed",
    (0, 1): "false alarms",
    (0, 0): "cleared",
}


def threshold(*, data: Data = None, **state: Any) -> Explorer:
    """The maximum-likelihood model, predicting 1 wherever p is above the threshold."""

    @lru_cache(maxsize=1)
    def fitted(data: Dataset) -> tuple[LogisticFit, Array]:
        """The model, and the (false alarm, found) rates for every threshold."""
        fit = logistic_regression(data.X, data.y)
        z = fit.score(data.X)
        above = z >= np.append(np.inf, np.unique(z)[::-1])[:, None]
        return fit, np.column_stack([above[:, data.y == label].mean(axis=1) for label in (0, 1)])

    def draw(scene: Scene, threshold: float) -> None:
        left, middle, right = scene.cells(1.2, 1, 1)
        data = scene.data
        plot = plane.plane_panel(scene, left)
        side = Axis(-0.5, 1.5, "predicted ŷ", ((0, "0"), (1, "1")))
        table = Panel(scene, middle, side, side._replace(label="true y"), "Confusion counts")
        cross = [[(0.5, -0.5), (0.5, 1.5)], [(-0.5, 0.5), (1.5, 0.5)]]
        table.line(cross, GUIDE, 1, layer=Layer.STILL)
        rate = Axis(-0.04, 1.04, "false alarm rate", ((0, "0"), (0.5, "0.5"), (1, "1")))
        roc = Panel(
            scene, right, rate, rate._replace(label="share of positives found"), "ROC curve"
        )
        roc.line([(0, 0), (1, 1)], GUIDE, 1.5, DASHED, layer=Layer.STILL)

        fit, rates = fitted(data)
        roc.line(rates, BEST, layer=Layer.STILL)
        w = fit.weights - (0, 0, np.log(threshold / (1 - threshold)))
        plane.shade(plot, w)
        plane.draw_boundary(plot, w, label=f"p = {threshold:g}")
        y_hat = plane.ring_wrong(plot, data, w) != data.y
        counts = {}
        for (y, predicted), name in OUTCOMES.items():
            counts[name] = int(((data.y == y) & (y_hat == predicted)).sum())
            colour = MODEL if y == predicted else CHANGE
            table.text((predicted, y), str(counts[name]), colour, (0, 10), size=28)
            table.text((predicted, y), name, colour, (0, -20), size=14, layer=Layer.STILL)
        found, missed, alarms, cleared = counts.values()
        point = alarms / (alarms + cleared), found / (found + missed)
        roc.markers(point, "dot", MODEL, 7)
        scene.formulas = [
            f"found: {found} / ({found} + {missed}) = {point[1]:.2f}     "
            f"false alarm rate: {alarms} / ({alarms} + {cleared}) = {point[0]:.2f}"
        ]
        if fit.status != "converged":
            scene.notes.append(f"{fit.status.capitalize()}: {MEANING[fit.status]}")
        listed = ", ".join(f"{count} {name}" for name, count in counts.items())
        scene.description = f"{data.name}. At threshold {threshold:g}: {listed}."

    controls = {"threshold": slider("threshold", even(0.01, 0.99, 0.01), 0.5).add_class("kdd-wide")}
    source = Source(LOGISTIC, data, GROUPS, lambda: group_knobs(gap=-1.0, size=60))
    return Explorer("threshold", draw, source, controls, state, height=310)
