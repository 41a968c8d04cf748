"""Turning probabilities into decisions: the confusion counts and the ROC curve."""

import numpy as np

from kddlib.author import (
    BEST,
    DASHED,
    GUIDE,
    NEGATIVE,
    POSITIVE,
    AnyFunction,
    Array,
    Dataset,
    Function,
    Layer,
    Scene,
    Slider,
    Switch,
    Unusable,
    explorer,
    two_classes,
)
from kddlib.explore.kit import climb, curve, mistakes
from kddlib.explore.kit.boundaries import Boundaries
from kddlib.models.logistic import sigmoid
from kddlib.models.perceptron import scores

RATE = curve.PROBABILITY._replace(label="false alarm rate")
MOST_CORNERS = 400


@explorer(
    points=two_classes(gap=-1.0, size=60),
    decide=Function(np.greater),
    threshold=Slider(0.01, 0.99, 0.5, 0.01),
    reveal=Switch(True, label="held-out rows", optional=True),
)
def threshold(
    scene: Scene,
    decide: AnyFunction,
    threshold: float,
    held_out: Dataset | None = None,
    reveal: bool = True,
    roc: bool = True,
) -> None:
    """The maximum-likelihood model, whose probabilities `decide(p, threshold)` makes classes.

    `roc=False` leaves out the ROC curve.
    """
    # On a phone the ROC curve goes under the points, and needs as much height.
    shares = [1 if scene.narrow else 2, 1] if roc else [1]
    boxes = scene.boxes(*shares, height=360)
    plot, rows = Boundaries.of_points(scene, boxes[0]), scene.all_rows
    fit = scene.cached(climb.best_fit, rows)
    drawn, kind = scene.data, "training"
    if held_out is not None and reveal:
        rows = drawn = mistakes.draw_test_set(scene, plot.panel, held_out)
        kind = "held-out"
    w = fit.weights - (0, 0, np.log(threshold / (1 - threshold)))
    plot.shade(w)
    plot.boundary(w, label=f"p = {threshold:g}", end=-1)
    for label, colour in enumerate([NEGATIVE, POSITIVE]):
        corner = np.where((w[:2] > 0) == label, plot.panel.high, plot.panel.low)
        plot.panel.text(corner, f"predict {label}", colour)

    z = scores(rows.X, fit.weights)
    # A tuple whose p is the threshold, but for the fit's last digits, is not above it.
    p = sigmoid(z).round(8)
    y_hat = decide(p, threshold)
    if (y_hat != y_hat**2).any():
        raise Unusable("A decision must be 1 or 0, or else True or False.")
    mistakes.ring(plot.panel, drawn.X, y_hat != rows.y)
    cleared, alarms, missed, found = np.bincount((2 * rows.y + y_hat).astype(int), minlength=4)
    counts = f"{found:,} found, {missed:,} missed, {alarms:,} false alarms, {cleared:,} cleared"
    scene.formula(f"{len(rows):,} {kind} rows:  {counts}")
    if (y_hat != (p > threshold)).any():
        scene.note("These are your function's decisions, which differ from the shading.")
    scene.note(climb.NO_TOP.get(fit.status, ""))
    if fit.status == "separated":
        scene.note("Nearly every p is 0 or 1, so the threshold hardly matters.")
    scene.description = f"{rows.name}. At threshold {threshold:g}: {counts}."
    if roc and np.ptp(rows.y):
        box = boxes[1]._replace(height=min(boxes[1].height, 1.3 * boxes[1].width))
        side = scene.panel(box, RATE, RATE._replace(label="share found"), f"ROC, {kind} rows")
        side.line([(0, 0), (1, 1)], GUIDE, 1.5, DASHED, layer=Layer.STILL)
        side.line(_roc(z, rows.y), BEST, layer=Layer.STILL)
        side.markers((alarms / (alarms + cleared), found / (found + missed)), radius=7)


def _roc(z: Array, y: Array) -> Array:
    """The false alarm rate and the share found, for every threshold."""
    order = np.argsort(-z)
    counts = np.column_stack([1 - y, y])[order].cumsum(axis=0)
    rates = counts[np.append(np.diff(z[order]) != 0, True)] / counts[-1]
    return np.vstack([(0, 0), rates[:: 1 + len(rates) // MOST_CORNERS], (1, 1)])
