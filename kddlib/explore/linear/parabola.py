"""Gradient descent with one weight: the loss is a parabola, and the derivative its slope."""

from functools import partial

import numpy as np

from kddlib.author import (
    BEST,
    CHANGE,
    DOTTED,
    GHOST,
    MODEL,
    POINT,
    AnyFunction,
    Array,
    Axis,
    DataError,
    Dataset,
    Function,
    Layer,
    Scene,
    Slider,
    Steps,
    equals,
    exact,
    explorer,
    factor,
    lines,
    near_zero,
    num,
    tidy,
    view_axes,
    with_dummy,
)
from kddlib.explore.kit import gradients, panels
from kddlib.explore.linear.line import WORKED, draw_fit, rough_fit
from kddlib.models.descent import Descent

LAST = 30


def _slope(w: float, b: float, x: Array, y: Array) -> float:
    return float(-2 * x @ (y - (w * x + b)))


def _start_slider(data: Dataset, _given: bool) -> Slider:
    x, y = view_axes(data)
    w = rough_fit(data)[0]
    return Slider.around(w, max(1.2 * abs(w), 0.5 * y.span / x.span), 0.0)


def _eta_slider(data: Dataset, _given: bool) -> Slider:
    """Around 1 / Σx², above which the steps diverge."""
    limit = 1 / ((data.X**2).sum() or 1)
    low, high, value = (float(f"{limit * share:.1g}") for share in (0.01, 1.7, 0.17))
    return Slider(low, high, value, log=True, label="η")


def _curve(data: Dataset, b: float, w: Array) -> Array:
    """The point of the parabola above each w."""
    return np.column_stack([w, ((data.y - b - np.outer(w, data.X)) ** 2).sum(axis=1)])


@explorer(
    points=lines(WORKED, near_zero),
    slope=Function(_slope, shape=()),
    eta=_eta_slider,
    step=Steps(0, LAST, per_second=1.5),
    start=_start_slider,
)
def parabola(scene: Scene, slope: AnyFunction, eta: float, step: int, start: float) -> None:
    """Steps against `slope(w, b, x, y)`, the derivative of the summed loss along w, with b held."""
    main, side = panels.main_and_side(scene, 2.4)
    plot = scene.plane(side, "The line") if side else None
    data, b = scene.data, scene.cached(rough_fit, scene.anchor)[1]
    reach = scene.cached(_start_slider, scene.anchor, False)
    across, every = Axis(reach.low, reach.high, "w"), np.linspace(reach.low, reach.high, 61)
    top = _curve(scene.anchor, b, every)[:, 1].max() or 1
    bowl = scene.panel(main, across, Axis(-0.06 * top, 1.06 * top, "loss L"), f"b held at {num(b)}")
    x, above = data.X[:, 0], partial(_curve, data, b)
    if not x.any():
        raise DataError("No x differs from 0, so w changes nothing.")
    best = x @ (data.y - b) / (x @ x)
    near = gradients.tolerance(with_dummy(data.X), data.y.std() or 1)[0]
    bowl.area([*above(every), (reach.high, -top), (reach.low, -top)], f"{POINT}1c")
    bowl.line(above(every), POINT, layer=Layer.STILL)
    bowl.markers(above(best), "ring", BEST, 8, 2.5, Layer.STILL)

    def yours(w: Array, slope: AnyFunction = slope) -> Array:
        return np.array([slope(*w, b, x, data.y)])

    run = Descent(yours, np.array([start]), eta, lambda w: abs(w[0] - best) <= near)
    # So short a run is followed to its end even during a drag.
    path = run.up_to(LAST)[: step + 1, 0]
    scene.last_step = len(run.gradients)
    w, steepness = path[-1], tidy(yours(path[-1:])[0], 100 * top / across.span)
    if plot:
        draw_fit(plot, data, np.array([w, b]))
    after, visited = w - eta * steepness, above(path)
    here, there = visited[-1], above(after)[0]
    # Lines that run far outside the panel are slow to draw.
    bowl.line(visited[visited[:, 1] < 3 * top], GHOST, 1.5)
    bowl.markers(visited[visited[:, 1] < top], "dot", GHOST, 3.5)
    if here[1] < top:
        bowl.line(here + np.outer([-0.16, 0.16], [1, steepness]) * across.span, CHANGE, 3)
        bowl.arrow(here, (after, here[1]), MODEL, 1.5)
        bowl.line(bowl.inside([(after, here[1]), there]), MODEL, 1.5, DOTTED)
    bowl.markers(here, "dot", MODEL, 6)
    state = f"L = {num(here[1])}, derivative = {num(steepness)}"
    bowl.label_corner("top right" if w < best else "top left", state.replace(", d", "\nd"))

    relation = equals(after, lambda w, slope: w - eta * slope, w, steepness)
    scene.formula(
        f"next step:  w ← {num(w)} − {eta:g} · {factor(steepness)} {relation} {num(after)}",
        {f"· {factor(steepness)}": CHANGE},
    )
    if run.converged and step >= scene.last_step:
        scene.note(f"Converged: w is within {exact(near)} of its best value.")
    elif here[1] > visited[0, 1] * (1 + 1e-9):
        scene.note("Diverging: the loss is now higher than it was at the start.")
    elif step and (w - best) * (path[-2] - best) < 0:
        scene.note("The last step jumped over the bottom, and landed on the other side.")
    elif abs(after - w) < 0.03 * across.span:
        # The dot hides so short an arrow.
        scene.note(
            "The derivative is the slope of the thick purple line. The next step is very short."
        )
    else:
        scene.note(
            "The derivative is the slope of the thick purple line. The arrow is the next step."
        )
    fault = gradients.compare(yours, lambda w: yours(w, _slope), every[-1:], len(x), "L along w")
    scene.note(fault.sentence)
    if scene.all_rows is not data:
        scene.note(f"This loss is summed over only the {len(data)} rows that are drawn.")
    scene.description = (
        f"A parabola with its tangent. After step {len(path) - 1}, w = {num(w)}, {state}."
    )
