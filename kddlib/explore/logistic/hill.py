"""Gradient ascent with one attribute: the S-curve beside the hill that its weights climb."""

from contextlib import suppress

import numpy as np

from kddlib.author import (
    BEST,
    GUIDE,
    AnyFunction,
    Axis,
    Function,
    Layer,
    Scene,
    Steps,
    StudentFunction,
    Switch,
    explorer,
    one_attribute_classes,
)
from kddlib.author.sets import as_given
from kddlib.author.words import num
from kddlib.data import datasets
from kddlib.explore.kit import climb, curve, gradients, panels
from kddlib.explore.kit.contours import grid_over, level_lines
from kddlib.models import logistic
from kddlib.models.inputs import Array, DataError

SETS = {"exam results": datasets.study_hours, "Challenger": datasets.challenger}
#: Contours lie this far below the top, as shares of the drop from there to the start.
DROPS = np.array([0.03, 0.12, 0.3, 0.6, 1, 1.6, 2.5, 4])
#: Rows in the grid of heights, at rest and while a point is dragged.
FINE, COARSE = 32, 16


def _contours(
    land: climb.Hill, yours: StudentFunction | None, w: Axis, b: Axis, count: int
) -> Array:
    grid = grid_over(w, b, count)
    if not land.standardise:
        # The hill is now a thin ridge, which only a grid that is sheared along it can follow.
        mean, spread = land.X[:, 0].mean(), land.X[:, 0].std()
        top = np.array([land.best[0] * spread, land.best[1] + land.best[0] * mean])
        wide = Axis(*(2.5 + 2 * np.abs(top).max()) * np.array([-1, 1]))
        grid = (top + grid_over(wide, wide, count)) @ [[1 / spread, -mean / spread], [0, 1]]
    weights = np.vstack([grid.reshape(-1, 2), [0, 0]])
    if yours:
        heights = np.array([yours(each, land.X, land.y) for each in weights])
    else:
        heights = np.concatenate([land.heights(part) for part in np.array_split(weights, count)])
    # The root of the drop grows evenly, so that a coarse grid follows it well.
    drops = np.sqrt(heights.max() - heights)
    levels = np.sqrt(DROPS) * (drops[-1] or drops.max() / 4)
    return np.concatenate(
        [level_lines(grid, drops[:-1].reshape(count, count), at) for at in levels]
    )


@explorer(
    points=one_attribute_classes(SETS, as_given),
    gradient=Function(logistic.gradient),
    log_likelihood=Function(shape=()),
    eta=climb.eta_slider(1.0),
    step=Steps(0, panels.MAX_STEPS),
    standardise=Switch(True),
)
def hill(
    scene: Scene,
    gradient: AnyFunction,
    log_likelihood: StudentFunction | None,
    eta: float,
    step: int,
    standardise: bool,
    spoilers: bool = True,
) -> None:
    """Steps along `gradient(w, X, y)`, over the contours of `log_likelihood(w, X, y)`."""
    left, right = scene.boxes(1.15, 1)
    plot, target = curve.curve_panel(scene, left), np.array([4.0, 0])
    with suppress(DataError):
        steady = scene.cached(climb.Hill, scene.anchor, standardise, gradient)
        target = steady.best if steady.top else target * np.sign(steady.best)
    axes = gradients.weight_axes(target, standardise)
    ground = scene.panel(right, *axes, "Contours of ℓ(w, b)", equal=True)

    land = scene.cached(climb.Hill, scene.all_rows, standardise, gradient)
    scene.draft = scene.hurried and scene.selected is not None and log_likelihood is not None
    count = COARSE if scene.draft else FINE
    contours = scene.cached(_contours, land, log_likelihood, ground.x, ground.y, count)
    ground.line(contours, GUIDE, 1.5, layer=Layer.STILL)
    if land.top:
        ground.markers(land.best, "ring", BEST, 8, 2.5, Layer.STILL)
        ground.text(land.best, "top", BEST, (0, 20), layer=Layer.STILL)
    so_far = climb.Climb(scene, land, eta, step, 0, spoilers)
    curve.draw_curve(plot, logistic.sigmoid, *so_far.w)
    gradients.draw_path(ground, so_far.path)
    if log_likelihood:
        probe = np.array([0.7, -0.4]) / np.abs(land.X).max(axis=0)
        yours, true = log_likelihood(probe, land.X, land.y), land.heights(probe)
        if not np.isclose(yours, [true, true * len(land.y)]).any():
            scene.note(
                f"The contours are of {log_likelihood.name}, which is not the log-likelihood."
            )
    w, b = map(num, so_far.w)
    scene.description = f"{scene.data.name}. After step {step}, the curve has w = {w}, b = {b}."
