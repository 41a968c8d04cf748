"""What every fitted model has: weights, a bias and a score."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kddlib.models.inputs import Array, DataError, attributes, column_names


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    w: Array
    b: float
    names: Sequence[str]

    @property
    def weights(self) -> Array:
        """w, then b."""
        return np.append(self.w, self.b)

    def score(self, X: ArrayLike) -> Array:
        """z = wᵀx + b for each row. With several attributes, a flat list is one row."""
        rows = attributes(X)
        if np.ndim(X) == 1 and len(rows) == len(self.w):
            rows = rows.T
        if rows.shape[1] != len(self.w):
            raise DataError(f"The model has {len(self.w)} attributes but X has {rows.shape[1]}.")
        given = column_names(X)
        if given != self.names and sorted(given) == sorted(self.names):
            rows = rows[:, [given.index(name) for name in self.names]]
        return rows @ self.w + self.b

    def __repr__(self) -> str:
        weights = [f"{w:.6g}" for w in self.w]
        if len(weights) == 1:
            return f"w = {weights[0]}, b = {self.b:.6g}"
        if self.names:
            weights = [f"{name}: {w}" for name, w in zip(self.names, weights, strict=True)]
        return f"w = ({', '.join(weights)}), b = {self.b:.6g}"


@dataclass(frozen=True, eq=False, repr=False)
class Classifier(Fit):
    negative: int
    status: str

    def predict(self, X: ArrayLike) -> NDArray[np.int64]:
        """Each row's class, in the labels that the model was given. z = 0 is negative."""
        return np.where(self.score(X) > 0, 1, self.negative)
