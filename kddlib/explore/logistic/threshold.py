"""Turning probabilities into decisions: the confusion counts and the ROC curve."""

import numpy as np

from kddlib.author import (
    BEST,
    CHANGE,
    DASHED,
    GUIDE,
    MODEL,
    Axis,
    Layer,
    Scene,
    Slider,
    explorer,
    two_classes,
)
from kddlib.data.dataset import Dataset
from kddlib.explore.kit import plane
from kddlib.explore.kit.units import prepared
from kddlib.models.inputs import Array
from kddlib.models.logistic import MEANING, logistic_regression, sigmoid

OUTCOMES = {(1, 1): "found", (1, 0): "missed", (0, 1): "false alarms", (0, 0): "cleared"}
SEPARATED = (
    "The classes are separated, so the likelihood rises for ever as w grows. In that limit p is "
    "0 or 1 for every tuple off the boundary, whatever the threshold."
)
MOST_CORNERS = 400


def _model(data: Dataset) -> tuple[Array, str]:
    """The weights with the greatest likelihood, or those that it tends to, and a sentence."""
    fit = logistic_regression(data.X, data.y)
    if fit.status != "separated":
        return fit.weights, f"Stopped: {MEANING['stopped']}" * (fit.status == "stopped")
    if (fit.predict(data.X) == data.y).all():
        return fit.weights * 40 / np.abs(fit.score(data.X)).min(), SEPARATED
    # Tuples on the boundary keep a p between 0 and 1. Each further step moves the rest off by 1.
    X, scaling = prepared(data, standardise=True)
    w = scaling.from_data_units(fit.weights)
    for _ in range(25):
        p = sigmoid(X @ w)
        w = w + np.linalg.lstsq(X.T * (p * (1 - p)) @ X, (data.y - p) @ X, rcond=1e-12)[0]
    return scaling.to_data_units(w), SEPARATED


def _roc(data: Dataset, w: tuple[float, ...]) -> Array:
    """The (false alarm, found) rates for every threshold."""
    z = plane.scores(data.X, np.array(w))
    order = np.argsort(-z)
    counts = np.column_stack([1 - data.y[order], data.y[order]]).cumsum(axis=0)
    rates = counts[np.append(np.diff(z[order]) != 0, True)] / counts[-1]
    return np.vstack([(0, 0), rates[:: 1 + len(rates) // MOST_CORNERS], (1, 1)])


@explorer(points=two_classes(gap=-1.0, size=60), threshold=Slider(0.01, 0.99, 0.5, 0.01))
def threshold(scene: Scene, threshold: float) -> None:
    """The maximum-likelihood model, predicting 1 wherever p is above the threshold."""
    left, middle, right = scene.boxes(1.25, 1.05, 1, height=310)
    plot, rows = plane.Plane.of_points(scene, left), scene.all_rows
    side = Axis(-0.5, 1.5, "predicted ŷ", ((0, "0"), (1, "1")))
    table = scene.panel(middle, side, side._replace(label="true y"), "Confusion counts")
    cross = [[(0.5, -0.5), (0.5, 1.5)], [(-0.5, 0.5), (1.5, 0.5)]]
    table.line(cross, GUIDE, 1, layer=Layer.STILL)
    rate = Axis(-0.04, 1.04, "false alarm rate", ((0, "0"), (0.5, "0.5"), (1, "1")))
    roc = scene.panel(right, rate, rate._replace(label="share of positives found"), "ROC curve")
    roc.line([(0, 0), (1, 1)], GUIDE, 1.5, DASHED, layer=Layer.STILL)

    weights, sentence = scene.cached(_model, rows)
    roc.line(scene.cached(_roc, rows, tuple(weights)), BEST, layer=Layer.STILL)
    w = weights - (0, 0, np.log(threshold / (1 - threshold)))
    plot.shade(w)
    plot.boundary(w, label=f"p = {threshold:g}")
    # A tuple whose p is the threshold, but for the fit's last digits, is not above it.
    y_hat = plane.scores(rows.X, w) > 1e-7
    plane.ring(plot.panel, scene.data.X, y_hat != rows.y)
    counts = {}
    for (y, predicted), name in OUTCOMES.items():
        counts[name] = count = int(((rows.y == y) & (y_hat == predicted)).sum())
        colour = MODEL if y == predicted else CHANGE
        table.text((predicted, y), f"{count:,}", colour, (0, 16), size=28 if count < 1000 else 17)
        for line, word in enumerate(name.split()):
            table.text(
                (predicted, y), word, colour, (0, -10 - 16 * line), size=14, layer=Layer.STILL
            )
    found, missed, alarms, cleared = counts.values()
    roc.markers((alarms / (alarms + cleared), found / (found + missed)), "dot", MODEL, 7)
    scene.formula(f"found: {_share(found, missed)}     false alarm rate: {_share(alarms, cleared)}")
    scene.note(sentence, f"The counts are for all {len(rows):,} rows." * (rows is not scene.data))
    listed = ", ".join(f"{count} {name}" for name, count in counts.items())
    scene.description = f"{rows.name}. At threshold {threshold:g}: {listed}."


def _share(part: int, rest: int) -> str:
    share = part / (part + rest)
    # Two decimals must not turn "nearly all" into "all".
    digits = 2 if 0.005 < share < 0.995 or not part * rest else len(str(part + rest))
    return f"{part} / ({part} + {rest}) = {share:.{digits}f}"
