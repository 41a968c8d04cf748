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

EPOCHS = 10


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
        ("B", other_eta, BEST, DASHED, 0.1),
    ]:
        plan = runs.Plan(rate, EPOCHS, runs.STARTS[start], standardise)
        run = runs.train(scene, rule, scene.data, plan)
        plot.boundary(run.weights(-1), colour, dashes)
        runs.draw_length(plot, run, -1, colour, name, rise)
        scene.formula(f"{name}, η = {rate:g}:  {in_full(run.weights(-1))}")
        ties += run.tie
        efforts.append(f"{name}: {plural(len(run), 'update')}, {runs.ending(run, scene.all_rows)}")
        missed.append(run.rows.tolist())
    same = [a == b for a, b in zip_longest(*missed)]
    story = "make the same mistakes" if all(same) else f"part at update {same.index(False) + 1}"
    scene.note(f"They {story} ({'; '.join(efforts)}).{ties}")
    if standardise:
        scene.note("Trained on standardised attributes; w is in the data's units.")
    scene.description = f"Two perceptrons start from {start}. {'. '.join(scene.formulas)}."
