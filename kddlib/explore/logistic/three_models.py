"""Least squares, the perceptron and logistic regression on the same points."""

from kddlib.author import Scene, explorer, two_classes
from kddlib.author.words import in_full
from kddlib.data import datasets
from kddlib.explore.kit import plane, runs
from kddlib.models.inputs import Array, DataError
from kddlib.models.linear import least_squares
from kddlib.models.logistic import logistic_regression


def _least_squares(scene: Scene) -> tuple[Array, str]:
    rows = scene.all_rows
    return least_squares(rows.X, 2 * rows.y - 1).weights, "fitted to y = ±1"


def _perceptron(scene: Scene) -> tuple[Array, str]:
    data = scene.data
    plan = runs.Plan(1, 4 * runs.affordable_epochs(data), runs.STARTS["w = 0"], not data.invented)
    run = runs.train(scene, None, data, plan)
    return run.weights(-1), runs.ending(run, scene.all_rows).replace("out of epochs", "stopped")


def _logistic(scene: Scene) -> tuple[Array, str]:
    fit = logistic_regression(scene.all_rows.X, scene.all_rows.y)
    return fit.weights, fit.status


MODELS = {
    "Least squares": _least_squares,
    "Perceptron": _perceptron,
    "Logistic regression": _logistic,
}


@explorer(points=two_classes({"two clusters": datasets.two_clusters}))
def three_models(scene: Scene) -> None:
    """One panel per model. A point dragged in any of them moves in all three."""
    rows = scene.all_rows
    for box, (name, model) in zip(scene.boxes(1, 1, 1, height=310), MODELS.items(), strict=True):
        plot = plane.Plane.of_points(scene, box, name)
        try:
            w, remark = model(scene)
        except DataError as error:
            scene.note(f"{name}: {error}")
            continue
        plot.shade(w)
        plot.boundary(w)
        wrong, panel = plane.wrong(rows.X, rows.y, w), plot.panel
        plane.ring(panel, scene.data.X, wrong)
        panel.text((panel.x.high, panel.y.low), f"{wrong.sum():,} wrong", align="right", size=17)
        scene.formula(f"{name}:  {in_full(w)}, {remark}")
        scene.description += f"{name} gets {wrong.sum():,} of {len(rows):,} wrong. "
