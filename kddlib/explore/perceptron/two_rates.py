"""Two perceptrons that differ only in η."""

from itertools import zip_longest

from kddlib.author import (
    BEST,
    DASHED,
    MODEL,
    Function,
    Menu,
    Scene,
    StudentFunction,
    explorer,
    in_full,
    perceptron_report,
    plural,
    two_classes,
)
from kddlib.explore.kit import runs
from kddlib.explore.kit.boundaries import Boundaries
from kddlib.explore.perceptron.arrows import draw_length

EPOCHS = 10
ENDINGS = {
    "converged": "converged",
    "cycling": "is cycling",
    "out of epochs": "was out of epochs",
    "sample only": "got only the drawn rows right",
    "stuck": "is stuck",
}


@explorer(
    points=two_classes(report=perceptron_report),
    rule=Function(),
    eta=runs.eta_slider(0.1, "η of A"),
    other_eta=runs.eta_slider(1.0, "η of B"),
    start=Menu([*reversed(runs.STARTS)]),
)
def two_rates(
    scene: Scene, rule: StudentFunction | None, eta: float, other_eta: float, start: str
) -> None:
    """Where two runs of `rule(w, x, y, eta)` end, and whether they make the same mistakes."""
    plot, standardise = Boundaries.of_points(scene), not scene.data.invented
    missed, efforts, ties = [], [], ""
    for name, rate, colour, dashes, rise in [
        ("A", eta, MODEL, (), 0.9),
        ("B", other_eta, BEST, DASHED, 0.4),
    ]:
        plan = runs.Plan(rate, EPOCHS, runs.STARTS[start], standardise)
        run = runs.train(scene, rule, scene.data, plan)
        plot.boundary(run.weights(-1), colour, dashes, name, end=1 if rise > 0.5 else -1)
        draw_length(plot, run, -1, colour, name, rise)
        learner = f"{name}, η = {rate:g}"
        scene.formula(f"{learner}:  {in_full(run.weights(-1))}", {learner: colour})
        ties += run.tie
        ending = ENDINGS[runs.ending(run, scene.all_rows)]
        efforts.append(f"{ending} after {plural(len(run), 'update')}")
        missed.append(run.rows.tolist())
    same = [a == b for a, b in zip_longest(*missed)]
    if all(same):
        scene.note("A and B make the same mistakes, in the same order.")
    else:
        scene.note(
            f"A and B make different mistakes, starting with update {same.index(False) + 1}."
        )
    a, b = efforts
    scene.note(f"Each run {a}.{ties}" if a == b else f"A {a}, and B {b}.{ties}")
    if standardise:
        scene.detail(
            "Both were trained on standardised attributes. The formulas are in the data's units."
        )
    scene.description = f"Two perceptrons start from {start}. {'. '.join(scene.formulas)}."
