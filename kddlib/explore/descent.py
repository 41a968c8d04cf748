"""Gradient descent on a line: the fit, the path over the loss contours, and the loss curve."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.explore import panels
from kddlib.explore.explorer import Explorer, Scene
from kddlib.explore.plane import prepared, units_note
from kddlib.explore.sources import LINES, Data, Source, line_knobs
from kddlib.explore.student import Function, checked
from kddlib.explore.tasks import LINE
from kddlib.explore.words import num, tidy, vector
from kddlib.live.axes import Axis
from kddlib.live.controls import switch
from kddlib.live.frame import DASHED, Layer, Panel
from kddlib.live.marks import Box, Label
from kddlib.live.palette import BEST, CHANGE, GUIDE, MODEL, NEGATIVE, tint
from kddlib.models import linear
from kddlib.models.columns import Scaling
from kddlib.models.descent import Descent, largest_stable_eta
from kddlib.models.inputs import Array, DataError

SLOWEST, FASTEST = 1e-4, 2.0
_TURN = np.linspace(0, 2 * np.pi, 65)
_CIRCLES = np.multiply.outer(
    2.0 ** np.arange(-5, 2), np.column_stack([np.cos(_TURN), np.sin(_TURN)])
)


class Landscape(NamedTuple):
    """The mean loss over (w, b): `floor` plus the squared length of (weights − best) · `shape`."""

    X: Array
    scaling: Scaling
    best: Array
    floor: float
    shape: Array
    limit: float

    def loss(self, weights: Array) -> Array:
        excess: Array = (((weights - self.best) @ self.shape) ** 2).sum(axis=-1)
        return self.floor + excess


def landscape(data: Dataset, standardise: bool) -> Landscape:
    fit = linear.least_squares(data.X, data.y)
    X, scaling = prepared(data, standardise)
    best = np.array([fit.w[0] * scaling.spread[0], fit.b + fit.w @ scaling.mean])
    shape = np.array([[X[:, 0].std(), X[:, 0].mean()], [0, 1]])
    floor = float(np.mean((X @ best - data.y) ** 2))
    return Landscape(X, scaling, best, floor, shape, largest_stable_eta(X))


def descent(gradient: Function | None = None, *, data: Data = None, **state: Any) -> Explorer:
    """Steps from w = b = 0 against `gradient(w, X, y)`, the gradient of the mean loss."""
    slope = checked(gradient) if gradient is not None else linear.gradient
    survey = lru_cache(maxsize=4)(landscape)

    @lru_cache(maxsize=1)
    def run(data: Dataset, standardise: bool, eta: float) -> Descent:
        X = survey(data, standardise).X
        return Descent(lambda w: slope(w, X, data.y), np.zeros(2), eta)

    def draw(scene: Scene, eta: float, step: int, standardise: bool) -> None:
        left, middle, right = scene.cells(1, 1, 1, top=42)
        plot = panels.scatter_panel(scene, left)
        try:
            target = survey(scene.anchor, standardise).best
        except DataError:
            target = np.ones(2)
        reach = 1.1 * (np.abs(target).max() or 1)
        w_axis, b_axis = (
            Axis(0.75 * at - reach, 0.75 * at + reach, name + ", standardised x" * standardise)
            for at, name in zip(target, "wb", strict=True)
        )
        bowl = Panel(scene, middle, w_axis, b_axis, "Loss contours", equal=True)
        top = max(abs(plot.y.low), abs(plot.y.high)) ** 2
        losses = panels.log_axis((plot.y.high - plot.y.low) ** 2 / 1000, top, "L / n (log scale)")
        curve = panels.step_panel(scene, right, losses, "Mean loss")

        land = survey(scene.data, standardise)
        _draw_gauge(scene, eta, land.limit)
        radius = np.linalg.norm(land.best @ land.shape) or 1
        contours = land.best + radius * _CIRCLES @ np.linalg.inv(land.shape)
        bowl.line(contours, GUIDE, 1.5, layer=Layer.STILL)
        bowl.markers(land.best, "ring", BEST, 8, 2.5, Layer.STILL)
        panels.draw_level(curve, float(panels.log10(land.floor)), "best")
        panels.draw_line(plot, land.scaling.to_data_units(land.best), BEST, DASHED)

        step = min(step, panels.MAX_STEPS)
        steps = run(scene.data, standardise, eta)
        path = steps.up_to(step)
        loss, w = land.loss(path), land.scaling.to_data_units(path[-1])
        panels.draw_line(plot, w)
        # Once the path is far outside, more of it would only repaint the same strokes.
        outside = np.flatnonzero(np.abs(path).max(axis=1) > 20 * reach)
        trail = path[: outside[0] + 1] if len(outside) else path
        bowl.line(trail, CHANGE, 1.5)
        bowl.markers(trail[:30], "dot", CHANGE, 2.5)
        bowl.markers(path[-1], "dot", MODEL, 5)
        panels.draw_progress(curve, np.arange(len(path), dtype=float), panels.log10(loss))

        scene.formulas = [f"step 0:  (w, b) = {vector(path[0])}"]
        if last := len(path) - 1:
            scene.formulas = [
                f"step {last}:  (w, b) ← {vector(path[-2])} − {eta:g} · "
                f"{vector(steps.gradients[last - 1].round(9))} = {vector(path[-1])}"
            ]
        scene.notes.append(_verdict(loss, land.floor, last < step, top))
        if land.limit < SLOWEST:
            scene.notes.append("In these units every η on the slider is too large. Standardise.")
        if standardise:
            scene.notes.append(units_note(w))
        scene.description = (
            f"{scene.data.name}. After step {step} with η = {eta:g}, the line has w = {num(w[0])}, "
            f"b = {num(w[1])}. Descent is stable below η = {num(land.limit)}."
        )

    controls = {
        "eta": panels.eta_slider(SLOWEST, FASTEST, 0.04),
        "step": panels.step_slider(60),
        "standardise": switch("standardise"),
    }
    source = Source(LINE, data, LINES, line_knobs)
    return Explorer("descent", draw, source, controls, state, height=340)


def _verdict(loss: Array, floor: float, ran_away: bool, scale: float) -> str:
    now = f"Mean loss {num(tidy(loss[-1], scale))}; the best possible is {num(tidy(floor, scale))}."
    if ran_away:
        return "Diverged: the weights grew too large to follow, so the run stops here."
    if loss[-1] > loss[0] * (1 + 1e-9):
        return f"Diverging: the loss is above where it began. {now}"
    return f"Converged. {now}" if loss[-1] - floor <= 1e-4 * floor + 1e-10 * scale else now


def _draw_gauge(scene: Scene, eta: float, limit: float) -> None:
    """η on a log scale, with the range that diverges."""
    ticks = tuple((k, f"{10.0**k:g}") for k in range(-4, 1))
    scale = Axis(np.log10(SLOWEST) - 0.05, np.log10(FASTEST) + 0.05, "", ticks)
    gauge = Panel(scene, Box(70, scene.height - 20, 600, 14), scale, Axis(0, 1, "", ()))
    edge = np.clip([np.log10(limit)], scale.low, scale.high)
    zone = panels.rectangles(edge, np.array([scale.high]), 0, 1)
    gauge.line(zone, NEGATIVE, 2, fill=tint(NEGATIVE, 0.3), layer=Layer.STILL)
    gauge.markers((np.log10(eta), 0.5), "dot", MODEL, 6)
    scene.layers[Layer.STILL] += [
        Label(58, scene.height - 18, "η", align="right"),
        Label(680, scene.height - 18, f"diverges above {num(limit)}", NEGATIVE, align="left"),
    ]
