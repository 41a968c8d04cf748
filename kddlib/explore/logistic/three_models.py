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

#: The weights, which rows they get wrong, and a sentence on how the fit ended.
Result = tuple[Array, Mask, str]
LOGISTIC = {
    "separated": "The classes are separated, so logistic regression has no best weights.",
    "stopped": "Logistic regression was stopped before it converged.",
}
PERCEPTRON = {
    "converged": "The perceptron has converged.",
    "cycling": "The perceptron is cycling, so it will never converge.",
    "out of epochs": "The perceptron was stopped before it converged.",
    "stuck": "The perceptron has stopped, although some tuples are wrong.",
    "sample only": "The perceptron has converged on the drawn rows, but not on all rows.",
}


def _least_squares(scene: Scene) -> Result:
    rows = scene.all_rows
    w = least_squares(rows.X, 2 * rows.y - 1).weights
    return w, mistakes.wrong(rows.X, rows.y, w), ""


def _perceptron(scene: Scene) -> Result:
    data, rows = scene.data, scene.all_rows
    plan = runs.Plan(1, 4 * runs.affordable_epochs(data), runs.STARTS["w = 0"], not data.invented)
    run = runs.train(scene, None, data, plan)
    # A tie is exact only in the units that were trained on, so the run does the counting.
    return run.weights(-1), run.wrong(rows, -1), PERCEPTRON[runs.ending(run, rows)]


def _logistic(scene: Scene) -> Result:
    rows = scene.all_rows
    fit = climb.best_fit(rows)
    return fit.weights, mistakes.wrong(rows.X, rows.y, fit.weights), LOGISTIC.get(fit.status, "")


MODELS = [
    ("Least squares", _least_squares, CHANGE, (), "──"),
    ("Perceptron", _perceptron, BEST, DASHED, "– –"),
    ("Logistic regression", _logistic, MODEL, DOTTED, "····"),
]


@explorer(points=two_classes({"two clusters": datasets.two_clusters}))
def three_models(scene: Scene) -> None:
    """The three boundaries, each with rings around the tuples that it gets wrong."""
    panel, X, counts = scene.plane(), scene.data.X, {}
    endings = []
    for k, (name, model, colour, dashes, stroke) in enumerate(MODELS):
        try:
            w, wrong, ending = model(scene)
        except DataError as error:
            scene.note(f"{name}: {error}")
            continue
        Boundaries(panel).boundary(w, colour, dashes)
        panel.markers(X[wrong[: len(X)]], "ring", colour, 9 + 3 * k)
        # The lines often coincide, so a name beside one would seem to belong to another.
        panel.label_corner("top left", f"{stroke} {name}", colour)
        counts[f"{name.lower()} {wrong.sum():,}"] = colour
        endings.append(ending)
        scene.description += f"{name} gets {wrong.sum():,} of {len(wrong):,} wrong: {in_full(w)}. "
    scene.formula(f"mistakes:  {',  '.join(counts)}", counts)
    scene.note("Each model's mistakes have rings in its colour.", *endings)
