"""Gradient descent, computed no further than someone has looked."""

from collections.abc import Callable

import numpy as np

from kddlib.models.inputs import Array

# Far past any picture, yet small enough to be squared and summed without overflow.
RUNAWAY = 1e60


class Descent:
    """The weights after each step of w ← w − η · gradient(w)."""

    def __init__(self, gradient: Callable[[Array], Array], w: Array, eta: float) -> None:
        self._gradient, self._eta = gradient, eta
        self._weights = [w]
        self.gradients: list[Array] = []

    def up_to(self, step: int) -> Array:
        """The weights at steps 0 … `step`, one row each; fewer if they ran away first."""
        w = self._weights[-1]
        while len(self._weights) <= step and max(map(abs, w.tolist())) < RUNAWAY:
            slope = self._gradient(w)
            w = w - self._eta * slope
            self.gradients.append(slope)
            self._weights.append(w)
        return np.array(self._weights[: step + 1])


def largest_stable_eta(X: Array) -> float:
    """Above this η, descent on the mean squared error diverges. `X` includes the dummy column."""
    return float(len(X) / np.linalg.eigvalsh(X.T @ X)[-1])
