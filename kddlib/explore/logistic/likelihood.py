"""The likelihood: one bar per tuple, their product, and its logarithm."""

import numpy as np

from kddlib.author import (
    NEGATIVE,
    POSITIVE,
    AnyFunction,
    Axis,
    Function,
    Layer,
    Scene,
    Unusable,
    explorer,
    one_attribute_classes,
    tint,
)
from kddlib.author.words import equals, num, plus
from kddlib.explore.kit import climb, curve, panels
from kddlib.models.inputs import Array
from kddlib.models.logistic import log_likelihood, sigmoid

LISTED = 4


def _chance(p: Array, y: Array) -> Array:
    return np.where(y == 1, p, 1 - p)


@explorer(
    points=one_attribute_classes(), chance=Function(_chance), w=curve.w_slider, b=curve.b_slider
)
def likelihood(scene: Scene, chance: AnyFunction, w: float, b: float) -> None:
    """Bars of `chance(p, y)`, the probability that the model gives each tuple's true class."""
    left, middle, right = scene.boxes(1.3, 1.05, 0.95)
    rows, n = scene.all_rows, len(scene.data)
    order = np.append(scene.data.X[:, 0].argsort(kind="stable"), np.arange(n, len(rows)))
    x, y = rows.X[order, 0], rows.y[order]
    plot = curve.curve_panel(scene, left)
    curve.draw_curve(plot, sigmoid, w, b)
    tuples = Axis(-1, max(n, 1), "tuples, left to right", ())
    height = curve.PROBABILITY._replace(label="chance of true class")
    bars = scene.panel(middle, tuples, height, "One bar per tuple")
    depth = Axis(-1.5 * max(4, len(scene.anchor) + len(rows) - n), 0, "log-likelihood ℓ")
    total = panels.bar_panel(scene, right, depth, "Sum of logs", ["yours", "best"])

    scene.need_points()
    p = sigmoid(w * x + b)
    chances = chance(p, y)
    for label, colour in [(1, POSITIVE), (0, NEGATIVE)]:
        own = np.flatnonzero(y[:n] == label)
        stems = panels.uprights(x[own], 1 - label, p[own])
        plot.line(stems, tint(colour, 0.55), 2 if n <= 60 else 0.7, layer=Layer.SHADE)
        bars.area(panels.rectangles(own - 0.4, own + 0.4, 0, chances[own]), tint(colour, 0.7))
    if n <= 30:
        bars.signs(np.column_stack([np.arange(n), np.full(n, -0.04)]), y, radius=3.5)
    # Where p has rounded to 0 or 1, only the score still knows how small the chance is.
    logs, unrounded = log_likelihood((w * x + b)[:, None], y[:, None]), p % 1 > 0
    if (chances[unrounded] <= 0).any() or (chances > 1).any():
        worst = num(chances.max() if chances.max() > 1 else chances[unrounded].min())
        raise Unusable(f"A chance must be above 0 and at most 1, but one is {worst}.")
    right_ones = np.allclose(chances, _chance(p, y), rtol=0, atol=1e-9)
    if not right_ones:
        logs[unrounded] = np.log(chances[unrounded])
        scene.note("These are not the chances of the true classes: p for a +, and 1 − p for a −.")
    _write_formulas(scene, chances, logs)
    panels.draw_bar(total, 0, logs.sum(), num(logs.sum()), 0)
    if not chances.prod():
        scene.note("The product has rounded to 0. The sum of logs has not.")
    scene.description = (
        f"With w = {num(w)}, b = {num(b)}, the shortest bar is {num(chances[:n].min())} "
        f"and the log-likelihood is {num(logs.sum())}."
    )
    fit, best = scene.cached(climb.maximum, rows)
    panels.draw_bar(total, 1, best or 0, num(best) if best else "none", 0)
    if fit.status == "separated":
        scene.note("The classes are separated: no curve is best, as a steeper one can do better.")
    elif not best:
        scene.note(climb.UNDECIDED)


def _write_formulas(scene: Scene, chances: Array, logs: Array) -> None:
    product = " × ".join(map(num, chances[:LISTED]))
    summed = " ".join([num(logs[0]), *map(plus, logs[1:LISTED])])
    if len(chances) > LISTED:
        product, summed = f"{product} × … =", f"{summed} − … ="
    else:
        product += f" {equals(chances.prod(), np.prod, chances)}"
        summed += f" {equals(logs.sum(), np.sum, logs)}"
    scene.formula(f"L = {product} {num(chances.prod())}")
    scene.formula(f"ℓ = {summed} {num(logs.sum())}")
