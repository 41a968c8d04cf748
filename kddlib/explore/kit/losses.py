"""A student's own loss, and the line that it likes best."""

import cmath
from collections.abc import Callable

import numpy as np

from kddlib.author import StudentFunction
from kddlib.models.inputs import Array

Loss = Callable[[Array], float]


def measure(loss: StudentFunction | None, y: Array, y_hat: Array, w: Array) -> float:
    """`loss(y, y_hat)` or `loss(y, y_hat, w)`. Without one, the sum of squares."""
    if loss is None:
        return float(((y - y_hat) ** 2).sum())
    return float(loss(y, y_hat, w.copy()) if loss.parameters == 3 else loss(y, y_hat))


def beyond_rounding(squared_error: float, y: Array) -> float:
    """A sum of squared errors, or 0 if it is only the rounding of `y`."""
    return squared_error if squared_error > len(y) * (1e-14 * np.abs(y).max()) ** 2 else 0.0


def is_squared_error(loss: StudentFunction | None) -> bool:
    """Whether it is the sum of squares, or a multiple such as their mean."""
    if loss is None:
        return True
    draws = np.random.RandomState(0).normal(size=(4, 3, 5)) * [[[0.1]], [[1]], [[10]], [[300]]]
    ratios = [measure(loss, y, y_hat, w[:2]) / ((y - y_hat) ** 2).sum() for y, y_hat, w in draws]
    return ratios[0] > 0 and bool(np.allclose(ratios, ratios[0], rtol=1e-9, atol=0))


def mean_loss(loss: StudentFunction, X: Array, y: Array) -> Loss:
    """The loss of (w, b) per tuple, whether the student's function sums or averages."""
    misses, w = np.full(8, y.std() or 1), np.zeros(2)
    one, eight = (measure(loss, 0 * misses[:n], misses[:n], w) for n in (1, 8))
    count = len(y) if eight > 6 * one else 1
    return lambda w: measure(loss, y, X @ w, w) / count


def best_weights(loss: StudentFunction, X: Array, y: Array, start: Array) -> Array:
    """The (w, b) with the least loss, searched for from `start`. `X` has the dummy column."""
    x, size = X[:, 0], y.std() or 1
    # In these directions, a tilt about the mean and a shift, the valley is round.
    tilt, shift = size * np.array([1, -x.mean()]) / (x.std() or 1), np.array([0, size])

    def weights(at: complex) -> Array:
        return np.asarray(start + at.real * tilt + at.imag * shift)

    def height(at: complex) -> float:
        return measure(loss, y, X @ (w := weights(at)), w)

    best = 0j
    # The search can stall on a crease, so it starts again, turned, until that stops helping.
    for turn in range(8):
        found = _nelder_mead(height, best, cmath.rect(0.3 / 4**turn, turn))
        if not height(found) < height(best) * (1 - 1e-9):
            break
        best = found
    return weights(best)


def _nelder_mead(height: Callable[[complex], float], start: complex, size: complex) -> complex:
    """Tumble a triangle downhill, over the plane as complex numbers, until it is tiny."""
    corners = [(height(at), at) for at in (start, start + size, start + 1j * size)]
    for _ in range(300):
        corners.sort(key=lambda corner: corner[0])
        (lowest, best), (middling, second), (highest, worst) = corners
        if abs(worst - best) + abs(second - best) < 1e-7:
            break
        middle = (best + second) / 2
        trial = height(at := 2 * middle - worst), at
        if trial[0] < lowest and (further := height(at := 3 * middle - 2 * worst)) < trial[0]:
            trial = further, at
        elif trial[0] >= middling:
            trial = height(at := (middle + worst) / 2), at
            if trial[0] >= highest:
                corners[1] = height(middle), middle
                trial = height(at := (best + worst) / 2), at
        corners[2] = trial
    return corners[0][1]


def numerical_gradient(loss: Loss, w: Array, sizes: Array) -> Array:
    nudges = np.diag(1e-6 * sizes)
    return np.asarray([loss(w + nudge) - loss(w - nudge) for nudge in nudges] / (2e-6 * sizes))
