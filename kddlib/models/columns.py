"""Centre, scale and factor the columns of X, so that both regressions keep their digits."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from kddlib.models.inputs import Array, DataError

ROUNDING = 16 * float(np.finfo(float).eps)
# Below this size of R⁻¹, the quick factorisation loses only digits that refinement wins back.
WELL_CONDITIONED = 1e3


@dataclass(frozen=True)
class Scaling:
    """The change of units x → (x − mean) / spread."""

    mean: Array
    spread: Array

    @classmethod
    def standard(cls, X: Array) -> "Scaling":
        """To mean 0 and standard deviation 1. A constant column is only centred."""
        if not len(X):
            return cls.none(X)
        return cls(X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1.0))

    @classmethod
    def none(cls, X: Array) -> "Scaling":
        return cls(np.zeros(X.shape[1]), np.ones(X.shape[1]))

    def apply(self, X: Array) -> Array:
        return (X - self.mean) / self.spread

    def from_data_units(self, weights: Array) -> Array:
        """Weights for the original attributes, bias last, as weights for the scaled ones."""
        w = weights[:-1]
        return np.append(w * self.spread, weights[-1] + w @ self.mean)

    def to_data_units(self, weights: Array) -> Array:
        """Weights for scaled attributes, bias last, as weights for the original ones."""
        w = weights[:-1] / self.spread
        return np.append(w, weights[-1] - w @ self.mean)


class Columns:
    """The columns of X at unit length, one per row of `unit`, and R⁻¹ of their QR factorisation.

    Raises DataError where the columns do not determine the weights.
    """

    def __init__(self, X: Array, intercept: bool, names: Sequence[str]) -> None:
        n, p = X.shape
        if n < p + intercept:
            raise DataError(
                f"Too few rows: {p + intercept} unknowns need at least {p + intercept}, "
                f"and the data has {n}."
            )
        self._names = names
        # One column per row keeps every pass over the data contiguous.
        unit = np.array(X.T, order="C")
        mean = np.zeros(p)
        if intercept:
            mean = unit.sum(axis=1) / n
            unit -= mean[:, None]
            # The mean of large values such as timestamps is itself rounded.
            unit -= (unit.sum(axis=1) / n)[:, None]
        with np.errstate(over="ignore"):
            length = np.sqrt(np.einsum("ij,ij->i", unit, unit))
        offset = np.abs(mean) * n**0.5
        if not (usable := (length > ROUNDING * offset) & (length < np.inf)).all():
            raise self._unusable(X, int(usable.argmin()))
        unit /= length[:, None]
        self.unit, self.scaling = unit, Scaling(mean, length)
        #: How much of each unit column may be rounding error.
        self.noise: Array = ROUNDING * (1 + offset / length)
        self.q: Array | None = None
        self.r_inverse = self._factor()
        if (dependent := self.noise @ np.abs(self.r_inverse) > 1).any():
            raise self._combination(int(dependent.argmax()), intercept)

    def _factor(self) -> Array:
        with suppress(np.linalg.LinAlgError):
            inverse = np.linalg.inv(np.linalg.cholesky(self.unit @ self.unit.T).T)
            if np.abs(inverse).max() < WELL_CONDITIONED:
                return inverse
        self.q, r = np.linalg.qr(self.unit.T)
        # An exact zero would stop the inverse before the column could be named.
        np.fill_diagonal(r, np.where(np.abs(r.diagonal()) < 1e-17, 1e-17, r.diagonal()))
        return np.linalg.inv(r)

    def solve(self, y: Array) -> Array:
        """The least-squares weights of the unit columns."""
        if self.q is not None:
            return self.r_inverse @ (y @ self.q)
        inverse = self.r_inverse @ self.r_inverse.T
        w = inverse @ (self.unit @ y)
        return w + inverse @ (self.unit @ (y - w @ self.unit))

    def _name(self, j: int) -> str:
        return f"`{self._names[j]}`" if self._names else f"column {j} of X"

    def _unusable(self, X: Array, j: int) -> DataError:
        size = np.abs(X[:, j]).max()
        if size and not 1e-140 < size < 1e140:
            return DataError(f"The values in {self._name(j)} are too large or small. Rescale them.")
        return DataError(
            f"Every value in {self._name(j)} is the same. A constant attribute says nothing "
            "about y, so its weight cannot be found."
        )

    def _combination(self, j: int, intercept: bool) -> DataError:
        share = np.abs(self.r_inverse[:j, j])
        others = ", ".join(self._name(int(k)) for k in np.flatnonzero(share > 1e-6 * share.max()))
        return DataError(
            f"The values in {self._name(j)} are a combination of {others}"
            f"{' and a constant' if intercept else ''}, so their weights cannot be told apart. "
            "Leave one of them out."
        )
