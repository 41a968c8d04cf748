"""Gradient ascent on the log-likelihood, over two attributes."""

import numpy as np

from kddlib.author import (
    NEGATIVE,
    POSITIVE,
    AnyFunction,
    Axis,
    Function,
    Scene,
    Slider,
    StudentFunction,
    explorer,
    tint,
    two_classes,
)
from kddlib.author.words import vector
from kddlib.explore.kit import climb, gradients, panels, plane
from kddlib.explore.kit.features import expanded
from kddlib.explore.kit.units import standardise_switch
from kddlib.models import logistic
from kddlib.models.inputs import Array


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
) -> None:
    """Steps from w = 0 along `gradient(w, X, y)`, on the attributes or on `features(x1, x2)`."""
    left, middle, right = scene.boxes(1.5, 1, 0.95, height=310)
    plot = plane.Plane.of_points(scene, left, features=features)
    heights = panels.step_panel(scene, middle, Axis(-1, 0.1, "ℓ / n"), "Mean log-likelihood")
    growth = panels.step_panel(scene, right, Axis(0, 12, "‖w‖, without b"), "Size of w")

    rows = scene.cached(expanded, scene.all_rows, features)
    hill = scene.cached(climb.Hill, rows, standardise, gradient)
    so_far = climb.Climb(scene, hill, eta, step, penalty, spoilers)
    if hill.top or so_far.separated:
        panels.draw_level(heights, hill.top or 0, "maximum" if hill.top else "never reached")
    _draw_shading(plot, so_far.w)
    panels.draw_progress(heights, so_far.steps, so_far.heights)
    panels.draw_progress(growth, so_far.steps, so_far.sizes)
    if not so_far.w[:-1].any():
        scene.note(plane.NO_BOUNDARY)
    last = len(so_far.path) - 1
    scene.description = f"{rows.name}. After step {last}, w = {vector(so_far.w)}, bias last."


def _draw_shading(plot: plane.Plane, w: Array) -> None:
    """Bands of probability, darker where the model is surer, with lines at 0.1, 0.5 and 0.9."""
    for side, colour in [(w, POSITIVE), (-w, NEGATIVE)]:
        for p in (0.6, 0.7, 0.8, 0.9):
            plot.shade(side, tint(colour, 0.6 * (p - 0.5)), np.log(p / (1 - p)))
    # Labels on lines that are this close together would overlap.
    roomy = np.hypot(*(w[:2] / plot.panel.scale)) < np.log(9) / 30
    for side, colour, label in [(w, POSITIVE, "0.9"), (-w, NEGATIVE, "0.1")]:
        plot.boundary(side, colour, (1, 5), label * bool(roomy), np.log(9), end=-1)
    plot.boundary(w, label="p = 0.5")
