"""Least squares, the perceptron and logistic regression on the same points."""

from kddlib.author import (
    BEST,
    CHANGE,
    DASHED,
    DOTTED,
    MODEL,
    Array,
    DataError,
    Mask,
    Scene,
    datasets,
    explorer,
    in_full,
    two_classes,
)
from kddlib.explore.kit import climb, mistakes, runs
from kddlib.explore.kit.boundaries import Boundaries
from kddlib.models.linear import least_squares

#: The weights, which rows they get wrong, and how the fit ended.
Result = tuple[Array, Mask, str]


def _least_squares(scene: Scene) -> Result:
    rows = scene.all_rows
    w = least_squares(rows.X, 2 * rows.y - 1).weights
    return w, mistakes.wrong(rows.X, rows.y, w), ""


def _perceptron(scene: Scene) -> Result:
    data, rows = scene.data, scene.all_rows
    plan = runs.Plan(1, 4 * runs.affordable_epochs(data), runs.STARTS["w = 0"], not data.invented)
    run = runs.train(scene, None, data, plan)
    # A tie is exact only in the units that were trained on, so the run does the counting.
    return run.weights(-1), run.wrong(rows, -1), runs.ending(run, rows)


def _logistic(scene: Scene) -> Result:
    rows = scene.all_rows
    fit = climb.best_fit(rows)
    return fit.weights, mistakes.wrong(rows.X, rows.y, fit.weights), fit.status


MODELS = [
    ("Least squares", _least_squares, CHANGE, (), "──"),
    ("Perceptron", _perceptron, BEST, DASHED, "– –"),
    ("Logistic regression", _logistic, MODEL, DOTTED, "····"),
]


@explorer(points=two_classes({"two clusters": datasets.two_clusters}))
def three_models(scene: Scene) -> None:
    """The three boundaries, each with rings around the tuples that it gets wrong."""
    panel, X, counts = scene.plane(), scene.data.X, []
    for k, (name, model, colour, dashes, stroke) in enumerate(MODELS):
        try:
            w, wrong, ending = model(scene)
        except DataError as error:
            scene.note(f"{name}: {error}")
            continue
        Boundaries(panel).boundary(w, colour, dashes)
        panel.markers(X[wrong[: len(X)]], "ring", colour, 9 + 3 * k)
        # The lines often coincide, so a name beside one would seem to belong to another.
        panel.text(
            (panel.x.low, panel.y.high), f"{stroke} {name}", colour, (8, -10 - 20 * k), "left"
        )
        counts.append(f"{name.lower()} {wrong.sum():,}")
        if ending:
            scene.note(f"{name}: {ending}.")
        scene.description += f"{name} gets {mistakes.count_wrong(wrong)} wrong: {in_full(w)}. "
    scene.formula(f"training rows wrong:  {', '.join(counts)}")
