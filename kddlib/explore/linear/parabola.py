"""Gradient descent with one weight: the loss is a parabola, and the gradient its slope."""

from contextlib import suppress

import numpy as np

from kddlib.author import (
    BEST,
    CHANGE,
    DASHED,
    DOTTED,
    GHOST,
    MODEL,
    POINT,
    AnyFunction,
    Axis,
    Function,
    Layer,
    Scene,
    Slider,
    Steps,
    explorer,
    lines,
    view_axes,
)
from kddlib.author.sets import near_zero
from kddlib.author.words import equals, factor, num, tidy
from kddlib.data import datasets
from kddlib.data.dataset import Dataset
from kddlib.explore.kit import gradients, panels
from kddlib.explore.kit.plane import draw_line
from kddlib.models.descent import Descent
from kddlib.models.inputs import Array, DataError
from kddlib.models.linear import least_squares


def _slope(w: float, b: float, x: Array, y: Array) -> float:
    return float(-2 * np.sum(x * (y - (w * x + b))))


def _best(data: Dataset) -> tuple[float, float]:
    """The least-squares w and b, or else a line across the picture."""
    with suppress(DataError):
        fit = least_squares(data.X, data.y)
        return float(f"{fit.w[0]:.12g}"), float(f"{fit.b:.12g}")
    return 0.0, view_axes(data)[1].low


def _start_slider(data: Dataset, _given: bool) -> Slider:
    x, y = view_axes(data)
    w = _best(data)[0]
    return Slider.around(w, max(1.2 * abs(w), 0.5 * y.span / x.span), 0.0)


def _eta_slider(data: Dataset, _given: bool) -> Slider:
    """Around 1 / Σx², above which the steps diverge."""
    limit = 1 / ((data.X**2).sum() or 1)
    low, high, value = (float(f"{limit * share:.1g}") for share in (0.01, 1.7, 0.17))
    return Slider(low, high, value, log=True, label="η")


@explorer(
    points=lines({"worked example": datasets.worked_example}, near_zero),
    slope=Function(_slope, shape=()),
    eta=_eta_slider,
    step=Steps(0, 30, per_second=1.5),
    start=_start_slider,
)
def parabola(scene: Scene, slope: AnyFunction, eta: float, step: int, start: float) -> None:
    """Steps against `slope(w, b, x, y)`, the slope of the summed loss along w, with b held."""
    left, right = scene.boxes(1, 1.3)
    x, y = scene.data.X[:, 0], scene.data.y
    plot, b = scene.plane(left), scene.cached(_best, scene.anchor)[1]
    reach = scene.cached(_start_slider, scene.anchor, False)
    across = Axis(reach.low, reach.high, "w")

    def loss(w: Array, data: Dataset = scene.data) -> Array:
        return np.asarray(((data.y - b - np.multiply.outer(w, data.X[:, 0])) ** 2).sum(axis=-1))

    top = loss(np.array([reach.low, reach.high]), scene.anchor).max() or 1
    bowl = scene.panel(
        right, across, Axis(-0.06 * top, 1.06 * top, "loss L"), f"b held at {num(b)}"
    )
    scene.need_points()
    if not x.any():
        raise DataError("Every x is 0, so w changes nothing.")
    every, best = np.linspace(across.low, across.high, 81), x @ (y - b) / (x @ x)
    bowl.line(np.column_stack([every, loss(every)]), POINT, layer=Layer.STILL)
    bowl.markers((best, loss(best)), "ring", BEST, 8, 2.5, Layer.STILL)

    def yours(w: Array) -> Array:
        return np.array([slope(w[0], b, x, y)])

    path = Descent(yours, np.array([float(start)]), eta).up_to(step)[:, 0]
    w, steepness = path[-1], tidy(yours(path[-1:])[0], 100 * top / across.span)
    draw_line(plot, np.array([w, b]))
    plot.line(panels.uprights(x, w * x + b, y), CHANGE, 1.5)
    visited = np.column_stack([path, loss(path)])
    # Dashes along lines that run far outside the panel are slow to draw.
    far = np.append(visited[:, 1] > 3 * top, True).argmax()
    bowl.line(visited[: far + 1], GHOST, 1.5, DASHED)
    bowl.markers(visited[:-1], "dot", GHOST, 3.5)
    ends = 0.16 * across.span * np.array([-1, 1])
    bowl.line(visited[-1] + np.column_stack([ends, steepness * ends]), CHANGE, 3)
    after = w - eta * steepness
    bowl.arrow(visited[-1], (after, visited[-1, 1]), MODEL, 1.5)
    if across.low < after < across.high:
        bowl.line(bowl.inside([(after, visited[-1, 1]), (after, loss(after))]), MODEL, 1.5, DOTTED)
    bowl.markers((after, loss(after)), "ring", MODEL, 5, 1.5)
    bowl.markers(visited[-1], "dot", MODEL, 6)

    scene.formula(
        f"step {step}:  w = {num(w)}     L = {num(visited[-1, 1])}     slope = {num(steepness)}"
    )
    relation = equals(after, lambda w, slope: w - eta * slope, w, steepness)
    scene.formula(f"next:  w ← {num(w)} − {eta:g} · {factor(steepness)} {relation} {num(after)}")
    limits = gradients.tolerance(np.column_stack([x, x]), y.std() or 1)[:1]
    if abs(w - best) <= limits[0]:
        scene.note(gradients.converged_words(limits).replace("w and b are", "w is"))
    elif step and visited[-1, 1] > visited[0, 1] * (1 + 1e-9):
        scene.note("Diverging: the loss is above where it began.")
    elif step and (path[-1] - best) * (path[-2] - best) < 0:
        scene.note("That step overshot the bottom, and landed on the other side.")
    true = gradients.compare(
        yours, lambda w: np.array([_slope(w[0], b, x, y)]), np.array([across.span]), 0, "L along w"
    )
    scene.note(true.sentence)
    scene.description = f"A parabola with its tangent. At {scene.formulas[0]}."
