"""Least squares on two attributes: a plane among the points, seen from any side."""

import textwrap

import numpy as np

from kddlib.author import (
    BEST,
    CHANGE,
    GUIDE,
    POINT,
    Array,
    Axis,
    Box,
    DataError,
    Dataset,
    Menu,
    Points,
    Scene,
    Slider,
    datasets,
    exact,
    explorer,
    plus,
)
from kddlib.explore.kit import space
from kddlib.models.linear import LinearFit, least_squares

MOST_DRAWN = 80
#: The name of an axis is broken into lines of this many letters, to fit beside it.
NAME_WIDTH = 12


def _fit_menu(data: Dataset, _given: bool) -> Menu:
    if len(data.x_names) < 2:
        raise DataError("A plane needs two attributes, but the data has 1. Pick another for x.")
    return Menu(["both", *data.x_names[:2]], label="fit to")


def _fit(data: Dataset, *used: int) -> tuple[LinearFit, Array]:
    """The fit of all rows on the `used` attributes, and a few rows to draw."""
    table = np.column_stack([data.X[:, :2], data.y])
    drawn = np.random.RandomState(0).permutation(table)[:MOST_DRAWN]
    return least_squares(table[:, used], data.y), drawn


@explorer(
    points=Points(None, False, {"wages": datasets.wages}),
    fit_to=_fit_menu,
    turn=Slider(-180, 180, 40, by_drag=True),
    tilt=Slider(0, 90, 20),
)
def plane(scene: Scene, fit_to: str, turn: float, tilt: float) -> None:
    """The least-squares plane on the first two attributes, or on one of them, and its residuals."""
    camera = space.camera(turn, tilt)
    # No turn takes the cube higher or lower than this, so the picture holds still as it turns.
    reach = 1.42 * np.sin(np.radians(tilt)) + camera[2, 1]
    scene.boxes(1, height=360)
    wide = 2.1
    frame = Axis(-wide, wide, "", ()), Axis(-1.35 * reach, 1.3 * reach, "", ())
    plot = scene.panel(Box(0, 0, scene.width, scene.height), *frame)
    data = scene.data
    used = [j for j in (0, 1) if fit_to in ("both", data.x_names[j])]
    fit, points = scene.cached(_fit, data, *used)
    low, high = points.min(axis=0), points.max(axis=0)
    middle, half = (high + low) / 2, np.where(high > low, high - low, 1) / 2

    def on_plane(cube: Array) -> Array:
        """Where the plane is above or below each place in the cube."""
        y_hat = fit.predict((middle + half * cube)[:, used])
        return np.column_stack([cube[:, :2], (y_hat - middle[2]) / half[2]])

    cube = (points - middle) / half
    plot.line(space.FLOOR @ camera, GUIDE)
    plot.line(on_plane(space.FLOOR) @ camera, BEST, 2, fill=f"{BEST}30")
    plot.line(np.stack([cube, on_plane(cube)], axis=1) @ camera, CHANGE, 1)
    plot.markers(cube @ camera, "dot", POINT, 3.5)

    names = [
        f"{textwrap.fill(name, NAME_WIDTH)}\n{exact(first, 4)} to {exact(last, 4)}"
        for name, first, last in zip([*data.x_names[:2], data.y_name], low, high, strict=True)
    ]
    space.draw_axes(plot, space.edges(turn) @ camera, -camera[2], names)

    terms = [f"{plus(w)} · {data.x_names[j]}" for w, j in zip(fit.w, used, strict=True)]
    scene.formula(f"ŷ = {' '.join(terms).removeprefix('+ ')} {plus(fit.b)}", {"ŷ": BEST})
    scene.note("The plane holds the predictions, and each upright line is a residual.")
    scene.detail(f"The fit uses all {len(data):,} rows, and {len(points)} of them are drawn.")
