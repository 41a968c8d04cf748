"""A student's own loss, and the line that it likes best."""

from collections.abc import Callable

import numpy as np

from kddlib.author import (
    Array,
    DataError,
    Dataset,
    Scene,
    StudentFunction,
    Unusable,
    tidy,
    with_dummy,
)
from kddlib.live.points import in_given_order
from kddlib.models.linear import least_squares

Height = Callable[[Array], float]
#: Steps and searches use at most this many rows, so that a slider stays live on any data.
MOST_ROWS = 5000
SAMPLE_ONLY = "This uses only the {} rows that are drawn. It can use a set of at most {:,} in full."


def measure(loss: StudentFunction | None, y: Array, y_hat: Array, w: Array) -> float:
    """`loss(y, y_hat)` or `loss(y, y_hat, w)`. Without one, the sum of squares."""
    if loss is None:
        return float((tidy(y - y_hat, np.abs(y).max()) ** 2).sum())
    return float(loss(y, y_hat, w.copy()) if loss.parameters == 3 else loss(y, y_hat))


def rows_to_fit(scene: Scene, drawn: Dataset, most: int = MOST_ROWS) -> Dataset:
    """`drawn` with the rows that are not drawn, so that a figure gives the fit that a cell does."""
    if scene.all_rows is scene.data:
        return drawn
    if len(scene.all_rows) <= most:
        return scene.cached(in_given_order, drawn, scene.all_rows, len(scene.data))
    # This is said before a loss is called, so that it stands beside any error that it explains.
    if (note := SAMPLE_ONLY.format(len(scene.data), most)) not in scene.notes:
        scene.note(note)
    return drawn


def landscape(loss: StudentFunction | None, X: Array, y: Array) -> Height:
    """The loss of any weights. It is infinite where it has no value, as for the log of ŷ < 0."""

    def height(w: Array) -> float:
        try:
            return measure(loss, y, X @ w, w)
        except (Unusable, ValueError):
            return np.inf

    return height


def valley_shape(x: Array) -> Array:
    """The mean squared error grows with the squared length of (weights − best) · this matrix."""
    return np.array([[x.std(), x.mean()], [0, 1]])


def best_weights(loss: StudentFunction | None, data: Dataset) -> Array:
    """The weights with the least loss: by formula, or for a given loss by a search."""
    X, y = with_dummy(data.X), data.y
    fit = least_squares(data.X, y)
    best: Array = tidy(fit.weights, np.abs(y).max() / np.abs(X).max(axis=0) / 10)
    if loss is None:
        return best
    height = landscape(loss, X, y)
    best = min(best, np.array([0, y.mean()]), key=height)
    # This call lets out the error of a loss that fails everywhere.
    lowest = measure(loss, y, X @ best, best)
    # In these directions, a tilt about the mean and a shift, the valley is round.
    sides = y.std() * np.linalg.inv(valley_shape(data.X))
    # The search can stall on a crease, so it starts again, turned, until that stops helping.
    for _ in range(8):
        sides = [[0.15, 0.2], [-0.2, 0.15]] @ sides
        found, at = _nelder_mead(height, [best, *best + sides])
        if found >= lowest - 1e-9 * abs(lowest):
            break
        lowest, best = found, at
    if np.abs(X @ best).max() > 1e9 * np.abs(y).max():
        raise DataError(
            "This loss has no best line: it keeps falling as the line leaves the points."
        )
    return best


def _nelder_mead(height: Height, triangle: list[Array]) -> tuple[float, Array]:
    """Tumble a triangle downhill until its corners are level. Returns a height and its place."""
    corners = [(height(at), at) for at in triangle]
    for _ in range(200):
        corners.sort(key=lambda corner: corner[0])
        (lowest, best), (middling, second), (highest, worst) = corners
        if highest - lowest <= 1e-11 * abs(lowest):
            break
        middle = (best + second) / 2
        trial = height(at := 2 * middle - worst), at
        if trial[0] < lowest and (further := height(at := 3 * middle - 2 * worst)) < trial[0]:
            trial = further, at
        elif trial[0] >= middling:
            trial = height(at := (middle + worst) / 2), at
        corners[2] = trial
    return corners[0]
