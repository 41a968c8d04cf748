"""Gradient ascent with one attribute: the S-curve beside the hill that its weights climb."""

from contextlib import suppress

import numpy as np

from kddlib.author import (
    BEST,
    DASHED,
    AnyFunction,
    Box,
    DataError,
    Function,
    Layer,
    Panel,
    Scene,
    Steps,
    StudentFunction,
    Switch,
    as_given,
    datasets,
    explorer,
    one_attribute_classes,
    probability,
)
from kddlib.explore.kit import climb, curve, gradients, panels, shading
from kddlib.explore.kit.contours import grid_over, outline_above
from kddlib.models import logistic

SETS = {"exam results": datasets.study_hours, "Challenger": datasets.challenger}
#: Contours lie this far below the top, as shares of the drop from there to the start.
DROPS = np.array([3.6, 2.5, 1.6, 1, 0.6, 0.3, 0.12, 0.03])
#: Rows in the grid of heights, at rest and while a point is dragged.
FINE, COARSE = 32, 10
#: In a picture whose height is more than this share of its width, the panels are stacked.
TALL = 0.7


def _shade(panel: Panel, land: climb.Hill, count: int) -> None:
    grid = grid_over(panel.x, panel.y, count)
    if not land.standardise:
        # The hill is now a thin ridge, which only a grid that is sheared along it can follow.
        mean, spread = land.X[:, 0].mean(), land.X[:, 0].std()
        ticks = np.sinh(np.linspace(-4, 4, 2 * count))
        grid = np.stack(np.meshgrid(ticks, ticks), axis=-1) @ [[1 / spread, -mean / spread], [0, 1]]
    heights = np.array([*map(land.heights, grid)])
    top = max(heights.max(), land.top or land.foot)
    # The root of the drop grows evenly, so that a coarse grid follows it well.
    drops, levels = np.sqrt(top - heights), np.sqrt(DROPS * (top - land.foot or 0.05))
    levels = levels[1::2] if count == COARSE else levels
    shading.fill_levels(panel, [outline_above(grid, -drops, -level) for level in levels])


def _boxes(scene: Scene, curve_first: bool) -> tuple[Box, Box]:
    """Room for the curve and for the hill."""
    if scene.room > TALL * scene.width and not scene.narrow:
        return panels.upper_and_lower(scene, 0.55 if curve_first else 0.35)
    if scene.narrow and not curve_first:
        # Stacked, the two panels would leave a phone no room for the question.
        (whole,) = scene.boxes(1)
        split = round(0.58 * whole.width)
        right = whole._replace(left=whole.left + split, width=whole.width - split)
        return whole._replace(width=split - 50), right
    left, right = scene.boxes(2 if curve_first else 0.7, 1, height=360)
    return left, right


@explorer(
    points=one_attribute_classes(SETS, as_given),
    gradient=Function(logistic.gradient),
    log_likelihood=Function(shape=()),
    eta=climb.eta_slider(1.0),
    step=Steps(0, gradients.STEPS.last),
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
    mark: tuple[float, str] | None = None,
) -> None:
    """Steps along `gradient(w, X, y)`, over the contours of `log_likelihood(w, X, y)`.

    `mark=(x, name)` points out one x, with the curve's probability there.
    """
    left, right = _boxes(scene, curve_first=bool(mark))
    plot, target = curve.curve_panel(scene, left), np.array([4.0, 0])
    with suppress(DataError):
        steady = scene.cached(climb.Hill, scene.anchor, standardise, gradient, log_likelihood)
        target = target if steady.best is None else steady.best
    axes = gradients.weight_axes(target, standardise)
    ground = scene.panel(right, *axes, "The hill ℓ(w, b)", equal=True)

    land = scene.cached(climb.Hill, scene.all_rows, standardise, gradient, log_likelihood)
    dragged = scene.hurried and scene.selected is not None
    scene.draft |= dragged
    shading.backdrop(scene, ground, _shade, land, COARSE if dragged else FINE)
    if land.best is not None:
        ground.markers(land.best, "ring", BEST, 8, 2.5, Layer.STILL)
        ground.label(land.best, "top", BEST, toward=(0, 1))
    run = scene.cached(climb.Climb, land, eta, 0)
    path = gradients.path_to(scene, run, step)
    w, b = run.model(step + 1)
    curve.draw_curve(plot, w, b, colour=gradients.NEXT)
    w, b = run.model(step)
    curve.draw_curve(plot, w, b)
    if mark:
        x, name = mark
        p = logistic.sigmoid(w * x + b)
        plot.line([(x, 0), (x, 1)], BEST, 2, DASHED)
        plot.markers((x, p), "dot", BEST, 6)
        plot.label_line([(x, 0), (x, 1)], f"{name}\np = {probability(p)}", BEST, along=0.3)
    gradients.draw_next(ground, run, step)
    gradients.draw_path(ground, path)
    if not step:
        scene.note("The faint arrow shows the first step, along the gradient.")
    climb.describe(scene, run, path, spoilers)
