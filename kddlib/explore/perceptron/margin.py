"""The margin, and the bound that it puts on the number of updates."""

import numpy as np

from kddlib.author import (
    BEST,
    DASHED,
    GENERATED,
    DataError,
    Scene,
    datasets,
    exact,
    explorer,
    in_one_unit,
    num,
    perceptron_report,
    plural,
    tint,
    two_classes,
    with_dummy,
)
from kddlib.explore.kit import runs
from kddlib.explore.kit.boundaries import EVERYWHERE, NEGATIVE_SIDE, POSITIVE_SIDE, Boundaries
from kddlib.models.margin import widest_margin

EPOCHS = 300


@explorer(
    points=two_classes(
        {GENERATED: datasets.two_groups}, in_one_unit, perceptron_report, gap=1.0, narrowest=0.02
    )
)
def margin(scene: Scene) -> None:
    """The updates that the lecture's rule makes from w = 0, beside (R/γ)²."""
    plot, rows = Boundaries(scene.plane(scene.boxes(1, height=360)[0], equal=True)), scene.all_rows
    scene.need_points()
    X = with_dummy(rows.X)
    if not (widest := widest_margin(X, rows.y)):
        raise DataError(
            "No line separates these classes: they are not linearly separable. "
            "So there is no margin, and no bound on the number of updates."
        )
    direction, gamma = widest
    radius = np.linalg.norm(X, axis=1).max()
    bound = (radius / gamma) ** 2
    plot.shade(EVERYWHERE, NEGATIVE_SIDE)
    plot.shade(direction, tint(BEST, 0.2), -gamma)
    plot.shade(direction, POSITIVE_SIDE, gamma)
    run = runs.train(scene, None, rows, runs.Plan(1, EPOCHS, runs.STARTS["w = 0"]))
    name = "widest" if scene.narrow else "widest margin"
    plot.boundary(direction, BEST, DASHED, name, end=-1)
    plot.boundary(run.weights(-1), label="perceptron")
    written = exact(gamma, 5)
    scene.formula(
        f"(R / γ)² = ({exact(radius, 5)} / {written})² ≈ {num(bound)} ≥ {len(run):,}",
        {"γ": BEST, written: BEST},
    )
    if run.fit.status == "converged":
        scene.note(
            f"With this margin γ, the perceptron can make at most {plural(int(bound), 'update')}. "
            f"It made {len(run):,}."
        )
    else:
        scene.note(f"A line separates the classes, but the run needs more than {EPOCHS} epochs.")
    scene.detail("R is the length of the longest tuple, with its dummy attribute 1.")
    scene.description = f"The margin is {num(gamma)}, which allows {num(bound)} updates."
