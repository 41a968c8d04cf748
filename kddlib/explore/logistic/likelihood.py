"""The likelihood: one bar per tuple, their product, and its logarithm."""

import numpy as np

from kddlib.author import (
    NEGATIVE,
    POSITIVE,
    AnyFunction,
    Array,
    Function,
    Scene,
    Unusable,
    equals,
    explorer,
    num,
    one_attribute_classes,
    tint,
)
from kddlib.explore.kit import climb, curve, panels
from kddlib.models.logistic import log_likelihood, sigmoid

LISTED = 4
#: With at most this many tuples, each bar carries its number. Otherwise the shortest bar does.
FEW = 6
#: It has room for a number below 0 and above 1.
WITH_MARGINS = curve.PROBABILITY._replace(low=-0.2, high=1.2)


def _of_outcome(p: Array, y: Array) -> Array:
    return np.where(y == 1, p, 1 - p)


@explorer(
    points=one_attribute_classes(), chance=Function(_of_outcome), w=curve.w_slider, b=curve.b_slider
)
def likelihood(scene: Scene, chance: AnyFunction, w: float, b: float, log: bool = True) -> None:
    """Bars of `chance(p, y)`, the probability that the model gives each tuple's true class.

    `log=False` leaves out the log-likelihood.
    """
    rows, n = scene.all_rows, len(scene.data)
    height = curve.PROBABILITY if len(scene.unedited) <= FEW else WITH_MARGINS
    plot = curve.curve_panel(scene, height=height)
    curve.draw_curve(plot, w, b)
    scene.need_points()
    order = np.append(scene.data.X[:, 0].argsort(kind="stable"), np.arange(n, len(rows)))
    x, y = rows.X[order, 0], rows.y[order]
    p = sigmoid(z := w * x + b)
    bars = chance(p, y)
    tips, half = _of_outcome(bars, y), plot.x.span / max(70, 3 * n)
    for label, colour in enumerate([NEGATIVE, POSITIVE]):
        own = np.flatnonzero(y[:n] == label)
        outlines = panels.rectangles(x[own] - half, x[own] + half, 1 - label, tips[own])
        plot.area(outlines, tint(colour, 0.55))
    k = bars[:n].argmin()
    is_true = np.abs(bars - _of_outcome(p, y)).max() <= 1e-9
    for row in range(n) if n <= FEW else [k]:
        colour, upward = (POSITIVE, 1) if y[row] else (NEGATIVE, -1)
        text = num(bars[row])
        if n > FEW:
            # Among many bars, the only free place is behind the bar's foot.
            at, toward = (x[row], 1 - y[row] - 0.03 * upward), (0, -upward)
        elif y[row]:
            # Past the bar's end, and on the side from which the curve turns away.
            at, toward = (x[row], tips[row]), (-1 if w > 0 else 1, 1)
        else:
            # Beside the curve, this number would be read as the curve's height.
            at, toward = (x[row] + half, (1 + tips[row]) / 2), (1, 0)
            text = f"1 − p = {text}" if is_true else text
        plot.label(at, text, colour, toward=toward)

    if (impossible := bars[(bars < 0) | (bars > 1)]).size:
        raise Unusable(f"{num(impossible[0])} is no probability: it is outside 0 to 1.")
    # Where p has rounded to 0 or 1, only the score still knows how small the probability is.
    product, total = bars.prod(), log_likelihood(z, y)
    if not is_true:
        total = np.log(bars).sum()
        scene.note("These are not the true classes' probabilities: p for a +, and 1 − p for a −.")
    listed = bars if len(bars) <= FEW else bars[:LISTED]
    relation = equals(product, np.prod, bars) if len(bars) <= FEW else "× … ="
    scene.formula(f"L = {' × '.join(map(num, listed))} {relation} {num(product)}")
    scene.description = f"With w = {num(w)}, b = {num(b)}, the shortest bar is {num(bars[k])}."
    if not log:
        scene.note("Each bar is the probability of a tuple's true class, and L is their product.")
        return
    start = (
        "The likelihood L is the product of the bars, and" if product else "L has rounded to 0, but"
    )
    scene.note(f"{start} its log is ℓ = {num(total)}.")
    fit = scene.cached(climb.best_fit, rows)
    best = log_likelihood(fit.w * x + fit.b, y)
    scene.note(climb.NO_TOP.get(fit.status, f"The best curve has ℓ = {num(best)}."))
