"""Gradient ascent on the log-likelihood, over two attributes."""

import numpy as np

from kddlib.author import (
    CHANGE,
    DASHED,
    DOTTED,
    MODEL,
    NEGATIVE,
    POSITIVE,
    AnyFunction,
    Array,
    Axis,
    Dataset,
    Function,
    Scene,
    Slider,
    StudentFunction,
    explorer,
    num,
    plus,
    tint,
    two_classes,
)
from kddlib.explore.kit import climb, gradients, mistakes, panels
from kddlib.explore.kit.boundaries import Boundaries
from kddlib.explore.kit.features import expanded
from kddlib.explore.kit.units import standardise_switch
from kddlib.models import logistic

#: The score at which p = 0.9.
SURE = np.log(9)


@explorer(
    points=two_classes(gap=-0.6, size=60),
    gradient=Function(logistic.gradient),
    features=Function(),
    eta=climb.eta_slider(0.5),
    step=gradients.STEPS,
    standardise=standardise_switch,
    penalty=Slider(0, 0.1, 0.0, 0.001, log=True, label="penalty λ", optional=True),
)
def ascent(
    scene: Scene,
    gradient: AnyFunction,
    features: StudentFunction | None,
    eta: float,
    step: int,
    standardise: bool,
    penalty: float = 0,
    spoilers: bool = True,
    held_out: Dataset | None = None,
) -> None:
    """Steps from w = 0 along `gradient(w, X, y)`, on the attributes or on `features(x1, x2)`."""
    main, side = panels.main_and_side(scene, 2.4)
    plot = Boundaries.of_points(scene, panels.under_readings(main), features=features)
    rows = scene.cached(expanded, scene.all_rows, features)
    hill = scene.cached(climb.Hill, rows, standardise, gradient, None)
    run = scene.cached(climb.Climb, hill, eta, penalty)
    path = gradients.path_to(scene, run, step)
    w = run.model(step)
    _draw_model(plot, w, run.model(step + 1))
    panel, size = plot.panel, run.size(step)
    growth = f"next step {plus(run.size(step + 1) - size)}"
    panels.show_readings(scene, main, (f"‖w‖ = {num(size)}", MODEL), (growth, CHANGE))
    if not step:
        scene.note("At step 0, every tuple has p = 0.5. The faint lines show the first step.")
    climb.describe(scene, run, path, spoilers)
    if held_out is not None:
        wrong = mistakes.wrong(rows.X, rows.y, w)
        scene.note(
            mistakes.accuracy_sentence(wrong, "training tuple", circled=False),
            mistakes.show_test_set(scene, panel, held_out, w, features),
        )
    if side:
        panels.draw_progress(scene, side, Axis(-1, 0.1), "ℓ / n", run.heights(path), hill.top)


def _draw_model(plot: Boundaries, w: Array, ahead: Array) -> None:
    """Bands of probability, stronger where the model is surer, and the next step's faint lines."""
    for sign, colour, label in [(1, POSITIVE, "p = 0.9"), (-1, NEGATIVE, "p = 0.1")]:
        for p in (0.6, 0.7, 0.8, 0.9):
            plot.shade(sign * w, tint(colour, 0.6 * (p - 0.5)), np.log(p / (1 - p)))
        plot.boundary(sign * ahead, gradients.NEXT, DASHED, level=SURE)
        plot.boundary(sign * w, colour, DOTTED, label, SURE, end=-sign)
    plot.boundary(ahead, gradients.NEXT, DASHED)
    plot.boundary(w)
