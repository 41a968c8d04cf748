"""Least squares, the perceptron and logistic regression on the same points."""

from typing import Any

from kddlib.data import datasets
from kddlib.data.dataset import Dataset
from kddlib.explore import plane, runs
from kddlib.explore.explorer import Explorer, Scene
from kddlib.explore.sources import Data, Source
from kddlib.explore.tasks import LOGISTIC
from kddlib.explore.words import in_full
from kddlib.models.inputs import Array, DataError
from kddlib.models.linear import least_squares
from kddlib.models.logistic import logistic_regression
from kddlib.models.perceptron import perceptron


def _least_squares(data: Dataset) -> tuple[Array, str]:
    return least_squares(data.X, 2 * data.y - 1).weights, "fitted to y = ±1"


def _perceptron(data: Dataset) -> tuple[Array, str]:
    X, scaling = plane.prepared(data, standardise=not data.invented)
    fit = perceptron(X[:, :2], data.y, epochs=4 * runs.affordable_epochs(data))
    return scaling.to_data_units(fit.weights), fit.status


def _logistic(data: Dataset) -> tuple[Array, str]:
    fit = logistic_regression(data.X, data.y)
    return fit.weights, fit.status


MODELS = {
    "Least squares": _least_squares,
    "Perceptron": _perceptron,
    "Logistic regression": _logistic,
}


def three_models(*, data: Data = None, **state: Any) -> Explorer:
    """One panel per model. A point dragged in any of them moves in all three."""

    def draw(scene: Scene) -> None:
        for box, (name, model) in zip(scene.cells(1, 1, 1), MODELS.items(), strict=True):
            plot = plane.plane_panel(scene, box, name)
            try:
                w, remark = model(scene.data)
            except DataError as error:
                scene.notes.append(f"{name}: {error}")
                continue
            plane.shade(plot, w)
            plane.draw_boundary(plot, w)
            wrong = plane.ring_wrong(plot, scene.data, w).sum()
            plot.text((plot.x.high, plot.y.low), f"{wrong} wrong", align="right", size=17)
            scene.formulas.append(f"{name}:  {in_full(w)}, {remark}")
            scene.description += f"{name} gets {wrong} of {len(scene.data)} wrong. "

    source = Source(LOGISTIC, data, {"two clusters": datasets.two_clusters})
    return Explorer("three models", draw, source, {}, state, height=310)
