"""The margin, and the bound that it puts on the number of updates."""

from typing import Any

import numpy as np

from kddlib.data import datasets
from kddlib.explore import panels, plane, runs
from kddlib.explore.explorer import Explorer, Scene
from kddlib.explore.sources import GENERATED, Data, Source, group_knobs
from kddlib.explore.tasks import PERCEPTRON
from kddlib.explore.words import num
from kddlib.live.frame import DASHED
from kddlib.live.palette import BEST, PAPER, tint
from kddlib.models.inputs import DataError, with_dummy
from kddlib.models.margin import widest_margin
from kddlib.models.perceptron import perceptron

EPOCHS = 300


def margin(*, data: Data = None, **state: Any) -> Explorer:
    """The updates that the lecture's rule makes from w = 0, beside (R/γ)²."""

    def draw(scene: Scene) -> None:
        left, right = scene.cells(1.4, 1)
        data = scene.data
        plot = plane.plane_panel(scene, left)
        axis = panels.log_axis(1, 1e6, "updates (log scale)")
        bars = panels.bar_panel(scene, right, axis, "Updates from w = 0", ["made", "bound"])

        panels.need_points(data)
        X = with_dummy(data.X)
        if not (widest := widest_margin(X, data.y)):
            raise DataError("No line separates these classes, so there is no margin and no bound.")
        direction, gamma = widest
        radius = np.linalg.norm(X, axis=1).max()
        bound = (radius / gamma) ** 2
        plane.shade(plot, direction, tint(BEST, 0.2), -gamma)
        plane.shade(plot, direction, PAPER, gamma)
        plane.draw_boundary(plot, direction, BEST, DASHED, "widest margin", end=-1)
        fit = perceptron(data.X, data.y, epochs=EPOCHS)
        plane.draw_boundary(plot, fit.weights, label="perceptron")
        made = len(fit.updates)
        panels.draw_bar(bars, 0, float(panels.log10(made)), f"{made:,}")
        panels.draw_bar(bars, 1, np.log10(bound), num(bound))
        scene.formulas = [f"(R / γ)² = ({num(radius)} / {num(gamma)})² = {num(bound)} ≥ {made:,}"]
        scene.notes.append(runs.verdict(fit, data))
        scene.description = f"The margin is {num(gamma)}, which allows {num(bound)} updates."

    source = Source(
        PERCEPTRON,
        data,
        {GENERATED: datasets.two_groups},
        lambda: group_knobs(gap=1.0, narrowest=0.02),
        plane.in_one_unit,
    )
    return Explorer("margin", draw, source, {}, state)
