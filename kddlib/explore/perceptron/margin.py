"""The margin, and the bound that it puts on the number of updates."""

import numpy as np

from kddlib.author import BEST, DASHED, GENERATED, PAPER, Scene, explorer, tint, two_classes
from kddlib.author.sets import in_one_unit, perceptron_report
from kddlib.author.words import exact, num
from kddlib.data import datasets
from kddlib.explore.kit import panels, plane, runs
from kddlib.models.inputs import DataError, with_dummy
from kddlib.models.margin import widest_margin

EPOCHS = 300


@explorer(
    points=two_classes(
        {GENERATED: datasets.two_groups}, in_one_unit, perceptron_report, gap=1.0, narrowest=0.02
    )
)
def margin(scene: Scene) -> None:
    """The updates that the lecture's rule makes from w = 0, beside (R/γ)²."""
    left, right = scene.boxes(1.8, 1)
    plot, rows = plane.Plane(scene.plane(left, equal=True)), scene.all_rows
    axis = panels.log_axis(1, 1e6, "updates (log scale)")
    bars = panels.bar_panel(scene, right, axis, "Updates from w = 0", ["made", "bound"])

    scene.need_points()
    X = with_dummy(rows.X)
    if not (widest := widest_margin(X, rows.y)):
        raise DataError("No line separates these classes, so there is no margin and no bound.")
    direction, gamma = widest
    radius = np.linalg.norm(X, axis=1).max()
    bound = (radius / gamma) ** 2
    plot.shade(direction, tint(BEST, 0.2), -gamma)
    plot.shade(direction, PAPER, gamma)
    plot.boundary(direction, BEST, DASHED, "widest margin", end=-1)
    run = runs.train(scene, None, rows, runs.Plan(1, EPOCHS, runs.STARTS["w = 0"]))
    plot.boundary(run.weights(-1), label="perceptron")
    panels.draw_bar(bars, 0, float(panels.log10(len(run))), f"{len(run):,}")
    panels.draw_bar(bars, 1, np.log10(bound), num(bound))
    fraction = f"{exact(radius, 5)} / {exact(gamma, 5)}"
    scene.formula(f"(R / γ)² = ({fraction})² ≈ {num(bound)} ≥ {len(run):,}")
    if run.fit.status == "converged":
        scene.note(runs.verdict(run, rows))
    else:
        scene.note(f"A line separates the classes, but the run needs more than {EPOCHS} epochs.")
    scene.description = f"The margin is {num(gamma)}, which allows {num(bound)} updates."
