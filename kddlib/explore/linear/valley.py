"""The mean loss over (w, b), which descent walks down: the squared error, or a student's own."""

from functools import cached_property

import numpy as np

from kddlib.author import StudentFunction
from kddlib.data.dataset import Dataset
from kddlib.explore.kit import gradients, losses
from kddlib.explore.kit.contours import level_lines
from kddlib.explore.kit.units import prepared
from kddlib.models import linear
from kddlib.models.descent import Descent, largest_stable_eta
from kddlib.models.inputs import Array

#: Contours lie at these shares of the way from the best weights to the start.
RADII: Array = 2.0 ** np.arange(-5.0, 2)
_TURN = np.linspace(0, 2 * np.pi, 65)


class Valley:
    """The mean squared error, whose contours are ellipses."""

    name = "the mean squared error"

    def __init__(self, data: Dataset, standardise: bool, gradient: StudentFunction | None) -> None:
        fit = linear.least_squares(data.X, data.y)
        (self.X, self.scaling), self.y, self._yours = prepared(data, standardise), data.y, gradient
        self.best = self.scaling.from_data_units(fit.weights)
        squares = losses.measure(None, data.y, fit.predict(data.X), self.best)
        self.floor = losses.beyond_rounding(squares, data.y) / len(data)
        #: The loss is `floor` plus the squared length of (weights − best) · `shape`.
        self.shape = np.array([[self.X[:, 0].std(), self.X[:, 0].mean()], [0, 1]])
        self.spread = data.y.std() or abs(data.y[0]) or 1
        self.tolerance = gradients.tolerance(self.X, self.spread)

    def loss(self, path: Array) -> Array:
        excess: Array = (((path - self.best) @ self.shape) ** 2).sum(axis=-1)
        return self.floor + excess

    def gradient(self, w: Array) -> Array:
        return linear.gradient(w, self.X, self.y)

    def contours(self) -> Array:
        return self._ellipses(RADII)

    def _ellipses(self, radii: Array) -> Array:
        circles = np.multiply.outer(radii, np.column_stack([np.cos(_TURN), np.sin(_TURN)]))
        radius = np.linalg.norm(self.best @ self.shape) or 1
        return np.asarray(self.best + radius * circles @ np.linalg.inv(self.shape))

    def has_converged(self, w: Array) -> bool:
        # Far from x = 0, weights that are near the best can still miss every point.
        near_points = np.linalg.norm((w - self.best) @ self.shape) <= 0.05 * self.spread
        return bool((np.abs(w - self.best) <= self.tolerance).all() and near_points)

    def run(self, eta: float) -> Descent:
        return Descent(self._slope, np.zeros(2), eta)

    @cached_property
    def comparison(self) -> gradients.Comparison:
        around = np.abs(self.best) + 200 * self.tolerance
        return gradients.compare(self._slope, self.gradient, around, len(self.y), self.name)

    @cached_property
    def limit(self) -> float | None:
        """The η above which the run diverges, where that is known."""
        ratio = self.comparison.ratio
        return largest_stable_eta(self.X) / ratio if ratio and ratio > 0 else None

    def _slope(self, w: Array) -> Array:
        return self._yours(w, self.X, self.y) if self._yours else self.gradient(w)


class OwnValley(Valley):
    """A student's loss, known only by calling it."""

    name = "your mean loss"
    limit = None

    def __init__(
        self,
        data: Dataset,
        standardise: bool,
        gradient: StudentFunction | None,
        loss: StudentFunction,
    ) -> None:
        super().__init__(data, standardise, gradient)
        self._loss = losses.mean_loss(loss, self.X, self.y)
        self.best = losses.best_weights(loss, self.X, self.y, self.best)
        self.floor = self._loss(self.best)

    def loss(self, path: Array) -> Array:
        return np.array([self._loss(w) for w in path])

    def gradient(self, w: Array) -> Array:
        return losses.numerical_gradient(self._loss, w, np.abs(w) + 200 * self.tolerance)

    def contours(self) -> Array:
        # The squared error's ellipses make a grid that is finest where the contours are.
        grid = self._ellipses(np.append(0, np.geomspace(RADII[1] / 3, 3 * RADII[-1], 12)))
        heights = np.abs(self.loss(grid.reshape(-1, 2)) - self.floor).reshape(grid.shape[:2]) ** 0.5
        levels = np.abs(self.loss(np.outer(1 - RADII[1:], self.best)) - self.floor) ** 0.5
        return np.concatenate([level_lines(grid, heights, level) for level in levels])

    def has_converged(self, w: Array) -> bool:
        """Such a loss can have many best lines."""
        return super().has_converged(w) or self._loss(w) <= self.floor * (1 + 1e-9)


def survey(
    data: Dataset, standardise: bool, gradient: StudentFunction | None, loss: StudentFunction | None
) -> Valley:
    if loss is None or losses.is_squared_error(loss):
        return Valley(data, standardise, gradient)
    return OwnValley(data, standardise, gradient, loss)
