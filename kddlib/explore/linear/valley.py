"""The loss over (w, b), which descent walks down: the mean squared error, or a student's own."""

from functools import cached_property

import numpy as np

from kddlib.author import (
    BEST,
    Array,
    Axis,
    Box,
    DataError,
    Dataset,
    Layer,
    Panel,
    Scene,
    StudentFunction,
    vector,
)
from kddlib.explore.kit import gradients, losses, shading
from kddlib.explore.kit.contours import outline_above
from kddlib.explore.kit.units import prepared
from kddlib.models import linear
from kddlib.models.descent import Descent, largest_stable_eta

Given = StudentFunction | None
#: Contours lie at these shares of the way from the best weights to the start.
RADII: Array = np.array([2, 1.4, 1, 0.7, 0.45, 0.25, 0.125, 0.06, 0.03])
_TURN = np.linspace(0, 2 * np.pi, 65)
CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


class Valley:
    def __init__(self, data: Dataset, standardise: bool, gradient: Given, loss: Given) -> None:
        self._gradient, self._loss = gradient or self.true_gradient, loss
        (self.X, self.scaling), self.y = prepared(data, standardise), data.y
        # A penalty is on the weights as they are trained, so the search is in their units.
        self.best = losses.best_weights(loss, Dataset(self.X[:, 0], self.y, data.x_names))
        self._height = losses.landscape(loss, self.X, self.y)
        self.floor = self.loss(self.best)
        self.shape = losses.valley_shape(self.X[:, 0])
        self._spread = data.y.std() or abs(data.y[0]) or 1
        self.tolerance = gradients.tolerance(self.X, self._spread)

    def loss(self, w: Array) -> float:
        if (total := self._height(w)) == np.inf:
            raise DataError(
                f"Your loss is NaN or infinite at (w, b) = {vector(w)}. Descent starts at ŷ = 0, "
                "so shift any log, as in log(ŷ + 1). If the steps went too far, lower η."
            )
        return total if self._loss else total / len(self.y)

    def true_gradient(self, w: Array, X: Array, y: Array) -> Array:
        if not self._loss:
            return linear.gradient(w, X, y)
        nudges = 1e-6 * (np.abs(w) + 200 * self.tolerance)
        return gradients.derivative(lambda at: losses.measure(self._loss, y, X @ at, at), w, nudges)

    def contours(self) -> list[Array]:
        stretch = (np.linalg.norm(self.best @ self.shape) or 1) * np.linalg.inv(self.shape)
        if not self._loss:
            return [self.best + radius * CIRCLE @ stretch for radius in RADII]
        # This grid lies along the squared error's valley, and is finest near the bottom.
        ticks = 0.06 * np.sinh(np.linspace(-5.3, 5.3, 29))
        grid = self.best + np.stack(np.meshgrid(ticks, ticks), axis=-1) @ stretch
        heights, levels = (
            np.abs(np.apply_along_axis(self._height, -1, weights) - self.floor) ** 0.5
            for weights in (grid, np.outer(1 - RADII[:-2], self.best))
        )
        return [outline_above(grid, -heights, -level) for level in levels]

    def _shade(self, panel: Panel) -> None:
        shading.fill_levels(panel, self.contours())

    def is_near_best(self, w: Array) -> bool:
        # This is asked at every step, and two numbers are quicker than an array.
        best, near = self.best, self.tolerance
        if abs(w[1] - best[1]) > near[1] or abs(w[0] - best[0]) > near[0]:
            return False
        # Far from x = 0, weights that are near the best can still miss every point.
        return bool(np.linalg.norm((w - best) @ self.shape) <= 0.05 * self._spread)

    def _is_best(self, w: Array) -> bool:
        # A student's loss can have many best lines.
        return self.is_near_best(w) or (self._loss is not None and self.loss(w) <= self.floor)

    def _on_all_rows(self, w: Array) -> Array:
        return self._gradient(w, self.X, self.y)

    def run(self, eta: float, batch: int) -> Descent:
        """Descent from 0, with `batch` random rows for each step, or all of them."""
        start = np.zeros(2)
        # This says why a loss cannot be followed, before its gradient fails.
        self.loss(start)
        if batch < len(self.y):
            draws = np.random.RandomState(0)

            def on_a_batch(w: Array) -> Array:
                rows = draws.permutation(len(self.y))[:batch]
                return self._gradient(w, self.X[rows], self.y[rows])

            return Descent(on_a_batch, start, eta)
        if self.comparison.sentence == gradients.RANDOM:
            return Descent(self._on_all_rows, start, eta)
        return Descent(self._on_all_rows, start, eta, self._is_best)

    @cached_property
    def comparison(self) -> gradients.Comparison:
        return gradients.compare(
            self._on_all_rows,
            lambda w: self.true_gradient(w, self.X, self.y),
            self.best + 20 * self.tolerance,
            len(self.y),
            "your loss" if self._loss else "the mean squared error",
            may_be_sum=bool(self._loss),
        )

    @cached_property
    def limit(self) -> float | None:
        """The η above which the run diverges, where that is known."""
        ratio = self.comparison.ratio or 0
        return largest_stable_eta(self.X) / ratio if ratio > 0 and not self._loss else None

    def draw(self, scene: Scene, box: Box, w: Axis, b: Axis) -> Panel:
        """A shaded map of the loss, with a ring at its lowest point."""
        ground = scene.panel(box, w, b, equal=True)
        shading.backdrop(scene, ground, self._shade)
        ground.markers(self.best, "ring", BEST, 8, 2.5, Layer.STILL)
        return ground
