"""Gradient ascent on the log-likelihood, over two attributes."""

from functools import lru_cache
from typing import Any

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.explore import panels, plane
from kddlib.explore.explorer import Explorer, Scene
from kddlib.explore.sources import GROUPS, Data, Source, group_knobs
from kddlib.explore.student import Function, checked
from kddlib.explore.tasks import LOGISTIC
from kddlib.explore.words import num, vector
from kddlib.live.axes import Axis
from kddlib.live.controls import logarithmic, slider, switch
from kddlib.live.frame import Panel
from kddlib.live.palette import NEGATIVE, POSITIVE, tint
from kddlib.models import logistic
from kddlib.models.descent import Descent
from kddlib.models.inputs import Array

# The curves pass through these steps: every early one, and late ones in odd and even pairs.
_PLOTTED = np.unique(np.geomspace(1, panels.MAX_STEPS, 40).astype(int)[:, None] - [0, 1])


def ascent(gradient: Function | None = None, *, data: Data = None, **state: Any) -> Explorer:
    """Steps from w = 0 along `gradient(w, X, y)`. Passing `penalty` adds a slider for it."""
    slope = checked(gradient) if gradient is not None else logistic.gradient

    @lru_cache(maxsize=1)
    def maximum(data: Dataset) -> float | None:
        fit = logistic.logistic_regression(data.X, data.y)
        best = logistic.log_likelihood(fit.score(data.X), data.y) / len(data)
        return None if fit.status == "separated" else float(best)

    @lru_cache(maxsize=1)
    def run(data: Dataset, standardise: bool, eta: float, penalty: float) -> Descent:
        X, pull = plane.prepared(data, standardise)[0], np.array([penalty, penalty, 0])

        def uphill(w: Array) -> Array:
            return np.asarray(slope(w, X, data.y) - pull * w if penalty else slope(w, X, data.y))

        return Descent(uphill, np.zeros(3), -eta)

    def draw(scene: Scene, eta: float, step: int, standardise: bool, penalty: float = 0) -> None:
        left, middle, right = scene.cells(1.35, 1, 0.95)
        data = scene.data
        plot = plane.plane_panel(scene, left)
        climb = panels.step_panel(scene, middle, Axis(-1, 0.1, "ℓ / n"), "Mean log-likelihood")
        growth = panels.step_panel(scene, right, Axis(0, 12, "‖w‖, without b"), "Size of w")

        best = maximum(data)
        panels.draw_level(climb, best or 0, "never reached" if best is None else "maximum")
        steps = run(data, standardise, eta, penalty)
        path = steps.up_to(min(step, panels.MAX_STEPS))
        last = len(path) - 1
        X, scaling = plane.prepared(data, standardise)
        w = scaling.to_data_units(path[-1])
        _draw_shading(plot, w)
        shown = np.append(_PLOTTED[last > _PLOTTED], last)
        heights = logistic.log_likelihood(path[shown] @ X.T, data.y) / len(data)
        sizes = np.hypot(*path[shown, :2].T)
        panels.draw_progress(climb, shown, heights)
        panels.draw_progress(growth, shown, sizes)

        scene.formulas = [f"step 0:  w = {vector(path[0])}"]
        if last:
            scene.formulas = [
                f"step {last}:  w ← {vector(path[-2])} + {eta:g} · "
                f"{vector(steps.gradients[last - 1].round(9))} = {vector(path[-1])}"
            ]
        scene.notes.append(f"ℓ / n = {num(heights[-1])} and ‖w‖ = {num(sizes[-1])}.")
        if best is None:
            ending = "only the penalty holds w back" if penalty else "w grows for ever"
            scene.notes.append(f"The classes are separated: ℓ has no maximum, and {ending}.")
        else:
            scene.notes.append(f"The maximum of ℓ / n is {num(best)}.")
        if (np.diff(heights - penalty / 2 * sizes**2) < -1e-9).any():
            scene.notes.append(
                "Some steps went downhill: η is too large, or the gradient is wrong."
            )
        if not w[:2].any():
            scene.notes.append(plane.NO_BOUNDARY)
        if standardise:
            scene.notes.append(plane.units_note(w))
        scene.description = f"{data.name}. After step {last}, w = {vector(w)}, bias last."

    controls = {
        "eta": panels.eta_slider(0.01, 20, 0.5),
        "step": panels.step_slider(60),
        "standardise": switch("standardise"),
    }
    if "penalty" in state:
        controls["penalty"] = slider("penalty λ", logarithmic(0.001, 0.1), 0.0).add_class(
            "kdd-wide"
        )
    source = Source(LOGISTIC, data, GROUPS, lambda: group_knobs(gap=-0.6, size=60))
    return Explorer("ascent", draw, source, controls, state, height=310)


def _draw_shading(panel: Panel, w: Array) -> None:
    """Bands of probability, darker where the model is surer, with lines at 0.1, 0.5 and 0.9."""
    for side, colour in [(w, POSITIVE), (-w, NEGATIVE)]:
        for p in (0.6, 0.7, 0.8, 0.9):
            plane.shade(panel, side, tint(colour, 0.6 * (p - 0.5)), np.log(p / (1 - p)))
    # Labels on lines that are this close together would overlap.
    roomy = np.hypot(*(w[:2] / panel.scale)) < np.log(9) / 30
    for side, colour, label in [(w, POSITIVE, "0.9"), (-w, NEGATIVE, "0.1")]:
        plane.draw_boundary(panel, side, colour, (1, 5), label * bool(roomy), np.log(9), end=-1)
    plane.draw_boundary(panel, w, label="p = 0.5")
