"""Turning probabilities into decisions: the confusion matrix and the ROC curve."""

import numpy as np

from kddlib.author import (
    BEST,
    DASHED,
    GUIDE,
    AnyFunction,
    Array,
    Dataset,
    Function,
    Layer,
    Panel,
    Scene,
    Slider,
    Switch,
    Unusable,
    explorer,
    two_classes,
)
from kddlib.explore.kit import climb, curve, mistakes
from kddlib.explore.kit.boundaries import Boundaries
from kddlib.explore.logistic import confusion
from kddlib.models.logistic import sigmoid
from kddlib.models.perceptron import scores

RATE = curve.PROBABILITY._replace(label="false positive rate")
MOST_CORNERS = 400


@explorer(
    points=two_classes(gap=-1.0, size=60),
    decide=Function(np.greater),
    threshold=Slider(0.01, 0.99, 0.5, 0.01),
    reveal=Switch(True, label="test set", optional=True),
)
def threshold(
    scene: Scene,
    decide: AnyFunction,
    threshold: float,
    held_out: Dataset | None = None,
    reveal: bool = True,
    roc: bool = True,
    measures: bool = False,
) -> None:
    """The maximum-likelihood model, whose probabilities `decide(p, threshold)` makes classes.

    `roc=False` leaves out the ROC curve, and `measures=True` adds accuracy, precision and
    recall.
    """
    # On a phone the ROC curve goes under the points, and needs as much height.
    shares = [1 if scene.narrow else 1.6, 1] if roc else [1]
    boxes, below = confusion.boxes_above(scene, *shares)
    plot, rows = Boundaries.of_points(scene, boxes[0]), scene.all_rows
    fit = scene.cached(climb.best_fit, rows)
    drawn, kind = scene.data, "training set"
    if held_out is not None and reveal:
        rows = drawn = mistakes.draw_test_set(scene, plot.panel, held_out)
        kind = "test set"
    w = fit.weights - (0, 0, np.log(threshold / (1 - threshold)))
    plot.shade(w)
    plot.boundary(w, label=f"p = {threshold:g}", end=-1)
    if roc:
        # The panel is now too small for the sides' names.
        plot.shade_sides(w)
    else:
        plot.name_sides(w, scene.data)

    z = scores(rows.X, fit.weights)
    # A tuple whose p is the threshold, but for the fit's last digits, is not above it.
    p = sigmoid(z).round(8)
    y_hat = decide(p, threshold)
    if (y_hat != y_hat**2).any():
        raise Unusable("A decision must be 1 or 0, or else True or False.")
    mistakes.ring(plot.panel, drawn.X, y_hat != rows.y)
    counts = confusion.Counts.of(rows.y, y_hat)
    confusion.draw_matrix(scene, below, counts, kind)
    if measures:
        confusion.show_measures(scene, counts)
    else:
        scene.formula(f"{kind}:  {counts}")
    scene.note(
        f"The model predicts + where p is above {threshold:g}, and the rings mark its mistakes."
    )
    if (y_hat != (p > threshold)).any():
        scene.note("These are your function's decisions, which differ from the shading.")
    scene.note(climb.NO_TOP.get(fit.status, ""))
    if fit.status == "separated":
        scene.note("Nearly every p is very close to 0 or 1, so the threshold hardly matters.")
    scene.description = f"At threshold {threshold:g}, the {kind} has {counts}."
    if roc and np.ptp(rows.y):
        box = boxes[1]._replace(height=min(boxes[1].height, 1.3 * boxes[1].width))
        side = scene.panel(box, RATE, RATE._replace(label="true positive rate"), f"ROC, {kind}")
        _draw_roc(scene, side, _roc(z, rows.y))
        side.markers(
            (counts.FP / (counts.FP + counts.TN), counts.TP / (counts.TP + counts.FN)), radius=7
        )


def _draw_roc(scene: Scene, panel: Panel, rates: Array) -> None:
    area = f"AUC = {np.trapezoid(rates[:, 1], rates[:, 0]):.3f}"
    corners = np.vstack([rates[: -1 : 1 + len(rates) // MOST_CORNERS], (1, 1)])
    panel.area([*corners, (1, 0)], f"{BEST}26", Layer.STILL)
    panel.line([(0, 0), (1, 1)], GUIDE, 1.5, DASHED, layer=Layer.STILL)
    panel.line(corners, BEST, layer=Layer.STILL)
    panel.label_corner("bottom right", area, BEST, layer=Layer.STILL)
    scene.description += f" The area under the ROC curve is {area}."


def _roc(z: Array, y: Array) -> Array:
    """The false positive rate and the true positive rate, for every threshold."""
    order = np.argsort(-z)
    counts = np.column_stack([1 - y, y])[order].cumsum(axis=0)
    rates = counts[np.append(np.diff(z[order]) != 0, True)] / counts[-1]
    return np.vstack([(0, 0), rates])
