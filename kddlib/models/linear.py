"""Least squares, solved directly."""

from numpy.typing import ArrayLike

from kddlib.models.columns import Columns
from kddlib.models.fit import Fit
from kddlib.models.inputs import Array, column_names, table


class LinearFit(Fit):
    def predict(self, X: ArrayLike) -> Array:
        return self.score(X)


def least_squares(X: ArrayLike, y: ArrayLike, intercept: bool = True) -> LinearFit:
    """The w and b that minimise Σ (y − wᵀx − b)². With `intercept=False`, b stays 0."""
    names = column_names(X)
    X, y = table(X, y)
    columns = Columns(X, intercept, names)
    y_mean = y.sum() / len(y) if intercept else 0.0
    w = columns.solve(y - y_mean) / columns.scaling.spread
    return LinearFit(w, float(y_mean - w @ columns.scaling.mean), names)


def gradient(w: Array, X: Array, y: Array) -> Array:
    """The gradient of the mean squared error."""
    return (X @ w - y) @ X * (2 / len(y))
